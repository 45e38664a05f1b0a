import { loadRecording } from '#test/replay/recordings.ts';
import { expect, test } from './fixtures.js';
import { openFleetPage } from './page-helpers.js';

const RECORDINGS = ['three-causes-at-once', 'in-sync'];
const APP_PATH = '/apps/argocd/three-causes-at-once';
const EXPECTED_MESSAGES = {
  refused: 'the connection was refused',
  reset: 'closed before the response was complete',
  silence: 'did not respond within',
  'cut-off': 'closed before the response was complete',
  html: 'returned an HTML page',
  'login-redirect': 'redirects to https://login.example.com/start,',
  'rate-limit': 'is rate limiting requests',
  'bad-gateway': 'HTTP 502',
  'expired-token': 'argocd login',
  'too-large': 'larger than the limit',
  'cache-lost': "diff is not in Argo CD's cache",
};

const getMain = (page) => page.getByRole('main');
const getStaleNotice = (page) => page.getByText(/^Stale/);

test('keeps the diff, reports the error and recovers for each injected fault', async ({ page, launch }) => {
  const { url, proxy } = await launch({ recordings: RECORDINGS, faulty: true, args: ['--timeout', '1'] });
  await page.goto(url + APP_PATH);
  await expect(getMain(page)).toContainText('LOG_LEVEL');
  const clickRefresh = () => page.getByRole('button', { name: 'Refresh' }).click();
  for (const [fault, expectedMessage] of Object.entries(EXPECTED_MESSAGES)) {
    await test.step(fault, async () => {
      // The refresh request succeeds, and the read that immediately follows it gets the fault.
      await proxy.injectFault(fault, { only: /managed-resources/ });
      await clickRefresh();
      await expect(getMain(page)).toContainText(expectedMessage);
      await expect(getStaleNotice(page)).toBeVisible();
      await expect(getMain(page)).toContainText('LOG_LEVEL');
      await proxy.clearFault();
      await clickRefresh();
      await expect(getStaleNotice(page)).toBeHidden();
    });
  }
});

test('keeps the fleet visible while Argo CD restarts, and then updates it', async ({ page, launch }) => {
  const { url, proxy, replay } = await launch({ recordings: RECORDINGS, faulty: true });
  await page.goto(url);
  const getRow = (name) => page.getByRole('row', { name: new RegExp(name) });
  await expect(getRow('three-causes-at-once')).toBeVisible();

  await proxy.injectFault('refused');
  await expect(getStaleNotice(page)).toBeVisible();
  await expect(getMain(page)).toContainText(EXPECTED_MESSAGES.refused);
  await expect(getRow('three-causes-at-once')).toBeVisible();

  replay.add(loadRecording('scaled-by-hand'));
  await proxy.clearFault();
  await expect(getRow('scaled-by-hand')).toBeVisible();
  await expect(getStaleNotice(page)).toBeHidden();
});

test('shows an authentication error instead of the demo or an empty fleet', async ({ page, launch }) => {
  const accounts = [{ token: 'expired.b.c' }];
  const { url, replay } = await launch({
    recordings: RECORDINGS,
    accounts: [],
    token: accounts[0].token,
    anonymous: true,
  });
  await page.goto(url);
  await expect(getMain(page).getByRole('alert')).toContainText('argocd login');
  await expect(page.getByRole('row')).toHaveCount(0);
  replay.accounts.push(...accounts);
  await expect(page.getByRole('row', { name: /in-sync/ })).toBeVisible();
});

test('reports a failed scan on the fleet page', async ({ page, launch }) => {
  const recording = loadRecording('scaled-by-hand');
  recording.managedResources = { httpStatus: 500, message: 'cache: key is missing' };
  const { url } = await launch({ recordings: [recording, 'autoscaled-replicas'] });
  await page.goto(url);
  await expect(getMain(page)).toContainText(/could not be read/i);
  await expect(page.getByRole('row', { name: /autoscaled-replicas/ })).toContainText(/noise/i);
});

test('reports that the open app was deleted', async ({ page, launch }) => {
  const { url, replay } = await launch({ recordings: RECORDINGS });
  await page.goto(url + APP_PATH);
  await expect.poll(replay.getOpenStreamCount).toBe(1);
  replay.remove('three-causes-at-once');
  await expect(getMain(page).getByRole('alert')).toContainText(/^Stale.*This app was deleted/);
});

test('shows the loading bar until a slow app page has loaded', async ({ page, launch }) => {
  const { url, proxy } = await launch({ recordings: RECORDINGS, faulty: true });
  await proxy.injectFault('silence', { only: /in-sync\/managed-resources/, times: 1 });
  await openFleetPage(page, `${url}/?q=in-sync`);
  await page.getByRole('link', { name: 'in-sync' }).click();
  const loadingBar = page.getByRole('progressbar', { name: 'Loading the page' });
  await expect(loadingBar).toBeVisible();
  await proxy.injectFault('reset', { only: /managed-resources/, times: 0 });
  await expect(page.getByRole('heading', { name: 'in-sync' })).toBeVisible();
  await expect(loadingBar).toBeHidden();
});
