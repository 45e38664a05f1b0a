import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from './fixtures.js';
import { expectAccessible } from './page-helpers.js';

const createAccount = (username, project) => ({
  username,
  password: `${username}-password`,
  token: `head.${btoa(JSON.stringify({ sub: `${username}:login` })).replaceAll('=', '')}.signature`,
  projects: [project],
});
const createHostedOptions = () => ({
  args: ['--sign-in'],
  recordings: ['autoscaled-replicas', 'cabundle-placeholder'],
  projects: { 'autoscaled-replicas': 'shop', 'cabundle-placeholder': 'platform' },
  accounts: [createAccount('shopper', 'shop'), createAccount('operator', 'platform')],
});

async function signIn(page, username, password = `${username}-password`) {
  await page.getByLabel('Username').fill(username);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

/** Lists every page and route under app/, so new ones are tested automatically. */
function listRoutes(app) {
  const appDirectory = new URL('../app/', import.meta.url);
  const values = { namespace: 'argocd', name: app, cause: 'injected-ca-bundle' };
  return readdirSync(appDirectory, { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /(^|\/)(page\.tsx|route\.ts)$/.test(file) && !file.startsWith('auth/'))
    .flatMap((file) => {
      const path = `/${file.replace(/\/?[^/]*$/, '').replace(/\[(\w+)\]/g, (_, name) => values[name])}`;
      const methods = readFileSync(new URL(file, appDirectory), 'utf8').match(/(?<=export \w+ )(GET|POST)\b/g) ?? [
        'GET',
      ];
      return methods.map((method) => ({ path, method }));
    });
}

test('two concurrent users cannot read each other’s apps', async ({ browser, launch }) => {
  const { url, replay } = await launch(createHostedOptions());
  const [shopper, operator, anonymous] = await Promise.all([1, 2, 3].map(() => browser.newPage({ baseURL: url })));
  for (const [page, username, app] of [
    [operator, 'operator', 'cabundle-placeholder'],
    [shopper, 'shopper', 'autoscaled-replicas'],
  ]) {
    await page.goto(`/apps/argocd/${app}`);
    await signIn(page, username);
    await expect(page.getByText('Only noise')).toBeVisible();
    await page.goto('/');
    await expect(page.getByRole('link', { name: app }).first()).toBeVisible();
  }

  // Valid for every POST route, so that no route passes the test by rejecting the body.
  const data = {
    scope: 'resource',
    resource: null,
    fields: [],
    method: 'auto',
    format: null,
    text: '[]',
    added: [],
    everyApp: true,
  };
  const { detail } = await (await operator.request.get('/api/apps/argocd/cabundle-placeholder')).json();
  const query = { namespace: 'argocd', name: 'cabundle-placeholder', finding: detail.findings[0].id };
  const tokens = new Map([shopper, operator].map((page, index) => [page, replay.accounts[index].token]));
  const fetchAs = async (page, { path, method }) => {
    const response = await page.request.fetch(path, {
      method,
      maxRedirects: 0,
      // A scraper authenticates with a bearer token instead of a session cookie.
      headers: path === '/metrics' && tokens.has(page) ? { authorization: `Bearer ${tokens.get(page)}` } : {},
      params: /\/(fixes|identity)$/.test(path) ? query : path.endsWith('/export') ? { format: 'csv' } : {},
      ...(method === 'POST' && { data }),
    });
    return { status: response.status(), text: await response.text() };
  };
  for (const route of listRoutes('cabundle-placeholder')) {
    const isAppRoute = /cabundle-placeholder|\/fixes$/.test(route.path);
    const ownerResponse = await fetchAs(operator, route);
    // A hosted server has no checkout.
    expect(ownerResponse.status, route.path).toBe(route.path.endsWith('/fix') ? 404 : 200);
    const [otherResponse, anonymousResponse] = await Promise.all([fetchAs(shopper, route), fetchAs(anonymous, route)]);
    const privateDataPattern = isAppRoute
      ? /caBundle|WebhookConfiguration|"platform/
      : /cabundle-placeholder|"platform/;
    expect(otherResponse.text + anonymousResponse.text, route.path).not.toMatch(privateDataPattern);
    if (route.path.startsWith('/api/')) expect(anonymousResponse.status, route.path).toBe(401);
    if (route.path.startsWith('/api/') && isAppRoute) expect(otherResponse.status, route.path).toBe(404);
  }

  for (const name of ['cabundle-placeholder', 'autoscaled-replicas']) {
    replay.update(name, ({ application }) => {
      application.status.health.status = name === 'autoscaled-replicas' ? 'Suspended' : 'Degraded';
    });
  }
  await expect(operator.getByRole('table').getByText('Degraded')).toBeVisible();
  await expect(shopper.getByRole('table').getByText('Suspended')).toBeVisible();
  expect(await shopper.content()).not.toMatch(/cabundle-placeholder|platform/);
  expect(await operator.content()).not.toContain('autoscaled-replicas');
  await Promise.all([shopper, operator, anonymous].map((page) => page.close()));
});

test('the session cookie is HttpOnly, and signing in after the token expires returns to the same view', async ({
  page,
  context,
  launch,
}) => {
  const { url, replay, output, stop } = await launch(createHostedOptions());
  const viewUrlPattern = /\/apps\/argocd\/autoscaled-replicas\?layout=inline/;
  await page.goto(`${url}/apps/argocd/autoscaled-replicas?layout=inline`);
  await signIn(page, 'shopper', 'wrong-password');
  await expect(page.getByText('Invalid username or password')).toBeVisible();
  await expectAccessible(page, ['light']);
  await signIn(page, 'shopper');
  await expect(page).toHaveURL(viewUrlPattern);
  await expect(page.getByRole('banner')).toContainText('shopper');
  expect(await context.cookies()).toMatchObject([{ httpOnly: true, sameSite: 'Lax' }]);
  expect(await page.content()).not.toContain(replay.accounts[0].token);

  // Invalidates the token. The page detects that on its next poll.
  await context.addCookies((await context.cookies()).map((cookie) => ({ ...cookie, value: `${cookie.value}-old` })));
  await expect(page.getByText('Your session has expired')).toBeVisible();
  await page.getByText('Paste a token').click();
  await page.getByLabel('Argo CD token').fill(` ${replay.accounts[0].token} `);
  await page.getByRole('button', { name: 'Use this token' }).click();
  await expect(page).toHaveURL(viewUrlPattern);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  expect(await context.cookies()).toEqual([]);
  await expect(page.getByText('The pasted token was not revoked')).toBeVisible();
  // A pasted token may be in use elsewhere, so it is not revoked.
  expect(replay.requests).not.toContain('GET /auth/logout');

  for (const probe of ['healthz', 'readyz']) expect((await page.request.get(`${url}/${probe}`)).status()).toBe(200);
  expect(await stop('SIGTERM')).toBe(0);
  const logMessages = output()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).message);
  expect(logMessages).toEqual(
    expect.arrayContaining(['listening', 'sign-in failed', 'signed in', 'signed out', 'stopped']),
  );
  expect(output()).not.toMatch(/signature|-password|layout=/);
});
