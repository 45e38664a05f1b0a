import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';

/**
 * Runs the CommonJS bundle at `path`, and stores V8's bytecode in `cachePath` on exit. Node's own compile cache is
 * created before a module runs, so it lacks every lazily compiled function: a fifth of a short command's run time.
 *
 * V8 compares only the length of the source, so `cachePath` must identify the bundle's content.
 */
export function runWithCodeCache(path: string, cachePath: string | undefined): void {
  const cachedData = cachePath ? ignoreError(() => readFileSync(cachePath)) : undefined;
  const source = `(function (require, __filename) {'use strict';${readFileSync(path, 'utf8')}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  if (cachePath && (!cachedData || script.cachedDataRejected)) {
    process.on('exit', (exitCode) => {
      // A command that could not finish has compiled little of its code.
      if (exitCode !== 2) ignoreError(() => writeAtomically(cachePath, script.createCachedData()));
    });
  }
  script.runInThisContext()(createRequire(path), path);
}

function writeAtomically(path: string, data: Buffer): void {
  const temporaryPath = `${path}.${process.pid}`;
  writeFileSync(temporaryPath, data, { flag: 'wx', flush: true });
  renameSync(temporaryPath, path);
}

/** The command also runs without a cache, such as on a read-only file system. */
function ignoreError<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
