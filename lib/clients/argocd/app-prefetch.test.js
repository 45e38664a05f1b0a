import { expect, test } from 'vitest';
import { scanApps } from '#lib/services/scan-apps.ts';
import { createApiError, createApp, createInterceptedClient } from '#test/intercepted-client.js';

const APP_COUNT = 104;
const SAMPLED_NAMES = Array.from({ length: 8 }, (_, index) => `app-${index}`);
const createApps = (count = APP_COUNT) => Array.from({ length: count }, (_, index) => createApp(`app-${index}`));
const isWholeList = ({ path, query }) => path === '/api/v1/applications' && query.size === 0;

/** `getRequests` lists the name of each Application that was requested by name. */
async function scanFleet(recordings, intercept = () => undefined) {
  const getRequests = [];
  let wholeListCount = 0;
  const { client, diffRequests } = createInterceptedClient(recordings, (request) => {
    getRequests.push(...(/applications\/([\w-]+)$/.exec(request.path)?.slice(1) ?? []));
    wholeListCount += Number(isWholeList(request));
    return intercept(request, wholeListCount);
  });
  const processObservation = ({ app, resources }) => ({ app, resourceCount: resources.length });
  return { ...(await scanApps(client, {}, { processObservation })), getRequests, wholeListCount, diffRequests };
}

test('a large scan reads the same Applications from two lists instead of one get each', async () => {
  const recordings = createApps();
  const large = await scanFleet(recordings);
  const small = await scanFleet(recordings.slice(0, 3));
  expect(large).toMatchObject({ getRequests: SAMPLED_NAMES, wholeListCount: 2, errors: [] });
  expect(small).toMatchObject({ getRequests: ['app-0', 'app-1', 'app-2'], wholeListCount: 0 });
  expect(large.results).toHaveLength(APP_COUNT);
  expect(large.results.slice(0, 3)).toEqual(small.results);
});

test('scans an app again if a commit arrives between the list and its diff', async () => {
  const recordings = createApps();
  const revision = 'c'.repeat(40);
  const { results, getRequests } = await scanFleet(recordings, ({ path }) => {
    if (path.endsWith('/app-0/managed-resources')) recordings[70].application.status.sync.revision = revision;
  });
  expect(getRequests).toEqual([...SAMPLED_NAMES, 'app-70']);
  expect(results[70].app.revisions).toEqual([revision]);
});

test.each([1, 2])('gets each app if list %i of whole Applications fails', async (failingListNumber) => {
  const { results, errors, getRequests } = await scanFleet(createApps(), (request, wholeListCount) =>
    isWholeList(request) && wholeListCount >= failingListNumber ? createApiError(502, 'bad gateway') : undefined,
  );
  const sampleCount = failingListNumber === 1 ? 0 : SAMPLED_NAMES.length;
  expect([results.length, getRequests.length, errors]).toEqual([APP_COUNT, APP_COUNT + sampleCount, []]);
  expect(new Set(getRequests).size).toBe(APP_COUNT);
});

test('reports an app whose permission was revoked after the list', async () => {
  const { results, errors } = await scanFleet(createApps(), ({ path, query }) => {
    if (/\/app-5(\/|$)/.test(path)) return createApiError(403, 'permission denied');
    if (query.get('name') === 'app-5') return [200, { metadata: {} }];
  });
  expect(errors).toMatchObject([{ app: 'argocd/app-5', kind: 'not-found' }]);
  expect(results).toHaveLength(APP_COUNT - 1);
});

test('does not read a diff that may have expired', async () => {
  const expired = createApp('expired', { ageMinutes: 120, automated: true });
  for (const resource of expired.application.status.resources) delete resource.health;
  const { errors, diffRequests } = await scanFleet([...createApps(), expired]);
  expect(errors).toMatchObject([{ app: 'argocd/expired', kind: 'needs-refresh' }]);
  expect(diffRequests).not.toContain('expired');
});

test.each([
  { isCacheLost: false, getCount: 8, diffCount: APP_COUNT },
  { isCacheLost: true, getCount: 8 + APP_COUNT, diffCount: 1 },
])('reads $diffCount diffs if Redis has lost its data: $isCacheLost', async ({ isCacheLost, getCount, diffCount }) => {
  const recordings = createApps();
  for (const [index, { application }] of recordings.entries()) {
    for (const resource of application.status.resources) {
      resource.status = 'Synced';
      // The controller has already written the first app back.
      if (isCacheLost && index > 0) delete resource.health;
    }
  }
  const { getRequests, diffRequests } = await scanFleet(recordings);
  expect([getRequests.length, diffRequests.length]).toEqual([getCount, diffCount]);
});
