import { defineConfig } from '@playwright/test';
import { getLaunchOptions } from './scripts/browser.ts';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.js',
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  // More than the two cores of a CI runner, because a worker often waits for a poll or a retry.
  workers: 3,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    launchOptions: getLaunchOptions(),
  },
});
