import { describe, expect, test } from 'vitest';
import { buildCaseObservation } from '#test/cause-case.js';
import { buildKustomization } from '#test/kustomize.js';
import { loadObservation } from '#test/rule-recordings.js';
import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { IGNORE_DIFFERENCES_ANNOTATION } from '#lib/diff/ignore/annotation-rules.ts';
import { auditAppRules } from '#lib/rules/audit/audit.ts';
import { formatRule, getAvailableFormats } from '#lib/rules/formats/format-rule.ts';
import { parseDocuments } from '#lib/yaml/parse-documents.ts';
import { proposeRule } from './propose-rule.ts';

const proposeForNoise = (observation, request) =>
  proposeRule(observation, { fields: 'noise', ...request }, getNodeJq());
const overrideVersion = (observation, version) => ({ ...observation, system: { ...observation.system, version } });

test('a rule for an empty clusterIP does not contain the allocated address', async () => {
  const { added, outcome } = await proposeForNoise(await loadObservation('empty-cluster-ip'));
  expect(JSON.stringify(added)).toContain('clusterIP');
  expect(JSON.stringify(added)).not.toContain('10.96.');
  expect(outcome.sync).toBe('Synced');
});

test('no rule tests a credential', async () => {
  const createWidget = (...args) => ({ spec: { args } });
  const observation = buildCaseObservation({
    kind: 'Widget',
    target: createWidget('serve'),
    live: createWidget('serve', '--password=planted-one'),
  });
  const fields = [{ resource: observation.resources[0].ref, field: ['spec', 'args', { live: 1 }] }];
  const { added, rejectedFields } = await proposeRule(observation, { fields }, getNodeJq());
  expect(added).toEqual([]);
  expect(rejectedFields).toMatchObject([{ reason: expect.stringContaining('credential') }]);
});

describe('rules for generated values', () => {
  test('come after the root fix, with the Git changes and restarts that they block', async () => {
    const { warnings } = await proposeForNoise(await loadObservation('helm-random-secret'));
    expect(warnings.slice(0, 3)).toEqual([
      expect.stringMatching(/^Prefer the root fix/),
      expect.stringMatching(/^The rules block Git changes to data\./),
      expect.stringMatching(/^The rules block the restart that checksum\//),
    ]);
  });

  test("name the chart's value, and the list whose items can no longer change", async () => {
    const createWebhooks = (character) => ({
      metadata: { labels: { 'helm.sh/chart': 'aws-load-balancer-controller-1.8.0' } },
      webhooks: [{ name: 'pods', clientConfig: { caBundle: character.repeat(64) } }],
    });
    const observation = buildCaseObservation({
      kind: 'ValidatingWebhookConfiguration',
      source: 'Helm',
      deployed: createWebhooks('a'),
      target: createWebhooks('b'),
      rerendered: createWebhooks('c'),
    });
    expect((await proposeForNoise(observation)).warnings.slice(0, 2)).toEqual([
      expect.stringContaining('enableCertManager'),
      expect.stringContaining('block item changes in webhooks of'),
    ]);
  });
});

test('the kustomize format applies under a name prefix', async () => {
  const observation = await loadObservation('autoscaled-replicas');
  const proposal = await proposeForNoise(observation);
  const { syncOptions } = observation.app;
  const manifest = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'replicas' },
    spec: { project: 'default', ...(observation.app.hasSyncPolicy && { syncPolicy: { syncOptions } }) },
  };
  const { text } = formatRule('kustomize', observation, proposal);
  const [{ spec }] = buildKustomization([manifest], { namePrefix: 'autoscaled-' }, text);
  expect(spec.ignoreDifferences).toEqual(proposal.ignoreDifferences);
  expect(spec.syncPolicy.syncOptions).toEqual(proposal.syncOptions);
});

describe('the ignore-differences annotation', () => {
  test('is generated only from Argo CD 3.6, and is not exact', async () => {
    const recorded = await loadObservation('autoscaled-replicas');
    expect(getAvailableFormats(recorded, 'resource')).not.toContain('annotation');
    const observation = overrideVersion(recorded, 'v3.6.0');
    expect(getAvailableFormats(observation, 'resource')).toContain('annotation');
    const proposal = await proposeForNoise(observation, { usesAnnotations: true });
    expect(proposal).toMatchObject({ ignoreDifferences: [], outcome: { sync: 'Synced', exact: false } });
    const [{ value }] = parseDocuments(formatRule('annotation', observation, proposal).text);
    expect(value).toMatchObject({
      apiVersion: 'apps/v1',
      metadata: { annotations: { [IGNORE_DIFFERENCES_ANNOTATION]: 'jsonPointers:\n  - /spec/replicas\n' } },
    });
  });

  test.each([
    ['v3.6.0', 'jsonPointers: [/data/mode]', 'hides-change', 'data.mode'],
    ['v3.6.0', 'jsonPointers: [/data/absent]', 'removes-nothing', 'neither'],
    ['v3.6.0', '/data/mode', 'removes-nothing', 'silently drops'],
    ['v3.6.0', 'jqPathExpressions: [.data.mode]', 'removes-nothing', 'ignores jqPathExpressions'],
    ['v3.5.1', 'jsonPointers: [/data/mode]', 'removes-nothing', 'requires Argo CD 3.6'],
  ])('on %s, with the value %j, is audited as %s', async (version, value, problem, evidence) => {
    const createConfig = (mode) => ({
      metadata: { annotations: { [IGNORE_DIFFERENCES_ANNOTATION]: value } },
      data: { mode },
    });
    // The case builder applies only app rules, so one stands in for the annotation while the diff is computed.
    const ignoreDifferences = problem === 'hides-change' ? [{ kind: 'ConfigMap', jsonPointers: ['/data/mode'] }] : [];
    const built = buildCaseObservation({
      deployed: createConfig('a'),
      target: createConfig('b'),
      app: { ignoreDifferences },
    });
    const observation = overrideVersion({ ...built, app: { ...built.app, ignoreDifferences: [] } }, version);
    const { rules } = await auditAppRules(observation, getNodeJq());
    expect(rules).toMatchObject([
      { annotatedResource: { name: 'web' }, details: [{ problem, evidence: expect.stringContaining(evidence) }] },
    ]);
  });
});

test('a guard on a defaulted list runs before the guards on fields inside such a list', async () => {
  const createRoute = (...rules) => ({ spec: { rules } });
  const match = (path) => ({ matches: [{ path }] });
  const observation = buildCaseObservation({
    kind: 'HTTPRoute',
    apply: 'server-side',
    target: createRoute({ name: 'api', ...match({ value: '/api' }) }, { name: 'web' }),
    live: createRoute(
      { name: 'api', ...match({ type: 'PathPrefix', value: '/api' }) },
      { name: 'web', ...match({ type: 'PathPrefix', value: '/' }) },
    ),
  });
  const { added, outcome } = await proposeForNoise(observation);
  expect(added[0].jqPathExpressions).toEqual([
    expect.stringContaining('.matches | select(. == [{'),
    expect.stringContaining('.path.type | select('),
  ]);
  expect(outcome.remains).toEqual([]);
});

test('the method manager rejects a field that the manager added', async () => {
  const { added, rejectedFields } = await proposeForNoise(await loadObservation('restarted-empty-annotations'), {
    method: 'manager',
  });
  expect(added).toEqual([]);
  expect(rejectedFields).toMatchObject([{ reason: expect.stringContaining('managedFieldsManagers does not remove') }]);
});
