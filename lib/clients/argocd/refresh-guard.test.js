import { expect, test } from 'vitest';
import { buildAppReport } from '#lib/report/build-report.ts';
import { observeApp } from '#lib/services/observe-app.ts';
import { scanApps } from '#lib/services/scan-apps.ts';
import { createApp, createInterceptedClient } from '#test/intercepted-client.js';

const SCAN_OPTIONS = { processObservation: buildAppReport };

const OLD = { ageMinutes: 120 };

/** Argo CD 3 omits resource health when the resource tree is not cached. */
function expireCache(recording) {
  for (const resource of recording.application.status.resources) delete resource.health;
  return recording;
}

function setResourceStatus(recording, status) {
  for (const resource of recording.application.status.resources) resource.status = status;
  return recording;
}

/** Argo CD 2 stores resource health in the Application, so the health shows nothing about the cache. */
function persistHealth(recording) {
  delete recording.application.status.resourceHealthSource;
  return recording;
}

test.for(
  [
    ['a recently reconciled app', createApp('app', { automated: true }), 'background', true],
    ['an old manual app whose tree is cached', createApp('app', OLD), 'background', false],
    ['an old manual app whose tree is cached', createApp('app', OLD), 'foreground', true],
    ['an old manual app with no cache evidence', persistHealth(createApp('app', OLD)), 'background', false],
    ['a recent app whose tree was lost', expireCache(setResourceStatus(createApp('app'), 'Synced')), 'batch', false],
    [
      'a recent app whose tree was lost',
      expireCache(setResourceStatus(createApp('app'), 'Synced')),
      'background',
      false,
    ],
    [
      'a recent app with no live resource',
      expireCache(setResourceStatus(createApp('app'), 'OutOfSync')),
      'background',
      true,
    ],
    ['an old automated app whose tree is cached', createApp('app', { ...OLD, automated: true }), 'batch', false],
    ['an old automated app whose tree is cached', createApp('app', { ...OLD, automated: true }), 'foreground', false],
    ['an automated app with a long-lived cache', createApp('app', { ageMinutes: 140, automated: true }), 'batch', true],
    ['an old automated app whose tree is cached', createApp('app', { ...OLD, automated: true }), 'background', false],
    ['an old app whose tree has expired', expireCache(createApp('app', OLD)), 'batch', false],
    ['an old app whose tree has expired', expireCache(createApp('app', OLD)), 'foreground', false],
    [
      'an old automated app with no cache evidence',
      persistHealth(createApp('app', { ...OLD, automated: true })),
      'batch',
      false,
    ],
  ].map(([description, recording, priority, isRead]) => ({ description, recording, priority, isRead })),
)('reads the diff of $description at priority $priority: $isRead', async ({ recording, priority, isRead }) => {
  const { client, diffRequests } = createInterceptedClient([recording]);
  const errorKind = await observeApp(client, { name: 'app' }, { priority }).then(
    () => undefined,
    ({ kind }) => kind,
  );
  expect({ errorKind, diffRequests }).toEqual(
    isRead ? { errorKind: undefined, diffRequests: ['app'] } : { errorKind: 'needs-refresh', diffRequests: [] },
  );
});

test('reads an expired diff of an app that the user named', async () => {
  const { client } = createInterceptedClient([expireCache(createApp('app', OLD))]);
  expect(await scanApps(client, { apps: ['app'] }, SCAN_OPTIONS)).toMatchObject({
    results: [{ verdict: 'noise' }],
    errors: [],
  });
});

test.for([
  { doesRefresh: true, expectedCount: 1 },
  { doesRefresh: false, expectedCount: 20 },
])(
  'scans $expectedCount of 20 old manual apps with no cache evidence if a read refreshes: $doesRefresh',
  async ({ doesRefresh, expectedCount }) => {
    const recordings = Array.from({ length: 20 }, (_, index) => persistHealth(createApp(`app-${index}`, OLD)));
    const { client, diffRequests } = createInterceptedClient(recordings, ({ path }) => {
      const index = /app-(\d+)\/managed-resources/.exec(path)?.[1];
      if (index && doesRefresh) recordings[index].application.status.reconciledAt = new Date().toISOString();
    });
    const { results, errors } = await scanApps(client, {}, SCAN_OPTIONS);
    expect([diffRequests.length, results.length, errors.length]).toEqual([
      expectedCount,
      expectedCount,
      20 - expectedCount,
    ]);
  },
);

test('scans the other clusters when the first 24 apps are on a cluster that is not reconciled', async () => {
  const { client, diffRequests } = createInterceptedClient([
    ...Array.from({ length: 24 }, (_, index) =>
      expireCache(createApp(`paused-${index}`, { ...OLD, cluster: 'paused' })),
    ),
    ...Array.from({ length: 36 }, (_, index) => createApp(`app-${index}`)),
  ]);
  const { results, errors } = await scanApps(client, {}, SCAN_OPTIONS);
  expect([results.length, errors.length, diffRequests.length]).toEqual([36, 24, 36]);
  expect(errors[0].message).toContain('the cluster paused is marked skip-reconcile');
});

test("measures ages on the server's clock", async () => {
  const recording = createApp('app', { ...OLD, automated: true });
  const { client } = createInterceptedClient([recording], undefined, { clockSkewMs: -OLD.ageMinutes * 60_000 });
  const { observedAt, app } = await observeApp(client, { name: 'app' });
  expect(Math.round((Date.parse(observedAt) - Date.parse(app.comparedAt)) / 600_000)).toBeCloseTo(0);
});
