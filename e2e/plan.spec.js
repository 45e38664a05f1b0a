import { expect, test } from './fixtures.js';
import { expectAccessible, getDiffRow, openApp, readClipboard } from './page-helpers.js';

const INCIDENT = 'incident-before-sync';
const getPlan = (page) => page.getByRole('region', { name: 'If you sync now' });
const getSection = (page, name) => getPlan(page).getByRole('group', { name, exact: true });

test('lists failures, data loss and reverted edits first, and stores prune in the URL', async ({ page }) => {
  await openApp(page, INCIDENT);
  await expect(getPlan(page).getByRole('heading', { level: 3 })).toHaveText([
    'Failures (1)',
    'Data loss (1)',
    'Data loss with prune (1)',
    'Reverted edits (2)',
  ]);
  await expect(getSection(page, 'Failures')).toContainText(/Deployment worker.*immutable/);
  await expect(getSection(page, 'Data loss with prune')).toContainText('PersistentVolumeClaim backup');
  await expect(getSection(page, 'Reverted edits')).toContainText(/LOG_LEVEL.*limits\.memory/);
  await expectAccessible(page);

  await page.getByRole('checkbox', { name: 'Prune' }).check();
  await expect(page).toHaveURL(/prune=true/);
  await page.reload();
  await expect(getSection(page, 'Data loss')).toContainText('PersistentVolumeClaim backup');
  await expect(getSection(page, 'Data loss with prune')).toHaveCount(0);
});

test('draws a line as removed only if the sync removes it', async ({ page }) => {
  const getLiveSign = (text) => getDiffRow(page, text).locator('[data-side=live] .diff-gutter');
  await openApp(page, INCIDENT);
  await getPlan(page).getByRole('button', { name: 'Show diff of Deployment api' }).first().click();
  await expect(getLiveSign('value: debug')).toHaveText('−');
  await expect(getLiveSign('DB_PASSWORD')).toHaveText('=');
  await expect(getDiffRow(page, 'DB_PASSWORD')).toContainText('kept on sync');

  await getPlan(page).getByRole('button', { name: 'Show diff of PersistentVolumeClaim backup' }).click();
  await expect(getLiveSign('kind: PersistentVolumeClaim')).toHaveText('=');
  await page.getByRole('checkbox', { name: 'Prune' }).check();
  await expect(getLiveSign('kind: PersistentVolumeClaim')).toHaveText('−');
});

test('shows a plan without risks in one line, and its effects on request', async ({ page }) => {
  await openApp(page, 'autoscaled-replicas');
  await expect(getPlan(page)).toContainText('scales Deployment checkout');
  expect((await getPlan(page).boundingBox()).height).toBeLessThan(48);
  await expect(page.getByRole('checkbox', { name: 'Prune' })).toHaveCount(0);
  await getPlan(page).getByRole('button', { name: 'Details' }).click();
  await expect(getSection(page, 'Changes')).toContainText(/Scales Deployment checkout from \d+ to \d+/);
  await expect(page.getByText('After this fix:').first()).toBeVisible();
});

test('requests a dry run only on click, and says why it was unavailable', async ({ page, shared: { replay } }) => {
  const getDryRunRequests = () => replay.requests.filter((request) => request.includes('ServerSideDiff'));
  await openApp(page, INCIDENT);
  await page.getByRole('checkbox', { name: 'Prune' }).check();
  await expect(getSection(page, 'Data loss with prune')).toHaveCount(0);
  expect(getDryRunRequests()).toEqual([]);

  // The replay server does not implement gRPC-web.
  await page.getByRole('button', { name: 'Verify by dry run' }).click();
  await expect(getPlan(page).getByRole('list', { name: 'Warnings' })).toContainText('gRPC-web');
  await expect(getPlan(page)).toContainText('Not verified');
  await expect(getSection(page, 'Data loss')).toContainText('PersistentVolumeClaim backup');
  expect(getDryRunRequests()).not.toEqual([]);
});

test('shows the result of a dry run until the app changes', async ({ page, launch }) => {
  const { url, replay } = await launch({ recordings: ['autoscaled-replicas'] });
  const failure = {
    type: 'rejected',
    resource: null,
    path: null,
    message: 'The admission webhook denied the request.',
  };
  await page.route('**/plan', async (route) => {
    const plan = await (await route.fetch()).json();
    await route.fulfill({ json: { ...plan, verified: true, outcome: 'fails', failures: [failure], warnings: [] } });
  });
  await openApp(page, 'autoscaled-replicas', { origin: url });
  await page.getByRole('button', { name: 'Verify by dry run' }).click();
  await expect(getSection(page, 'Failures')).toContainText(failure.message);
  await expect(getPlan(page)).toContainText('Verified');

  replay.update('autoscaled-replicas', ({ application }) => (application.status.sync.revision = 'a'.repeat(40)));
  await expect(getPlan(page)).toContainText('Not verified');
});

test.describe('without JavaScript', () => {
  test.use({ javaScriptEnabled: false });

  test('renders the plan, the Argo CD instance and the cluster', async ({ page, shared }) => {
    await page.goto('/apps/argocd/three-causes-at-once');
    await expect(getSection(page, 'Reverted edits')).toBeInViewport();
    await expect(page.getByRole('main').locator('dl')).toContainText(
      new RegExp(`Argo CD${shared.replay.server}.*Clusterin-cluster`),
    );
  });
});

test('includes the plan and the kept lines in a snapshot', async ({ page }) => {
  await openApp(page, INCIDENT);
  await page.getByRole('button', { name: 'Share' }).click();
  await page.getByRole('radio', { name: 'All resources' }).check();
  await page.getByRole('button', { name: 'Copy snapshot link' }).click();
  await page.goto(await readClipboard(page));

  const plan = page.getByRole('region', { name: 'A sync at that time' });
  await expect(plan.getByRole('group', { name: 'Failures' })).toContainText('Deployment worker');
  await plan.getByRole('checkbox', { name: 'Prune' }).check();
  await expect(plan.getByRole('group', { name: 'Data loss', exact: true })).toContainText('backup');
  await plan.getByRole('button', { name: 'Show diff of Deployment api' }).first().click();
  await expect(getDiffRow(page, 'DB_PASSWORD')).toContainText('kept on sync');
  await expect(page.getByRole('button', { name: 'Verify by dry run' })).toHaveCount(0);
});
