import { mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '#test/cli.ts';

function createCacheDirectory() {
  const { path, remove } = mkdtempDisposableSync(join(tmpdir(), 'syncsift-cache-'));
  onTestFinished(remove);
  const listCaches = () =>
    readdirSync(path, { recursive: true })
      .filter((name) => name.includes('syncsift-'))
      .map((name) => join(path, name));
  return { path, listCaches, options: { env: { NODE_COMPILE_CACHE: path } } };
}

test('prints the same with no cache, a valid cache and an invalid one, which it replaces', async () => {
  const { listCaches, options } = createCacheDirectory();
  const expected = await runCli(['triage', '--demo'], options);
  expect(expected).toMatchObject({ code: 1, stderr: '' });
  expect(listCaches()).toEqual([expect.stringMatching(/-triage$/)]);
  expect(await runCli(['triage', '--demo'], options)).toEqual(expected);

  const [cachePath] = listCaches();
  writeFileSync(cachePath, 'invalid');
  expect(await runCli(['triage', '--demo'], options)).toEqual(expected);
  expect(readFileSync(cachePath, 'utf8')).not.toBe('invalid');
});

test('stores no cache for a command that fails', async () => {
  const { listCaches, options } = createCacheDirectory();
  expect((await runCli(['triage'], options)).code).toBe(2);
  expect(listCaches()).toEqual([]);
});

test('runs if the cache directory cannot be created', async () => {
  const filePath = join(createCacheDirectory().path, 'file');
  writeFileSync(filePath, '');
  const { code, stdout } = await runCli(['--help'], { env: { NODE_COMPILE_CACHE: filePath } });
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining('Usage: syncsift') });
});
