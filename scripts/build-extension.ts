// Builds the Argo CD UI extension as an archive for argocd-extension-installer.
import { cpSync, mkdirSync, mkdtempDisposableSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import tailwind from '@tailwindcss/postcss';
import { build, transform, type BuildOptions, type Plugin } from 'esbuild';
import postcss from 'postcss';
import { PROJECT_ROOT, runProgram } from './process.ts';

/** Argo CD serves the script on every page load, with no cache headers. */
const MAX_GZIPPED_KILOBYTES = 360;
const STYLES_PATH = join(PROJECT_ROOT, 'extension/styles.css');
const ARCHIVE_PATH = 'dist/syncsift-extension.tar.gz';

/** Returns the stylesheet for a shadow root, and the files that it was built from. */
async function compileStyles() {
  const { root, messages } = await postcss(tailwind({ optimize: false })).process(readFileSync(STYLES_PATH), {
    from: STYLES_PATH,
  });
  // A shadow root ignores `@property`, so Tailwind's fallback for browsers without it must always apply.
  root.walkAtRules('layer', (layer) => {
    if (layer.params === 'properties') layer.walkAtRules('supports', (rule) => void rule.replaceWith(rule.nodes ?? []));
  });
  root.walkAtRules('property', (rule) => void rule.remove());
  const { code } = await transform(root.toString(), { loader: 'css', minify: true });
  return { css: code, sourcePaths: new Set(messages.map(({ file }) => file)) };
}

const { css, sourcePaths } = await compileStyles();
const extensionPlugin: Plugin = {
  name: 'extension',
  setup({ onLoad }) {
    onLoad({ filter: /\.css$/ }, ({ path }) => {
      if (path === STYLES_PATH) return { contents: css, loader: 'text' };
      if (sourcePaths.has(path)) return { contents: '', loader: 'empty' };
      return { errors: [{ text: `extension/styles.css must import ${path}.` }] };
    });
    // If Monaco fails to load, the diff stays a table and the rule editor a textarea.
    onLoad({ filter: /[\\/](diff|rule)-editor-modules\.ts$/ }, () => ({
      contents: `throw new Error('The extension does not include Monaco.');`,
    }));
    // The extension reads no list that is long enough to repay the compiler's size.
    onLoad({ filter: /[\\/]compile-schema\.ts$/ }, () => ({
      contents: 'export const compileSchema = (schema) => schema;',
    }));
    // Never used here. A dynamic import would disable tree shaking in all of its dependencies.
    onLoad({ filter: /[\\/](accept-entry-form\.tsx|argocd[\\/]server-side-diff\.ts)$/ }, () => ({ contents: '' }));
  },
};

using stagingDirectory = mkdtempDisposableSync(join(tmpdir(), 'syncsift-extension-'));
const outputDirectory = join(stagingDirectory.path, 'resources/syncsift');
// Argo CD serves the files that match extension*.js.
const scriptPath = join(outputDirectory, 'extension-syncsift.js');
const commonOptions: BuildOptions = {
  absWorkingDir: PROJECT_ROOT,
  bundle: true,
  minify: true,
  // Argo CD joins all extensions into one script, so syntax that a browser cannot parse would disable the others too.
  target: 'es2022',
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'warning',
};
await build({
  ...commonOptions,
  entryPoints: ['extension/main.ts'],
  outfile: scriptPath,
  format: 'iife',
  // Argo CD wraps the file in a `try` block, where its 'use strict' directive would have no effect.
  banner: { js: '(() => {' },
  footer: { js: '})();' },
  plugins: [extensionPlugin],
});
await build({
  ...commonOptions,
  entryPoints: ['components/pages/compare/jq.worker.ts'],
  outfile: join(outputDirectory, 'static/jq-worker.js'),
  format: 'esm',
  external: ['node:*'],
});
// jq-wasm loads this path, relative to the worker.
cpSync(fileURLToPath(import.meta.resolve('jq-wasm/jq.wasm')), join(outputDirectory, 'static/build/jq.wasm'));

const kilobytes = Math.ceil(gzipSync(readFileSync(scriptPath)).length / 1024);
if (kilobytes > MAX_GZIPPED_KILOBYTES) {
  throw new Error(`The extension is ${kilobytes} KB gzipped, above the limit of ${MAX_GZIPPED_KILOBYTES} KB.`);
}
mkdirSync(join(PROJECT_ROOT, 'dist'), { recursive: true });
// COPYFILE_DISABLE keeps macOS metadata files out of the archive.
const tarArgs = ['-czf', ARCHIVE_PATH, '-C', stagingDirectory.path, 'resources'];
if (!runProgram('tar', tarArgs, { env: { COPYFILE_DISABLE: '1' } }))
  throw new Error(`tar could not create ${ARCHIVE_PATH}.`);
console.log(`Built ${ARCHIVE_PATH}. The script is ${kilobytes} KB gzipped.`);
