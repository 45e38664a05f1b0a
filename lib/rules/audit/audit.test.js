import { expect, test } from 'vitest';
import { addRule, ALL_RECORDING_NAMES, loadObservation, overrideApp } from '#test/rule-recordings.js';
import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { loadRecording } from '#test/replay/recordings.ts';
import { auditAppRules, auditSystemRules } from './audit.ts';
import { predictRules } from '../simulate/predict-rules.ts';

const NO_OP_PROBLEMS = ['invalid', 'matches-nothing', 'removes-nothing'];
const DEPLOYMENT = { group: 'apps', kind: 'Deployment' };

async function auditAllRules(observation, coversAllApps = true) {
  const { rules, system } = await auditAppRules(observation, getNodeJq());
  return [...rules, ...(await auditSystemRules(observation.system, system, { coversAllApps }, getNodeJq()))];
}

const auditSingleRule = async (name, rule) =>
  (await auditAllRules(overrideApp(await loadObservation(name), { ignoreDifferences: [rule] })))[0];

test.each(ALL_RECORDING_NAMES.filter((name) => loadRecording(name).ruleLabels?.length > 0))(
  'finds the problems of %s',
  async (name) => {
    const [{ problems }, ...others] = await auditAllRules(await loadObservation(name));
    const labeledProblems = loadRecording(name).ruleLabels.map(({ problem }) => problem);
    expect(others).toEqual([]);
    if (labeledProblems.includes('none')) return expect(problems).toEqual([]);
    expect(problems).toEqual(expect.arrayContaining(labeledProblems));
    expect(
      problems.filter((problem) => NO_OP_PROBLEMS.includes(problem) && !labeledProblems.includes(problem)),
    ).toEqual([]);
  },
);

test.each([
  ['rule-without-group', { group: 'apps' }],
  ['rule-group-core', { group: '' }],
  ['rule-kind-in-wrong-case', { kind: 'Deployment' }],
  ['rule-name-glob', { name: 'checkout' }],
  ['rule-namespace-on-cluster-kind', { kind: 'ValidatingWebhookConfiguration' }],
  ['rule-unescaped-slash', { jsonPointers: ['/metadata/annotations/deployment.kubernetes.io~1revision'] }],
  ['rule-no-leading-slash', { jsonPointers: ['/spec/replicas'] }],
  ['rule-wildcard-in-pointer', { jqPathExpressions: ['.webhooks[]?.clientConfig.caBundle'] }],
  ['rule-jq-fails-on-one-side', { jqPathExpressions: ['.spec.replicas, .spec.template.spec.tolerations[]?'] }],
  ['rule-jq-yields-keys', DEPLOYMENT],
  [
    'rule-jq-selects-one-side',
    { jqPathExpressions: [expect.stringMatching(/weight$/), expect.stringMatching(/weight$/)] },
  ],
  ['rule-manager-owns-nothing', { jsonPointers: ['/spec/replicas'] }],
])('offers a correction for %s that makes the app Synced', async (name, expected) => {
  const observation = await loadObservation(name);
  const [{ corrected }] = await auditAllRules(observation);
  expect(corrected.rule).toMatchObject(expected);
  expect((await predictRules(observation, { ignoreDifferences: [corrected.rule] }, getNodeJq())).sync).toBe('Synced');
});

test('selects an item by key if its index has changed', async () => {
  const { problems, corrected } = await auditSingleRule('webhook-rewrites-image', {
    ...DEPLOYMENT,
    name: 'checkout',
    jsonPointers: ['/spec/template/spec/containers/1/image'],
  });
  expect(problems).toEqual(['removes-nothing']);
  expect(corrected.rule.jqPathExpressions).toEqual([
    '.spec.template.spec.containers[]? | select(.name == "checkout") | .image',
  ]);
});

test('offers no correction that would hide a real change', async () => {
  const { problems, corrected } = await auditSingleRule('scaled-by-hand', {
    kind: 'Deployment',
    jsonPointers: ['/spec/replicas'],
  });
  expect(problems).toEqual(['matches-nothing']);
  expect(corrected).toBeUndefined();
});

test('does not advise RespectIgnoreDifferences for a rule that also hides a real change', async () => {
  const observation = await loadObservation('three-causes-at-once');
  const ruled = await addRule(observation, { ...DEPLOYMENT, jsonPointers: ['/spec'] });
  const [{ problems, details }] = await auditAllRules(ruled);
  expect(problems).toEqual(['hides-change', 'overwritten-on-sync']);
  expect(details[1].advice).toMatch(/^Narrow the rule first/);
});

test('does not report a rule whose field is currently equal on both sides', async () => {
  expect((await auditSingleRule('in-sync', { ...DEPLOYMENT, jsonPointers: ['/spec/replicas'] })).problems).toEqual([]);
});

test("does not report Argo CD's built-in rules", async () => {
  expect(await auditAllRules(await loadObservation('in-sync'))).toEqual([]);
  expect(await auditAllRules(await loadObservation('v2-in-sync'))).toEqual([]);
});

test('reports a system rule as a no-op only if every app was scanned', async () => {
  const [{ problems, notes }] = await auditAllRules(await loadObservation('system-rule-without-group'), false);
  expect(problems).toEqual([]);
  expect(notes).toHaveLength(1);
});
