// Builds dist/cli.cjs, which runs the bundle in dist/cli. A module that is loaded by `import()` is evaluated on demand.
import { hash } from 'node:crypto';
import { globSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { PROJECT_ROOT } from './process.ts';

/** The recordings are larger than all of the code, and only the demo reads them. */
const copyRecordings: Plugin = {
  name: 'copy-recordings',
  setup(builder) {
    builder.onLoad({ filter: /recordings.[\w-]+\.json$/ }, ({ path }) => ({
      contents: readFileSync(path),
      loader: 'copy',
    }));
  },
};

const COMMON_OPTIONS: BuildOptions = {
  absWorkingDir: PROJECT_ROOT,
  bundle: true,
  platform: 'node',
  target: 'node26',
  minify: true,
  logLevel: 'warning',
};

const outputDirectory = join(PROJECT_ROOT, 'dist/cli');
const bundlePath = join(outputDirectory, 'main.cjs');
rmSync(outputDirectory, { recursive: true, force: true });
await build({
  ...COMMON_OPTIONS,
  entryPoints: ['cli/main.ts'],
  outfile: bundlePath,
  format: 'cjs',
  // A script from a code cache cannot call `import()`.
  supported: { 'dynamic-import': false },
  define: { 'process.env.NODE_ENV': '"production"', 'import.meta.url': 'importMetaUrl' },
  banner: { js: `const importMetaUrl = require('node:url').pathToFileURL(__filename).href;` },
  plugins: [copyRecordings],
});
await build({
  ...COMMON_OPTIONS,
  entryPoints: globSync('lib/clients/**/*worker.js', { cwd: PROJECT_ROOT }),
  entryNames: '[name]',
  outdir: outputDirectory,
  format: 'esm',
  // Bundled CommonJS packages call `require` for Node's built-in modules.
  banner: { js: `const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);` },
});
await build({
  ...COMMON_OPTIONS,
  entryPoints: ['cli/bin.ts'],
  outfile: join(PROJECT_ROOT, 'dist/cli.cjs'),
  format: 'cjs',
  define: { BUNDLE_HASH: JSON.stringify(hash('sha256', readFileSync(bundlePath)).slice(0, 16)) },
});
