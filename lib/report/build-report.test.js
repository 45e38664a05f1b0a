import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { LABELED_RECORDINGS } from '#test/labeled-recordings.js';
import { observeRecording } from '#test/replay/observe.ts';
import { loadRecording } from '#test/replay/recordings.ts';
import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import { diagnoseWithFixes } from '#lib/fixes/root-fixes.ts';
import { lowerFirst } from '#lib/utils/format.ts';
import { groupByCause } from './cause-groups.ts';
import { getLiveOnlyFields } from './live-only-fields.ts';
import { buildAppReport } from './build-report.ts';

const loadObservation = (name) => observeRecording(LABELED_RECORDINGS.get(name));
const getFirstFix = (observation) => buildAppReport(observation).findings[0].fixes[0];

function overrideSource(observation, type, source) {
  const sources = [{ ...observation.app.sources[0], ...source }];
  const history = observation.app.history.map((entry) => ({ ...entry, sources }));
  return {
    ...observation,
    app: {
      ...observation.app,
      sources,
      sourceTypes: [type],
      history,
      operation: { ...observation.app.operation, sources },
    },
  };
}

test('every finding has evidence and a fix with a description of the next sync', async () => {
  for (const name of LABELED_RECORDINGS.keys()) {
    for (const { evidence, fixes } of buildAppReport(await loadObservation(name)).findings) {
      expect(evidence, name).toMatch(/^\S.*\.$/s);
      expect(evidence + JSON.stringify(fixes), name).not.toMatch(/undefined|NaN|\[object|syncsift-omitted/);
      expect(fixes[0].nextSync, name).toMatch(/\.$/);
    }
  }
});

test('the headline names the most severe cause and counts the other findings', async () => {
  expect(buildAppReport(await loadObservation('three-causes-at-once')).headline).toBe(
    `${getCauseById('manual-edit').headline} (Deployment checkout); also 1 undeployed change and 1 noise finding.`,
  );
  expect(buildAppReport(await loadObservation('autoscaled-replicas')).headline).toBe(
    `Only noise: ${lowerFirst(getCauseById('autoscaler').headline)}.`,
  );
});

test('a fix has structured edits, and the report omits them', async () => {
  const observation = await loadObservation('autoscaled-replicas');
  const [{ resource, fixes }] = diagnoseWithFixes(observation);
  expect(fixes[0].edits).toEqual({ resource, manifestEdits: [{ segments: ['spec', 'replicas'] }] });
  expect(Object.keys(getFirstFix(observation))).toEqual(['title', 'steps', 'snippets', 'nextSync']);
});

test('the autoscaler fix removes replicas from last-applied before it removes them from Git', async () => {
  const { snippets } = getFirstFix(await loadObservation('autoscaled-replicas'));
  expect(snippets.map(({ language }) => language)).toEqual(['shell', 'diff']);
  expect(snippets[0].text).toContain("jq 'del(.spec.replicas)' | kubectl apply set-last-applied");
  expect(snippets[1].text).toBe('  spec:\n-   replicas: 1\n');
});

test('a Kustomize app gets one patch for all fields of a cause, which tests each list item by name', async () => {
  const { snippets } = getFirstFix(overrideSource(await loadObservation('cabundle-placeholder'), 'Kustomize', {}));
  expect(load(load(load(snippets[0].text).transformers[0]).patch)).toEqual([
    { op: 'test', path: '/webhooks/0/name', value: 'policies.guard.example.com' },
    { op: 'test', path: '/webhooks/1/name', value: 'quotas.guard.example.com' },
    { op: 'remove', path: '/webhooks/1/clientConfig/caBundle' },
    { op: 'remove', path: '/webhooks/0/clientConfig/caBundle' },
  ]);
});

test('a third-party chart is patched through Kustomize', async () => {
  const source = { repoURL: 'https://charts.example.com', chart: 'orders', path: undefined, targetRevision: '1.2.0' };
  const { snippets } = getFirstFix(overrideSource(await loadObservation('hook-on-pod-template'), 'Helm', source));
  const { helmCharts, patches } = load(snippets.at(-1).text);
  expect(helmCharts).toMatchObject([{ name: 'orders', repo: source.repoURL, version: '1.2.0' }]);
  expect(load(patches[0].patch).slice(0, 2)).toEqual([
    { op: 'add', path: '/metadata/annotations', value: {} },
    { op: 'add', path: '/metadata/annotations/argocd.argoproj.io~1hook', value: 'Sync' },
  ]);
});

test('a live-only caBundle is listed with its field manager and is not a finding', async () => {
  const observation = await loadObservation('cabundle-not-in-git');
  expect(buildAppReport(observation).findings).toEqual([]);
  expect(getLiveOnlyFields(observation)[0]).toMatchObject({
    path: '/webhooks/0/clientConfig/caBundle',
    fieldManagers: ['keda'],
    summary: expect.stringContaining('certificate for webhook-ca'),
  });
});

test('cause groups are sorted by urgency, then by app count', async () => {
  const names = [
    'autoscaled-replicas',
    'three-causes-at-once',
    'self-heal-loop',
    'failed-hook',
    'cabundle-placeholder',
  ];
  const groups = groupByCause(
    await Promise.all(names.map(async (name) => buildAppReport(await loadObservation(name)))),
  );
  expect(groups.map(({ cause }) => cause)).toEqual([
    'failed-hook',
    'manual-edit',
    'controller-owned',
    'git-change',
    'autoscaler',
    'injected-ca-bundle',
  ]);
  expect(groups[4].headline).toBe(`${getCauseById('autoscaler').headline} in 2 apps`);
});

test.each([
  ['in-sync', 'Synced, but some evidence could not be read, so a change may be hidden.'],
  ['autoscaled-replicas', expect.stringMatching(/^Some evidence could not be read\. Noise: /)],
])('the headline of %s is no all-clear if the manifests could not be read', async (name, expected) => {
  const recording = { ...loadRecording(name), manifests: { httpStatus: 500, message: 'repository not found' } };
  expect(buildAppReport(await observeRecording(recording)).headline).toEqual(expected);
});
