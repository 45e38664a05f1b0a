import { expect, test } from 'vitest';
import { compareInputs, readImportFixture } from '#test/compare-inputs.js';
import { LABELED_RECORDINGS } from '#test/labeled-recordings.js';
import { CANARY_SECRET_PATTERN } from '#test/canary-secrets.js';
import { observeRecording } from '#test/replay/observe.ts';
import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { predictRules } from '#lib/rules/simulate/predict-rules.ts';
import { proposeRule } from '#lib/services/rules/propose-rule.ts';
import { buildAppReport } from './build-report.ts';

const recording = LABELED_RECORDINGS.get('embedded-secret-edited');
const observation = await observeRecording(recording);
const report = buildAppReport(observation);

test('the observation contains no Secret value, and its rendered manifests equal its target manifests', () => {
  expect(JSON.stringify(recording)).toMatch(CANARY_SECRET_PATTERN);
  expect(JSON.stringify(observation)).not.toMatch(CANARY_SECRET_PATTERN);
  expect(observation.fetchedEvidence.rendered[0].spec).toEqual(observation.resources[0].target.spec);
});

test('no fix writes a mask into a manifest', () => {
  const { fixes } = report.findings.find(({ verdict }) => verdict === 'drift');
  expect(fixes[0].snippets).toEqual([]);
  expect(fixes[0].steps[0]).toContain('masked');

  const readWithSecret = (name) =>
    readImportFixture(name).replace(/replicas: \d/, `extra: {kind: Secret, data: {a: planted-${name}}}`);
  const finding = compareInputs(readWithSecret('base.yaml'), readWithSecret('patch.yaml')).report.findings[0];
  expect([finding.cause, finding.fixes[0].snippets]).toEqual(['lost-list-items', []]);
});

test('a corrected patch contains no Secret value', () => {
  const patch = '- op: add\n  path: /spec/extra/-\n  value: {kind: Secret, data: {a: planted}}\n';
  const failedBuildReport = compareInputs(readImportFixture('base.yaml'), patch).report;
  expect(failedBuildReport.headline).toBe('The overlay does not build.');
  expect(JSON.stringify(failedBuildReport)).not.toMatch(CANARY_SECRET_PATTERN);
});

test('no rule compares with a mask, and a jq expression that may read a masked value is not exact', async () => {
  const { resource, field } = report.findings.find(({ path }) => path.endsWith('/login'));
  const item = { resource, field: field.slice(0, -2) };
  const { added, rejectedFields } = await proposeRule(observation, { fields: [item] }, getNodeJq());
  expect([added, rejectedFields[0].reason]).toEqual([[], expect.stringContaining('masked')]);

  const expression = '.spec.source.helm.values | select(contains("planted-one"))';
  const ignoreDifferences = [{ group: resource.group, kind: resource.kind, jqPathExpressions: [expression] }];
  const { exact, caveats } = await predictRules(observation, { ignoreDifferences }, getNodeJq());
  expect([exact, caveats.join()]).toEqual([false, expect.stringContaining('masked')]);
});
