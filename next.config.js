/** @type {import('next').NextConfig} */
const config = {
  output: 'standalone',
  outputFileTracingRoot: import.meta.dirname,
  images: { unoptimized: true },
  poweredByHeader: false,
  experimental: {
    // Rows prefetch whole app pages, which must not be shown once they are old.
    staleTimes: { static: 30 },
    // Loading every route would delay the first page.
    preloadEntriesOnStart: false,
  },
  // One of secretlint's rules can open a .p12 file, which syncsift never requests. A browser has no module for that.
  turbopack: { resolveAlias: { 'node:fs': { browser: './lib/report/redaction/fs-stub.js' } } },
  // `npm test` checks types, so a first `npm start` need not wait for that.
  typescript: { ignoreBuildErrors: true },
};

export default config;
