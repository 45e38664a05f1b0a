// Benchmarks `fix` on a generated monorepo. Needs `kustomize`.
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCli } from '#test/cli.ts';
import { createCliBenchmark } from './benchmarks.ts';
import { writeRepository } from './generated-repository.ts';
import { isRowSelected } from './options.ts';
import { startReplayProcess } from './start-replay-process.ts';
import { runBenchmark } from './table.ts';

export async function runFixSuite(): Promise<void> {
  for (const repositoryAppCount of [5, 50]) {
    const name = `${repositoryAppCount} Kustomize apps: fix`;
    if (!isRowSelected(name)) continue;
    using directory = mkdtempDisposableSync(join(tmpdir(), 'syncsift-bench-'));
    writeRepository(directory.path, repositoryAppCount);
    using replay = await startReplayProcess({ repositoryAppCount });
    const args = ['fix', '--repo', directory.path, '--json'];
    const fileCount = (await runCli(args, { replay })).json.files?.length;
    if (fileCount !== repositoryAppCount) throw new Error(`fix changes ${fileCount} of ${repositoryAppCount} files.`);
    await runBenchmark(name, createCliBenchmark(args, { replay }));
  }
}
