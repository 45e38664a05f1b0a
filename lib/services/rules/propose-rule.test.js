import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  simulateCommit,
  ALL_RECORDING_NAMES,
  loadObservation,
  overrideApp,
  replaceResources,
} from '#test/rule-recordings.js';
import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { predictRules } from '#lib/rules/simulate/predict-rules.ts';
import { proposeRule } from './propose-rule.ts';
import { buildAppReport } from '#lib/report/build-report.ts';
import { simulateImpact } from './simulate-impact.ts';

const RESPECT = 'RespectIgnoreDifferences=true';
const proposeForNoise = async (app, request) =>
  proposeRule(typeof app === 'string' ? await loadObservation(app) : app, { fields: 'noise', ...request }, getNodeJq());

test('ignores autoscaled replicas by pointer, and keeps a sync from resetting them', async () => {
  const proposal = await proposeForNoise('autoscaled-replicas');
  expect(proposal.ignoreDifferences).toEqual([
    {
      group: 'apps',
      kind: 'Deployment',
      name: 'checkout',
      namespace: 'autoscaled-replicas',
      jsonPointers: ['/spec/replicas'],
    },
  ]);
  expect(proposal.syncOptions).toContain(RESPECT);
  expect(proposal.outcome).toMatchObject({ sync: 'Synced', exact: true, overwrites: [] });
});

test('rules for noise hide nothing else in any recording, and clear all noise that is not rejected', async () => {
  let syncedCount = 0;
  for (const name of ALL_RECORDING_NAMES) {
    const { outcome, rejectedFields } = await proposeForNoise(name);
    expect(
      outcome.clears.filter(({ verdict }) => verdict !== 'noise'),
      name,
    ).toEqual([]);
    expect(
      outcome.remains.filter(({ verdict }) => verdict === 'noise'),
      name,
    ).toHaveLength(rejectedFields.length);
    if (outcome.clears.length > 0 && outcome.sync === 'Synced') syncedCount += 1;
  }
  expect(syncedCount).toBeGreaterThan(30);
});

test.each([
  ['httproute-defaults', '"port":80', '"port":80,"weight":5'],
  ['crd-empty-values', '"shortNames":[]', '"shortNames":["q"]'],
  ['certificate-duration-respelled', '2160h', '720h'],
  ['custom-resource-respelled', '12000m', '24000m'],
  ['custom-resource-respelled', 'eu-west-1c', 'eu-west-1d'],
  ['aks-namespace-selector', 'skip-guard', 'skip-all'],
  ['openshift-pull-secret', 'registry-login', 'registry-login-2'],
  ['webhook-rewrites-image', 'catalog:1.4.2', 'catalog:1.5.0'],
  ['webhook-raises-resources', '"100m"', '"2"'],
  ['webhook-injects-sidecar', 'cart:1.4.2', 'cart:1.5.0'],
  ['restarted-empty-annotations', '"annotations":{}', '"annotations":{"team":"shop"}'],
])('makes %s Synced and shows the next commit (%s)', async (name, from, to) => {
  const observation = await loadObservation(name);
  const { ignoreDifferences, outcome } = await proposeForNoise(observation);
  expect(outcome.sync).toBe('Synced');
  expect((await predictRules(simulateCommit(observation, from, to), { ignoreDifferences }, getNodeJq())).sync).toBe(
    'OutOfSync',
  );
});

test('omits RespectIgnoreDifferences with a warning if it would block Git changes', async () => {
  const { syncOptions, warnings, outcome } = await proposeForNoise('canary-in-progress');
  expect(syncOptions).not.toContain(RESPECT);
  expect(warnings.join()).toContain('is omitted');
  expect(outcome.overwrites.length).toBeGreaterThan(0);
});

test('adds no sync option for a default, which a sync does not change', async () => {
  expect((await proposeForNoise('httproute-defaults')).syncOptions).not.toContain(RESPECT);
});

test('warns when every value of a security-sensitive field is ignored', async () => {
  expect((await proposeForNoise('aggregated-clusterrole')).warnings.join()).toContain('security-sensitive');
});

test('merges into the existing rule for the same resource and preserves the order', async () => {
  const existing = {
    group: 'apps',
    kind: 'Deployment',
    name: 'checkout',
    namespace: 'autoscaled-replicas',
    jsonPointers: ['/spec/paused'],
  };
  const other = { kind: 'Service', jsonPointers: ['/spec/clusterIP'] };
  const { ignoreDifferences } = await proposeForNoise(
    overrideApp(await loadObservation('autoscaled-replicas'), { ignoreDifferences: [existing, other] }),
  );
  expect(ignoreDifferences).toEqual([{ ...existing, jsonPointers: ['/spec/paused', '/spec/replicas'] }, other]);
});

test.each([
  [{ scope: 'kind' }, { jsonPointers: ['/spec/replicas'] }],
  [{ scope: 'kind', method: 'jq' }, { jqPathExpressions: ['.spec.replicas'] }],
  [{ scope: 'fleet', method: 'manager' }, { managedFieldsManagers: ['kube-controller-manager'] }],
])('applies the options %j', async (request, lists) => {
  const { added, outcome } = await proposeForNoise('autoscaled-replicas', request);
  expect(added).toEqual([{ group: 'apps', kind: 'Deployment', ...lists }]);
  expect(outcome.sync).toBe('Synced');
});

test('the impact of a system rule lists the apps that become Synced and the hidden manual edit', async () => {
  const { added } = await proposeForNoise('autoscaled-replicas', { scope: 'fleet' });
  const fleet = await Promise.all(
    ['autoscaled-replicas', 'scaled-by-hand', 'three-causes-at-once', 'in-sync'].map(loadObservation),
  );
  const simulate = async (coversAllApps) => {
    const scanApps = async (processObservation) => ({
      results: await Promise.all(fleet.map(processObservation)),
      coversAllApps,
    });
    return (await simulateImpact(scanApps, { added, showSecrets: false }, getNodeJq())).impact;
  };
  const impact = await simulate(true);
  expect([impact.exact, (await simulate(false)).exact]).toEqual([true, false]);
  expect(impact.becomeSynced.map(({ name }) => name)).toEqual(['autoscaled-replicas', 'scaled-by-hand']);
  expect(impact).toMatchObject({
    scannedCount: 4,
    becomeOutOfSync: [],
    hides: [{ app: { name: 'scaled-by-hand' }, fields: [{ verdict: 'drift' }] }],
  });
});

test('generates a rule for a real change only on request, and lists the hidden change', async () => {
  const observation = await loadObservation('scaled-by-hand');
  expect((await proposeForNoise(observation)).added).toEqual([]);
  const { outcome } = await proposeRule(observation, { fields: buildAppReport(observation).findings }, getNodeJq());
  expect(outcome).toMatchObject({ sync: 'Synced', hides: [{ title: 'spec.replicas', verdict: 'drift' }] });
});

test('rejects a missing resource and names its root fix', async () => {
  const observation = await loadObservation('hook-on-pod-template');
  const { findings } = buildAppReport(observation);
  const { added, rejectedFields } = await proposeRule(observation, { fields: findings }, getNodeJq());
  expect(added).toEqual([]);
  expect(rejectedFields[0]).toMatchObject({
    reason: expect.stringContaining('missing'),
    instead: findings[0].fixes[0].title,
  });
});

test('rejects a difference that an existing one-sided rule causes', async () => {
  const { added, rejectedFields } = await proposeForNoise('rule-jq-selects-one-side');
  expect(added).toEqual([]);
  expect(rejectedFields[0].reason).toContain('one side only');
});

const arbitraryText = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.string(),
  fc.constantFrom('__proto__', 'constructor', 'a/b~1', '\\(1)', '0', '-', 'if', '"', ''),
);

test.each(['auto', 'jq', 'pointer'])(
  'for any key or value, method %s removes exactly the selected field',
  async (method) => {
    const base = await loadObservation('in-sync');
    const ref = { group: 'example.com', kind: 'Widget', namespace: 'shop', name: 'one' };
    const property = fc.asyncProperty(
      arbitraryText,
      arbitraryText,
      arbitraryText,
      fc.boolean(),
      async (key, name, value, isInList) => {
        const createWidget = (selected, other) => {
          const settings = { [key]: selected, [`${key}x`]: other };
          const spec = isInList
            ? {
                parts: [
                  { name: `${name}x`, settings: { [key]: other } },
                  { name, settings },
                ],
              }
            : { settings };
          return { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'one', namespace: 'shop' }, spec };
        };
        const observation = replaceResources(base, [
          { ref, live: createWidget(value, 'live'), target: createWidget(`${value}!`, 'git') },
        ]);
        const item = isInList ? ['parts', { live: 1, desired: 1, key: { field: 'name', value: name } }] : [];
        const field = ['spec', ...item, 'settings', key];
        const { outcome } = await proposeRule(observation, { fields: [{ resource: ref, field }], method }, getNodeJq());
        expect(outcome.removes).toEqual([{ resource: ref, field, live: true, desired: true }]);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 60 });
  },
);
