import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { startDashboard } from '#test/cli.ts';
import { createLoginFile } from '#test/login-file.ts';
import { loadRecording } from '#test/replay/recordings.ts';
import { startReplay } from '#test/replay/server.ts';
import { expect, test } from './fixtures.js';
import { expectAccessible, openApp, openFleetPage, readClipboard } from './page-helpers.js';

const getHeadline = (page) => page.getByRole('heading', { level: 1 });

test('groups the fleet, filters by a group, and exports the apps in scope', async ({ page, launch }) => {
  await openFleetPage(page, (await launch({ args: ['--demo'] })).url);
  const report = page.getByRole('region', { name: 'Report' });
  await report.getByLabel('Group by').selectOption('label:team');
  await expect(
    report
      .getByRole('row', { name: /^payments/ })
      .getByRole('cell')
      .first(),
  ).toHaveText('5');
  await expectAccessible(page);

  await report.getByRole('button', { name: 'payments' }).click();
  await expect(page.getByLabel('Labels')).toHaveValue('team=payments');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    report.getByRole('link', { name: 'Export as CSV' }).click(),
  ]);
  expect(download.suggestedFilename()).toBe('syncsift-fleet.csv');
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/^team,apps,.*\r\npayments,5,[\d,]+\r\n$/);
});

test('accepts a finding with the entry from its page, without a restart', async ({ page }, { outputDir }) => {
  await using cleanup = new AsyncDisposableStack();
  mkdirSync(outputDir, { recursive: true });
  const path = `${outputDir}/accepted.yaml`;
  writeFileSync(path, '');
  const { url, stop } = await startDashboard({ args: ['--demo', '--accept', path] });
  cleanup.defer(stop);

  await openApp(page, 'checkout-loadtest', { origin: url });
  await page.getByText('Accept until a date').click();
  await page.getByLabel('Reason').fill('Load test: INC-42');
  await page.getByLabel('Last day').fill('2999-01-01');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Copy: Entry for the --accept file' }).click();
  writeFileSync(path, await readClipboard(page));

  await openFleetPage(page, url);
  const row = page.getByRole('row', { name: /checkout-loadtest/ });
  await expect(row).toContainText('Accepted');
  await row.getByRole('link').click();
  await expect(page.getByText('Accepted until 2999-01-01: Load test: INC-42')).toBeVisible();
  // Next streams the title after the page's content.
  await expect(page).toHaveTitle(/checkout-loadtest/);
  await expectAccessible(page);

  writeFileSync(path, '- app: argocd/web\n');
  await openFleetPage(page, url);
  await expect(page.getByRole('alert').filter({ hasText: 'accept file is invalid' })).toContainText('line 1');
  await expect(row).toContainText('Drift');
});

test('keeps apps of the same name on different instances apart', async ({ page }) => {
  await using cleanup = new AsyncDisposableStack();
  async function startInstance(name, recordingName) {
    const recording = loadRecording(recordingName);
    recording.application.metadata.name = 'web';
    const replay = await startReplay({
      recordings: [recording],
      isReconciling: true,
      accounts: [{ token: `${name}.token` }],
    });
    return cleanup.adopt(replay, replay.close);
  }
  const [eu, us] = [await startInstance('eu', 'scaled-by-hand'), await startInstance('us', 'autoscaled-replicas')];
  const loginFile = cleanup.use(createLoginFile({ eu, us, ap: { server: us.server, token: 'expired.token' } }));
  const { url, stop } = await startDashboard({ args: ['--all-contexts', '--config', loginFile.path] });
  cleanup.defer(stop);

  await openFleetPage(page, url);
  await expect(getHeadline(page)).toHaveText('Incomplete. 2 of 2 apps out of sync: 1 Drift, 1 Noise');
  await expect(page.getByRole('alert').filter({ hasText: 'ap could not be read' })).toBeVisible();
  await expectAccessible(page);

  const headlines = { eu: 'modified outside Git (Deployment', us: 'Only noise: an autoscaler' };
  for (const [instance, headline] of Object.entries(headlines)) {
    await page
      .getByRole('row', { name: `web ${instance} ·` })
      .getByRole('link')
      .click();
    const poll = await page.waitForResponse(/\/api\/apps\/argocd\/web\?/);
    expect([poll.status(), new URL(poll.url()).searchParams.get('instance')]).toEqual([200, instance]);
    await expect(page.getByText(headline)).toBeVisible();
    await page.getByRole('link', { name: 'Fleet', exact: true }).click();
  }

  await page.getByRole('region', { name: 'Noise' }).getByRole('link').click();
  await expect(page.getByRole('region', { name: 'Fix' })).toContainText('Deployment spec.replicas on us');
  await expect(page.getByRole('group', { name: 'Rule' })).toContainText('ignoreDifferences');

  await page.goto(`${url}/apps/argocd/web`);
  await expect(getHeadline(page)).toHaveText('Select an Argo CD instance');
  await page.getByRole('link', { name: 'us', exact: true }).click();
  await expect(page.getByText(headlines.us)).toBeVisible();
});
