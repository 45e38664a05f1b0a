import { describe, expect, test } from 'vitest';
import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { buildAppReport } from '#lib/report/build-report.ts';
import { getLineNumber } from '#lib/utils/lines.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import { compareInputs } from '#test/compare-inputs.js';
import { observeRecording } from '#test/replay/observe.ts';
import { loadRecording } from '#test/replay/recordings.ts';
import { generateRule } from './generate-rule.ts';
import { simulateRules } from './simulate-rules.ts';

const DEPLOYMENT_KEY = 'resource.customizations.ignoreDifferences.apps_Deployment';
const observation = await observeRecording('autoscaled-replicas');

async function simulate(text, target = observation) {
  const response = await simulateRules(target, { text, resource: null }, getNodeJq());
  const messages = response.problems.map(({ start, message }) => `${getLineNumber(text, start)}: ${message}`);
  return { ...response, messages };
}

function generateNoiseRule(scope, format = null) {
  const options = { fields: 'noise', scope, method: 'auto', format };
  return generateRule(observation, buildAppReport(observation), options, getNodeJq());
}

describe('generated rules', () => {
  test.for(['resource', 'kind', 'fleet'])('the editor text for scope %s has the same outcome', async (scope) => {
    const { rulesYaml, outcome } = await generateNoiseRule(scope);
    expect(outcome.sync).toBe('Synced');
    expect(await simulate(rulesYaml)).toMatchObject({ outcome, messages: [] });
  });

  test.for(['argocd-cm', 'helm', 'operator'])('the %s snippet is simulated as a system rule', async (format) => {
    const response = await generateNoiseRule('fleet', format);
    expect(response.format).toBe(format);
    expect(await simulate(response.snippet.text)).toMatchObject({
      outcome: { sync: 'Synced' },
      systemRules: [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }],
    });
  });
});

describe('argocd-cm keys', () => {
  test('a key replaces its current value', async () => {
    const override = {
      key: 'apps/Deployment',
      ignoreDifferences: { jsonPointers: ['/spec/replicas'] },
      knownTypeFields: [],
    };
    const system = { ...observation.system, overrides: [...observation.system.overrides, override] };
    const text = `${DEPLOYMENT_KEY}: |\n  jsonPointers: [/spec/revisionHistoryLimit]`;
    expect(await simulate(text, { ...observation, system })).toMatchObject({
      outcome: { sync: 'OutOfSync' },
      systemRules: undefined,
    });
  });

  test.for([
    [`data:\n  ${DEPLOYMENT_KEY}:\n    jsonPointers: [/spec/replicas]`, /^2: .*must be a string/],
    [`data:\n  ${DEPLOYMENT_KEY}_v1: |\n    jsonPointers: [/spec/replicas]`, /^2: .*"apps_Deployment_v1"/],
    [`data:\n  ${DEPLOYMENT_KEY}: |\n    name: web\n    jsonPointers: [/spec/replicas]`, /^2: Argo CD ignores name/],
    [`data:\n  ${DEPLOYMENT_KEY}: |\n    jqPathExpressions: ['.spec | select(']`, /^2: /],
  ])('reports one problem at the key of %j', async ([text, expectedMessage]) => {
    expect((await simulate(text)).messages).toEqual([expect.stringMatching(expectedMessage)]);
  });
});

test('explains a rule that matches no resource, and one that removes no field', async () => {
  const text = [
    '- kind: Deployment',
    '  jsonPointers: [/spec/replicas]',
    '- group: apps',
    '  kind: Deployment',
    '  jsonPointers: [/spec/replica]',
  ].join('\n');
  expect((await simulate(text)).messages).toEqual([
    '1: No resource in this app has kind "Deployment" and the core group.',
    expect.stringMatching(/^4: The field is currently in neither/),
  ]);
});

test('simulates only the literal rules of a template on imported files, and not as exact', async () => {
  const imported = compareInputs(JSON.stringify(loadRecording('autoscaled-replicas').managedResources));
  const rule = { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] };
  const simulateTemplate = async (...ignoreDifferences) =>
    (await simulate(toYaml({ spec: { template: { spec: { ignoreDifferences } } } }), imported.observation)).outcome;
  expect(await simulateTemplate(rule)).toMatchObject({ sync: 'Synced', exact: false });
  expect(await simulateTemplate({ ...rule, name: '{{name}}' })).toMatchObject({ sync: 'OutOfSync', exact: false });
});
