import { describe, expect, test } from 'vitest';
import { ALL_RECORDING_NAMES, loadObservation, overrideApp } from '#test/rule-recordings.js';
import { formatFieldPath } from '#lib/json/path.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { loadRecording } from '#test/replay/recordings.ts';
import { predictRules } from './predict-rules.ts';

// Recording names and rule list indexes. The simulation reports each of these as not exact.
const KNOWN_MISPREDICTIONS = ['secrets-really-changed 7'];
// The rule list indexes, by recording, for which the simulation reports a caveat.
const KNOWN_INEXACT_RULE_LISTS = {
  'custom-resource-respelled': [12],
  'helm-random-secret': [3],
  'httproute-defaults-ssa': [3],
  'httproute-defaults-ssd': [2],
  'rule-jq-syntax-error': [0],
  'rule-manager-with-unknown-field': [0, 2, 3, 4, 7],
  'secrets-really-changed': [3, 7],
  'statefulset-claim-defaults-ssa': [3],
  'system-rule-core-manager': [0, 3, 4, 5, 7],
  'three-causes-at-once-ssd': [8],
  'v2-three-causes-at-once': [8],
  'v2-three-causes-at-once-ssd': [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
  'webhook-injects-sidecar-ssa': [1],
  'webhook-rewrites-image-ssa': [1],
};
const DEPLOYMENT = { group: 'apps', kind: 'Deployment' };
const predictWithRule = async (name, lists) =>
  predictRules(await loadObservation(name), { ignoreDifferences: [{ ...DEPLOYMENT, ...lists }] }, getNodeJq());
const getTitles = (fields) => fields.map(({ title }) => title);

test('predicts the status that Argo CD reported for each recorded rule list', async () => {
  const results = [];
  for (const name of ALL_RECORDING_NAMES) {
    const observation = await loadObservation(name);
    for (const [index, trial] of (loadRecording(name).trials ?? []).entries()) {
      const { sync, exact, resources } = await predictRules(
        observation,
        { ignoreDifferences: trial.rules },
        getNodeJq(),
      );
      const actual = [
        sync,
        ...resources
          .filter((resource) => resource.sync === 'OutOfSync')
          .map(getResourceKey)
          .sort(),
      ];
      results.push({
        name,
        index,
        exact,
        isCorrect: `${actual}` === `${[trial.sync, ...Object.keys(trial.outOfSync).sort()]}`,
      });
    }
  }
  expect(results.length).toBeGreaterThan(500);
  expect(results.filter(({ exact, isCorrect }) => exact && !isCorrect)).toEqual([]);
  expect(results.filter(({ isCorrect }) => !isCorrect).map(({ name, index }) => `${name} ${index}`)).toEqual(
    KNOWN_MISPREDICTIONS,
  );
  expect(results.filter(({ exact }) => !exact).map(({ name, index }) => [name, index])).toEqual(
    Object.entries(KNOWN_INEXACT_RULE_LISTS).flatMap(([name, indexes]) => indexes.map((index) => [name, index])),
  );
});

describe.each(['three-causes-at-once', 'three-causes-at-once-ssa', 'three-causes-at-once-ssd'])('%s', (name) => {
  test('lists the cleared, remaining and overwritten fields', async () => {
    const outcome = await predictWithRule(name, { jsonPointers: ['/spec/replicas'] });
    expect(outcome).toMatchObject({ sync: 'OutOfSync', exact: true, hides: [], alsoIgnores: [] });
    expect(getTitles(outcome.clears)).toEqual(['spec.replicas']);
    expect(getTitles(outcome.overwrites)).toEqual(['spec.replicas']);
    expect(outcome.remains.map(({ verdict }) => verdict).sort()).toEqual(['drift', 'pending']);
  });

  test('lists the real changes that a broad rule hides', async () => {
    const outcome = await predictWithRule(name, { jsonPointers: ['/spec'] });
    expect(outcome.sync).toBe('Synced');
    expect(outcome.hides.map(({ verdict }) => verdict).sort()).toEqual(['drift', 'pending']);
    expect(getTitles(outcome.alsoIgnores)).toEqual(['spec']);
  });

  test('lists the fields that a rule removes from each side', async () => {
    const { removes } = await predictWithRule(name, {
      jqPathExpressions: ['.spec.template.spec.containers[].env[].value | select(. == "debug")'],
    });
    expect(removes.map(({ field, live, desired }) => [formatFieldPath(field), live, desired])).toEqual([
      ['spec.template.spec.containers[name=checkout].env[name=LOG_LEVEL].value', true, false],
    ]);
  });
});

test('reports a change that a current rule hides, and shows it after the rule is removed', async () => {
  const observation = await loadObservation('rule-hides-new-image');
  expect((await predictRules(observation, {}, getNodeJq())).hides).toMatchObject([{ verdict: 'pending' }]);
  expect(await predictRules(observation, { ignoreDifferences: [] }, getNodeJq())).toMatchObject({
    sync: 'OutOfSync',
    hides: [],
    remains: [{ verdict: 'pending' }],
  });
});

test('an expression that does not compile makes the app Unknown, even in a rule that matches nothing', async () => {
  const outcome = await predictWithRule('autoscaled-replicas', {
    kind: 'Job',
    jqPathExpressions: ['.spec', '.spec | nope'],
  });
  expect(outcome).toMatchObject({
    sync: 'Unknown',
    exact: true,
    errors: [{ index: 0, item: 1, type: 'invalid', offset: 8 }],
  });
});

test('a bare select deletes the whole object, which Argo CD cannot compare', async () => {
  expect(
    (await predictWithRule('autoscaled-replicas', { jqPathExpressions: ['select(.metadata.name == "checkout")'] }))
      .sync,
  ).toBe('Unknown');
});

test('a function that only jq has is invalid, as it is in Argo CD', async () => {
  const outcome = await predictWithRule('autoscaled-replicas', { jqPathExpressions: ['.spec | .[keys_unsorted[0]]'] });
  expect(outcome.sync).toBe('Unknown');
  expect(outcome.errors[0].message).toContain('gojq');
});

test.each([
  '.spec.replicas | select(tostring | test("3(?=$)"))',
  '.spec | getpath(["replicas"])',
  '.spec.replicas) | del(.status',
])('is not exact for %s, which gojq may evaluate differently', async (expression) => {
  const { exact, caveats } = await predictWithRule('autoscaled-replicas', { jqPathExpressions: [expression] });
  expect(exact).toBe(false);
  expect(caveats.join()).toContain('gojq');
});

test("is not exact if the simulated diff with the current rules differs from Argo CD's diff", async () => {
  const observation = await loadObservation('autoscaled-replicas');
  const resources = observation.resources.map((resource) =>
    resource.ref.kind === 'Deployment'
      ? { ...resource, predictedLive: { ...resource.predictedLive, unexpectedField: true } }
      : resource,
  );
  const outcome = await predictRules(
    { ...observation, resources },
    { ignoreDifferences: [{ ...DEPLOYMENT, jsonPointers: ['/spec/replicas'] }] },
    getNodeJq(),
  );
  expect(outcome).toMatchObject({ sync: 'OutOfSync', exact: false });
});

test('is not exact if the sync options change the diff strategy', async () => {
  const outcome = await predictRules(
    await loadObservation('autoscaled-replicas'),
    { syncOptions: ['ServerSideApply=true'] },
    getNodeJq(),
  );
  expect(outcome.exact).toBe(false);
});

test('reports the list that RespectIgnoreDifferences would freeze', async () => {
  const observation = overrideApp(await loadObservation('rule-freezes-list'), { syncOptions: [] });
  expect((await predictRules(observation, {}, getNodeJq())).freezes).toEqual([]);
  const { freezes } = await predictRules(observation, { syncOptions: ['RespectIgnoreDifferences=true'] }, getNodeJq());
  expect(getTitles(freezes)).toEqual(['spec.rules']);
});
