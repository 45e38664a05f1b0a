import { once } from 'node:events';
import { get } from 'node:http';
import { loadRecording } from '#test/replay/recordings.ts';
import { expect, test } from './fixtures.js';

const PATHS = ['/', '/causes/autoscaler', '/snapshot', '/api/fleet', '/api/causes/autoscaler'];

async function getHttpStatus(url, headers) {
  const [response] = await once(get(url, { headers, agent: false }), 'response');
  return response.resume().statusCode;
}

test('pages and routes reject an unknown Host and a cross-origin request', async ({ baseURL }) => {
  for (const url of PATHS.map((path) => baseURL + path)) {
    expect(await getHttpStatus(url, {}), url).toBe(200);
    expect(await getHttpStatus(url, { host: 'other.example' }), url).toBe(403);
    expect(await getHttpStatus(url, { origin: 'https://other.example' }), url).toBe(403);
  }
});

test('each page has a strict Content-Security-Policy with a unique nonce, and contains no token', async ({
  request,
  shared,
}) => {
  const responses = await Promise.all([request.get('/'), request.get('/')]);
  const [first, second] = responses.map((response) => response.headers()['content-security-policy']);
  expect(first).toMatch(/^default-src 'none'; script-src 'self' 'nonce-[\w+/=]+' 'wasm-unsafe-eval';/);
  expect(first).not.toBe(second);
  expect(await responses[0].text()).not.toContain(shared.replay.token);
});

test('a missing parameter returns 400, and invalid view parameters fall back to defaults', async ({ request }) => {
  const errorResponse = await request.get('/api/fleet/fixes?name=in-sync');
  expect([errorResponse.status(), (await errorResponse.json()).message]).toEqual([
    400,
    expect.stringContaining('namespace'),
  ]);
  const { table } = await (await request.get('/api/fleet?page=-3&sort=constructor&verdict=x')).json();
  expect(table.page).toBe(1);
  expect(table.rows.length).toBeGreaterThan(10);
});

test('only a same-origin JSON POST starts a dry run', async ({ request, launch }) => {
  const { url, replay } = await launch({ recordings: ['scaled-by-hand'] });
  const planUrl = `${url}/api/apps/argocd/scaled-by-hand/plan`;
  const hasDryRun = () => replay.requests.some((line) => line.includes('ServerSideDiff'));
  const data = { prune: true };

  expect(await (await request.get(`${url}/apps/argocd/scaled-by-hand`)).text()).toContain('If you sync now');
  expect((await request.get(planUrl)).status()).toBe(405);
  expect((await request.post(planUrl, { form: data })).status()).toBe(415);
  expect((await request.post(planUrl, { data, headers: { origin: 'https://other.example' } })).status()).toBe(403);
  expect((await request.post(planUrl, { data: { prune: 'yes' } })).status()).toBe(400);
  expect(hasDryRun()).toBe(false);

  // The replay server has no gRPC-web, so the plan is returned unverified.
  expect(await (await request.post(planUrl, { data })).json()).toMatchObject({ prune: true, verified: false });
  expect(hasDryRun()).toBe(true);
});

test('an app whose diff has expired is read only after a click on Refresh', async ({ page, launch }) => {
  const recording = loadRecording('scaled-by-hand');
  const { status } = recording.application;
  status.reconciledAt = '2020-01-01T00:00:00Z';
  const { resources } = status;
  status.resources = resources.map((resource) => ({ ...resource, health: undefined }));
  const { url, replay } = await launch({ recordings: [recording], isReconciling: false });
  replay.beforeResponse = (requestUrl) => {
    if (requestUrl.includes('refresh=')) Object.assign(status, { reconciledAt: new Date().toISOString(), resources });
  };

  await page.goto(`${url}/apps/argocd/scaled-by-hand`);
  await expect(page.getByRole('heading', { name: 'Refresh required' })).toBeVisible();
  expect(replay.requests.join()).not.toMatch(/managed-resources|refresh=/);
  await page.getByRole('button', { name: 'Refresh in Argo CD' }).click();
  await expect(page.getByRole('heading', { name: 'scaled-by-hand', exact: true })).toBeVisible();
});

// React and Next.js are about 450 kB of each.
const MAX_SCRIPT_KILOBYTES = { '/': 650, '/apps/argocd/autoscaled-replicas': 740, '/snapshot': 780, '/compare': 780 };

test('no page needs Monaco or the diagnosis code before hydration', async ({ request }) => {
  for (const [path, maxKilobytes] of Object.entries(MAX_SCRIPT_KILOBYTES)) {
    const html = await (await request.get(path)).text();
    const scriptPaths = html.match(/(?<=<script src=")[^"]+(?=" async)/g);
    const scripts = await Array.fromAsync(scriptPaths, async (scriptPath) => (await request.get(scriptPath)).body());
    expect(Buffer.concat(scripts).length / 1000, path).toBeLessThan(maxKilobytes);
  }
});
