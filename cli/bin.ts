#!/usr/bin/env node
import { enableCompileCache, getCompileCacheDir } from 'node:module';
import { join } from 'node:path';
import { runWithCodeCache } from './code-cache.ts';

/** Defined by scripts/build-cli.ts. */
declare const BUNDLE_HASH: string;

// Each command calls different functions, so each has a cache. Other arguments may be a token, and are not used.
const [command = ''] = process.argv.slice(2);
const isHelp = process.argv.some((argument) => /^(--help|--version|-h|-V)$/.test(argument));
const cacheName = isHelp ? 'help' : /^[a-z]{1,10}$/.test(command) ? command : 'serve';

// Also caches Next.js. There is no directory if the cache is disabled or cannot be created.
enableCompileCache();
const cacheDirectory = getCompileCacheDir();
runWithCodeCache(
  join(__dirname, 'cli/main.cjs'),
  cacheDirectory && join(cacheDirectory, `syncsift-${BUNDLE_HASH}-${cacheName}`),
);
