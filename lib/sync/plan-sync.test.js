import { describe, expect, test } from 'vitest';
import { buildAppReport } from '#lib/report/build-report.ts';
import { planAppSync } from '#lib/services/plan-sync.ts';
import { loadSyncRecording, observeSyncRecording } from '#test/recorded-syncs.js';
import { observeRecording } from '#test/replay/observe.ts';
import { planSync } from './plan-sync.ts';
import { getSecondRenderRevision } from './regenerated-resources.ts';

async function planRecording(name, { edit, responses, prune = false } = {}) {
  const recording = loadSyncRecording(name);
  edit?.(recording);
  const { client, observation, requests } = await observeSyncRecording(recording, responses);
  const { plan } = await planAppSync(client, observation, { prune, dryRun: true });
  return { plan, observation, dryRunRequests: requests.filter(({ method }) => method === 'POST') };
}

const getDataLoss = ({ effects }) =>
  effects.filter(({ dataLoss }) => dataLoss).map(({ type, resource }) => `${type} ${resource.name}`);

describe('data loss', () => {
  test('a renamed StatefulSet starts empty, and its claim is deleted only with prune', async () => {
    const { plan } = await planRecording('sync-incident');
    expect(getDataLoss(plan)).toEqual(['create postgres']);
    expect(plan.summary).toContain('With prune, it also loses data in PersistentVolumeClaim backup');
    expect(getDataLoss((await planRecording('sync-incident', { prune: true })).plan).sort()).toEqual([
      'create postgres',
      'delete backup',
    ]);
  });

  test('a pruned namespace takes the resources in it along', async () => {
    const edit = ({ application, managedResources }) => {
      const ref = { kind: 'Namespace', name: application.spec.destination.namespace };
      const liveState = JSON.stringify({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: ref.name } });
      managedResources.items.push({ ...ref, liveState, normalizedLiveState: liveState });
      application.status.resources.push({ ...ref, status: 'OutOfSync' });
    };
    const { plan } = await planRecording('sync-hot-fixes', { prune: true, edit });
    expect(getDataLoss(plan)).toEqual(['delete sync-hot-fixes']);
    expect(plan.effects.map(({ message }) => message)).toContain(
      'Deletes Deployment api together with Namespace sync-hot-fixes.',
    );
  });

  test('a regenerated password is lost, and the app stays OutOfSync', async () => {
    const plan = planSync(await observeRecording('helm-random-secret'));
    expect(getDataLoss(plan)).toEqual(['update portal']);
    expect(plan.syncStatusAfter).toBe('OutOfSync');
  });

  test('Prune=false keeps a resource, and the app stays OutOfSync', async () => {
    const edit = ({ application }) => (application.spec.syncPolicy = { syncOptions: ['Prune=false'] });
    const { plan } = await planRecording('sync-definition-pruned', { prune: true, edit });
    expect(plan).toMatchObject({ effects: [], syncStatusAfter: 'OutOfSync' });
    expect(plan.warnings).toContainEqual(expect.stringContaining('Prune=false keeps'));
  });
});

describe('a sync that cannot start', () => {
  const getSyncCommands = (observation) =>
    buildAppReport(observation)
      .findings.flatMap(({ fixes }) => fixes.flatMap(({ snippets }) => snippets))
      .filter(({ text }) => text.includes('argocd app sync'));

  test('is blocked by a running operation', async () => {
    const plan = planSync(await observeRecording('stuck-hook'));
    expect(plan).toMatchObject({ outcome: 'blocked', failures: [{ type: 'operation-running' }] });
  });

  test.each([
    [true, 'succeeds'],
    [false, 'blocked'],
  ])('with canSync %s is planned as %s, and has a sync command only if it can start', async (canSync, outcome) => {
    const { plan, observation } = await planRecording('sync-hot-fixes', { responses: { '/syncwindows': { canSync } } });
    expect(plan.outcome).toBe(outcome);
    expect(getSyncCommands(observation).length > 0).toBe(canSync);
  });

  test('has a sync command only in the fix that removes the failure, for its resource alone', async () => {
    const fixes = buildAppReport((await planRecording('sync-incident')).observation)
      .findings.flatMap(({ fixes }) => fixes)
      .filter(({ snippets }) => snippets.some(({ text }) => text.includes('argocd app sync')));
    expect(fixes).toMatchObject([{ title: 'Delete the object, then sync' }]);
    expect(fixes[0].snippets.at(-1).text).toMatch(/--resource apps:Deployment:[\w-]+\/worker/);
  });

  test.each([
    [[{ server: '*', namespace: 'sync-*' }], 'succeeds'],
    [[{ server: '*', namespace: 'shop' }], 'fails'],
    [[{ server: 'https://other.example.com', namespace: '*' }], 'fails'],
    [
      [
        { server: '*', namespace: '*' },
        { server: '*', namespace: '!sync-*' },
      ],
      'fails',
    ],
  ])('with the destinations %j %s', async (destinations, outcome) => {
    const { plan } = await planRecording('sync-hot-fixes', {
      responses: { '/projects/default': { spec: { destinations } } },
    });
    expect(plan.outcome).toBe(outcome);
  });
});

describe('the dry run', () => {
  test("reports the API server's own message", async () => {
    const { plan } = await planRecording('sync-custom-invalid');
    expect(plan).toMatchObject({ outcome: 'fails', verified: true });
    expect(plan.failures[0].message).toContain('should be less than or equal to 10');
  });

  test('is never sent for a report', async () => {
    const { observation, requests } = await observeSyncRecording(loadSyncRecording('sync-incident'));
    expect(buildAppReport(observation).plans.withoutPrune).toMatchObject({ outcome: 'fails', verified: false });
    expect(new Set(requests.map(({ method }) => method))).toEqual(new Set(['GET']));
  });

  test.each([
    ['a Secret', 'sync-secret-type', undefined, 'masked values'],
    ['Argo CD 3.1', 'sync-hot-fixes', (recording) => (recording.version.Version = 'v3.1.9'), 'needs Argo CD 3.2'],
  ])('is not sent for %s, and the plan says so', async (_, name, edit, reason) => {
    const { plan, dryRunRequests } = await planRecording(name, { edit });
    expect(dryRunRequests).toEqual([]);
    expect(plan.verified).toBe(false);
    expect(plan.warnings).toContainEqual(expect.stringContaining(reason));
  });

  test('falls back to static checks behind a proxy that drops gRPC-web', async () => {
    const { plan } = await planRecording('sync-incident', { edit: (recording) => (recording.dryRunResponses = []) });
    expect(plan).toMatchObject({
      verified: false,
      failures: [{ type: 'immutable-field', resource: { name: 'worker' } }],
    });
    expect(plan.warnings).toContainEqual(expect.stringContaining('does not serve gRPC-web'));
  });
});

describe('hooks and waves', () => {
  const addHook = (podSpec) => (recording) => {
    const metadata = { name: 'migrate', annotations: { 'helm.sh/hook': 'pre-upgrade' } };
    const spec = { restartPolicy: 'Never', containers: [{ name: 'migrate', image: 'migrate:1' }], ...podSpec };
    recording.manifests.manifests.push(
      JSON.stringify({ apiVersion: 'batch/v1', kind: 'Job', metadata, spec: { template: { spec } } }),
    );
  };

  test('a hook is an effect', async () => {
    const { plan } = await planRecording('sync-hot-fixes', { edit: addHook() });
    expect(plan.outcome).toBe('succeeds');
    expect(plan.effects).toContainEqual(
      expect.objectContaining({ type: 'hook', message: 'Runs the PreSync hook Job migrate.' }),
    );
  });

  test('an invalid PreSync hook fails the sync before the later waves', async () => {
    const { plan } = await planRecording('sync-hot-fixes', { edit: addHook({ restartPolicy: 'Always' }) });
    expect(plan.failures).toMatchObject([{ type: 'invalid', path: '/spec/template/spec/restartPolicy' }]);
    expect(plan.effects.find(({ type }) => type === 'restart').message).toContain('in a later wave than the failure');
  });

  test('a PreSync hook that needs an object from the Sync phase never ends', async () => {
    const edit = (recording) => {
      addHook({ serviceAccountName: 'migrations' })(recording);
      const ref = { kind: 'ServiceAccount', name: 'migrations', namespace: 'sync-hot-fixes' };
      const targetState = JSON.stringify({ apiVersion: 'v1', kind: ref.kind, metadata: { name: ref.name } });
      recording.managedResources.items.push({ ...ref, targetState, predictedLiveState: targetState });
      recording.application.status.resources.push({ ...ref, status: 'OutOfSync' });
    };
    const { plan } = await planRecording('sync-hot-fixes', { edit });
    expect(plan.failures).toMatchObject([
      { type: 'stuck', message: expect.stringContaining('ServiceAccount migrations') },
    ]);
  });
});

test('a new resource with a generated value is OutOfSync after its first sync', async () => {
  const observed = await observeRecording('helm-random-secret');
  const resources = observed.resources.map((resource) => ({
    ...resource,
    sync: 'OutOfSync',
    live: null,
    normalizedLive: null,
  }));
  const { rendered, rerendered } = observed.fetchedEvidence;
  const getStatus = (secondRender) => planSync({ ...observed, resources }, { secondRender }).syncStatusAfter;
  expect([getStatus(rendered), getStatus(rerendered)]).toEqual(['Synced', 'OutOfSync']);
});

test.each([
  [{ repoURL: 'https://git.example.com/shop.git' }, '0123456789abcdef0123456789abcdef01234567', '0123456789ab'],
  [{ repoURL: 'https://charts.example.com', chart: 'shop' }, '1.2.0', 'v1.2.0'],
  [{ repoURL: 'https://charts.example.com', chart: 'shop' }, 'v1.2.0', '1.2.0'],
  [{ repoURL: 'registry.example.com/charts', chart: 'shop' }, '1.2.0', undefined],
  [
    { repoURL: 'https://git.example.com/shop.git', settings: { helm: { values: 'tag: $ARGOCD_APP_REVISION' } } },
    'abc',
    undefined,
  ],
])('the second render of %j at %s requests %s', async (source, revision, expected) => {
  const observed = await observeRecording('helm-random-secret');
  const observation = {
    ...observed,
    app: { ...observed.app, sources: [source], revisions: [revision] },
    fetchedEvidence: { rendered: observed.fetchedEvidence.rendered },
  };
  expect(getSecondRenderRevision(observation)).toBe(expected);
});

test('Replace=true does not restart pods for the serviceAccount alias and the empty resources that the API server adds', async () => {
  const observed = await observeRecording('helm-random-secret');
  const resource = observed.resources.find(({ ref }) => ref.kind === 'Deployment');
  const [live, target] = [resource.live, resource.live].map((object) => structuredClone(object));
  Object.assign(live.spec.template.spec, { serviceAccountName: 'shop', serviceAccount: 'shop' });
  live.spec.template.spec.containers[0].resources = {};
  delete target.spec.template.spec.containers[0].resources;
  const listRestarts = (serviceAccountName) => {
    target.spec.template.spec.serviceAccountName = serviceAccountName;
    const observation = {
      ...observed,
      app: { ...observed.app, syncOptions: ['Replace=true'] },
      resources: [{ ...resource, live, target: structuredClone(target) }],
    };
    return planSync(observation, { findings: [] }).effects.filter(({ type }) => type === 'restart');
  };
  expect(listRestarts('shop')).toEqual([]);
  expect(listRestarts('checkout')).toHaveLength(1);
});

test('a child Application with empty source options stays OutOfSync, because Argo CD removes them', async () => {
  expect(planSync(await observeRecording('app-of-apps-child-differs')).syncStatusAfter).toBe('OutOfSync');
});

test('a change to the second of two variables with one name is never applied', async () => {
  expect(planSync(await observeRecording('duplicate-env-then-changed')).syncStatusAfter).toBe('OutOfSync');
});

test.each([
  [{ prune: true }, 'Auto-sync is about to run this sync anyway, with prune.'],
  [{}, 'Auto-sync is about to run this sync anyway.'],
])('the automated policy %j is announced', async (automated, warning) => {
  const edit = ({ application }) => (application.spec.syncPolicy = { automated });
  expect((await planRecording('sync-definition-pruned', { edit })).plan.warnings).toContain(warning);
});
