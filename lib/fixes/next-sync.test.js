import { expect, test } from 'vitest';
import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import { buildCaseObservation } from '#test/cause-case.js';
import { observeRecording } from '#test/replay/observe.ts';
import { addSyncPrediction } from './next-sync.ts';
import { diagnoseWithFixes } from './root-fixes.ts';

const CONTAINER = ['spec', 'template', 'spec', 'containers', 0];
const REPLICAS = ['spec', 'replicas'];

async function predict(name, cause, descriptor) {
  const observation = await observeRecording(name);
  const finding = getDiagnosis(observation).findings.find((candidate) => candidate.cause === cause);
  return addSyncPrediction(observation, finding, descriptor, { title: 'Fix', steps: [], snippets: [], nextSync: '' });
}

test('a fix that preserves the live value changes nothing', async () => {
  const fix = await predict('autoscaled-replicas', 'autoscaler', {
    edits: [{ segments: REPLICAS }],
    releasedPaths: [REPLICAS],
  });
  expect(fix).toMatchObject({ title: 'Fix', nextSync: 'A sync changes nothing in Deployment checkout.' });
});

test.each([
  ['removes a required field', { edits: [{ segments: [...CONTAINER, 'image'] }] }],
  ['scales the workload to remove noise', { edits: [{ segments: REPLICAS, value: 0 }] }],
  ['resets replicas by removing them from Git alone', { edits: [{ segments: REPLICAS }] }],
  ['changes an immutable field', { edits: [{ segments: ['spec', 'selector', 'matchLabels', 'tier'], value: 'web' }] }],
])('a fix that %s is rejected', async (_, descriptor) => {
  expect(await predict('autoscaled-replicas', 'autoscaler', descriptor)).toBeUndefined();
});

test('a fix that makes the manifest invalid is rejected even if the sync already fails', () => {
  const buildPod = (readinessProbe) => ({ spec: { containers: [{ name: 'web', image: 'web:1', readinessProbe }] } });
  const observation = buildCaseObservation({
    kind: 'Pod',
    deployed: buildPod(),
    target: buildPod({ httpGet: { port: 80 } }),
    live: buildPod({ tcpSocket: { port: 80 } }),
    managers: { 'kubectl-edit': ['/spec/containers/0/readinessProbe'] },
  });
  const { fixes } = diagnoseWithFixes(observation).find(({ verdict }) => verdict === 'drift');
  expect(fixes.map(({ title }) => title)).toEqual(['Revert the edit']);
});

test('a fix that restarts a workload says so in its title', async () => {
  const fix = await predict('scaled-by-hand', 'manual-edit', {
    edits: [{ segments: [...CONTAINER, 'args'], value: ['-v'] }],
  });
  expect(fix.title).toBe('Fix (the next sync restarts Deployment checkout)');
});

test('a sync command has --prune where needed, and names what else it does', async () => {
  const observation = await observeRecording('resources-deleted-added-removed');
  const finding = getDiagnosis(observation).findings.find(({ resource }) => resource.name === 'legacy-flags');
  const { snippets } = addSyncPrediction(observation, finding, { requiresSync: true }, { steps: [], snippets: [] });
  expect(snippets).toMatchObject([
    {
      caption: expect.stringContaining('also reverts live edits in Service checkout'),
      text: expect.stringContaining('--prune'),
    },
  ]);
});

const buildSelectorCase = (name, app = 'renamed') => ({
  kind: 'Deployment',
  name,
  deployed: buildDeployment(name),
  target: buildDeployment(app),
});

function buildDeployment(app, podSpec) {
  const spec = { containers: [{ name: 'web', image: 'web:1' }], ...podSpec };
  return { spec: { selector: { matchLabels: { app } }, template: { metadata: { labels: { app } }, spec } } };
}

const LIVE_EDIT = {
  name: 'flags',
  target: { data: { level: 'info' } },
  live: { data: { level: 'debug' } },
  managers: { 'kubectl-edit': ['/data/level'] },
};

function getFirstFix(testCase, cause) {
  const { fixes } = diagnoseWithFixes(buildCaseObservation(testCase)).find((finding) => finding.cause === cause);
  return { ...fixes[0], commands: fixes[0].snippets.map(({ text }) => text).join('\n') };
}

test.each([
  ['revert a live edit', LIVE_EDIT],
  ['fail', buildSelectorCase('api')],
])('a fix that deletes an object syncs only that object if the other resources would %s', (_, otherResource) => {
  const fix = getFirstFix({ ...buildSelectorCase('web'), otherResources: [otherResource] }, 'immutable-field');
  expect(fix.title).toBe('Delete the object, then sync');
  expect(fix.commands).toMatch(/kubectl delete deployment.apps\/(\w+) [^]*--resource apps:Deployment:shop\/\1 /);
});

test('a fix syncs the whole app, and names the risk in its title, if the pods need another changed resource', () => {
  const target = buildDeployment('renamed', { serviceAccountName: 'web' });
  const otherResources = [LIVE_EDIT, { kind: 'ServiceAccount', deployed: null }];
  const fix = getFirstFix({ ...buildSelectorCase('web'), target, otherResources }, 'immutable-field');
  expect(fix.title).toBe('Delete the object, then sync (the next sync reverts live edits in ConfigMap flags)');
  expect(fix.commands).not.toContain('--resource');
});

test('a fix has no command that deletes an object while no sync can create it again', () => {
  const fix = getFirstFix({ ...buildSelectorCase('web'), runningOperation: 'waiting' }, 'immutable-field');
  expect(fix).toMatchObject({ title: expect.stringContaining('not yet'), commands: '' });
});

test('a fix that terminates the running operation is planned without it', () => {
  const fix = getFirstFix(
    {
      kind: 'PersistentVolumeClaim',
      target: {
        metadata: { annotations: { 'argocd.argoproj.io/sync-wave': '-1' } },
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
      },
      runningOperation: 'waiting for healthy state of /PersistentVolumeClaim/web',
      otherResources: [
        {
          kind: 'Deployment',
          deployed: null,
          target: buildDeployment('web', { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'web' } }] }),
        },
      ],
    },
    'stuck-sync',
  );
  expect(fix.nextSync).toMatch(/^A sync updates .* It also creates Deployment web/);
});

test('a fix that removes a sync option names what the sync then overwrites in other resources', () => {
  const observation = buildCaseObservation({
    deployed: { data: { a: '1' } },
    target: { data: { a: '2' } },
    otherResources: [{ ...LIVE_EDIT, kind: 'Secret' }],
    app: {
      syncOptions: ['RespectIgnoreDifferences=true'],
      ignoreDifferences: [{ kind: 'Secret', jsonPointers: ['/data/level'] }],
    },
  });
  const finding = getDiagnosis(observation).findings.find(({ cause }) => cause === 'git-change');
  const getTitle = (descriptor) =>
    addSyncPrediction(observation, finding, descriptor, { title: 'Fix', steps: [], snippets: [] }).title;
  expect(getTitle({ requiresSync: true })).toBe('Fix');
  expect(getTitle({ requiresSync: true, appSyncOptions: [] })).toContain('loses data in Secret flags');
});
