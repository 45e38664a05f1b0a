// Captures the README's screenshot from the demo, in both color schemes.
import { join } from 'node:path';
import { startDashboard } from '#test/cli.ts';
import { getLaunchOptions } from './browser.ts';
import { ensureBuilt } from './ensure-built.ts';
import { PROJECT_ROOT } from './process.ts';

ensureBuilt();
// Imported dynamically, because `ensureBuilt` installs the dependencies.
const { chromium } = await import('@playwright/test');

const dashboard = await startDashboard({ args: ['--demo'] });
const browser = await chromium.launch(getLaunchOptions({ preferFullBrowser: true }));
try {
  for (const colorScheme of ['light', 'dark'] as const) {
    const page = await browser.newPage({ colorScheme, viewport: { width: 1360, height: 1240 } });
    await page.goto(`${dashboard.url}/apps/argocd/checkout-prod`);
    await page.locator('[data-editor] .view-line').first().waitFor({ state: 'attached' });
    await page.getByRole('button', { name: 'Ignore all noise' }).click();
    await page.locator('[aria-label=Rule][aria-busy=false]').waitFor();
    await page.screenshot({ path: join(PROJECT_ROOT, `docs/screenshot-${colorScheme}.png`) });
  }
} finally {
  await Promise.all([browser.close(), dashboard.stop()]);
}
