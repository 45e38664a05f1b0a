import { describe, expect, test } from 'vitest';
import { parseDocuments } from '#lib/yaml/parse-documents.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import { compareInputs, readImportFixture } from '#test/compare-inputs.js';
import { summarizeFindings } from '#test/import-cases.js';

const createConfigMap = (name, data, metadata) => ({
  apiVersion: 'v1',
  data,
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
});
const createLiveConfigMap = (name, data) => createConfigMap(name, data, { namespace: 'shop', uid: 'u' });
const joinDocuments = (...objects) => objects.map(toYaml).join('---\n');

describe('live-only fields', () => {
  test('reports an extra key', () => {
    const { report } = compareInputs(
      createLiveConfigMap('gateway', { timeout: '30', bypassAuth: 'true' }),
      createConfigMap('gateway', { timeout: '30' }),
    );
    expect(summarizeFindings(report)).toEqual(['unknown unexplained /data/bypassAuth']);
    expect(report.evidenceWarnings.join()).toContain('--show-managed-fields');
  });

  test('reports an extra variable and a security setting, but no server default', () => {
    const live = parseDocuments(readImportFixture('pasted/live.yaml'))[0].value;
    const desired = readImportFixture('desired.yaml');
    const baseline = summarizeFindings(compareInputs(live, desired).report);
    live.spec.template.spec.containers[0].env.push({ name: 'DEBUG', value: '1' });
    live.spec.template.spec.securityContext = { runAsUser: 0 };
    const added = summarizeFindings(compareInputs(live, desired).report).filter((line) => !baseline.includes(line));
    expect(added).toEqual([
      expect.stringMatching(/^unknown unexplained \/spec\/template\/spec\/containers\/0\/env\/\d$/),
      'unknown unexplained /spec/template/spec/securityContext',
    ]);
  });

  test('ignores annotations that a platform writes', () => {
    const live = createConfigMap('a', {}, { uid: 'u', annotations: { 'objectset.rio.cattle.io/id': 'x' } });
    expect(compareInputs(live, createConfigMap('a', {})).report.findings).toEqual([]);
  });
});

describe('repeated resources', () => {
  const live = createLiveConfigMap('gateway', { timeout: '30' });

  test.each([{}, { namespace: 'shop' }])('reports a second declaration with the metadata %j', (metadata) => {
    const copies = [createConfigMap('gateway', { timeout: '5' }, metadata), createConfigMap('gateway', live.data)];
    const { findings } = compareInputs(live, joinDocuments(...copies)).report;
    expect(findings.filter(({ cause }) => cause === 'repeated-resource')).toMatchObject([
      {
        verdict: 'defect',
        resource: { name: 'gateway', namespace: 'shop' },
        evidence: expect.stringContaining('2 times with different'),
      },
    ]);
  });

  test('rejects two different live versions', () => {
    const liveText = joinDocuments(createLiveConfigMap('gateway', { timeout: '5' }), live);
    expect(() => compareInputs(liveText, createConfigMap('gateway', live.data))).toThrow('gateway 2 times');
  });
});

test('reports a live object that is being deleted', () => {
  const desired = createConfigMap('web', { a: '1' });
  const metadata = { ...desired.metadata, uid: '1', deletionTimestamp: '2026-03-02T12:00:00Z' };
  const { findings } = compareInputs({ ...desired, metadata }, desired).report;
  expect(findings).toMatchObject([{ cause: 'manual-delete', label: 'terminating' }]);
});

test('compares the last declaration if only one of two has a namespace', () => {
  const buildSide = (metadata, a) => ({ ...createConfigMap('web', { a }), metadata: { name: 'web', ...metadata } });
  const desired = joinDocuments(buildSide({ namespace: 'shop' }, '1'), buildSide({}, '2'));
  const { findings } = compareInputs(buildSide({ namespace: 'shop', uid: '1' }, '1'), desired).report;
  expect(findings).toMatchObject([{ cause: 'repeated-resource' }, { path: '/data/a' }]);
});

describe('two renders', () => {
  const [kept, removed] = [createConfigMap('kept', { a: '1', b: '2' }), createConfigMap('removed', {})];
  const renderChart = (...objects) =>
    objects.map((object) => `---\n# Source: shop/templates/all.yaml\n${toYaml(object)}`).join('');

  test('Helm output names a removed resource and a removed field', () => {
    const { report } = compareInputs(renderChart(kept, removed), renderChart(createConfigMap('kept', { a: '3' })));
    expect(report.headline).toBe(
      'The second render removes ConfigMap removed and data.b from ConfigMap kept, and makes 1 other change.',
    );
    expect(report.plans).toBeUndefined();
  });

  test('Helm output reports an added resource as pending', () => {
    const { findings } = compareInputs(renderChart(kept), renderChart(kept, removed)).report;
    expect(findings.map(({ verdict }) => verdict)).toEqual(['pending']);
  });

  const createObject = (apiVersion, kind, spec, annotations) => ({
    apiVersion,
    kind,
    metadata: { name: 'web', annotations },
    spec,
  });
  const createDeployment = (app) => createObject('apps/v1', 'Deployment', { selector: { matchLabels: { app } } });
  const createClaim = (storage) =>
    createObject('v1', 'PersistentVolumeClaim', { resources: { requests: { storage } } });
  const createJob = (completions, annotations) => createObject('batch/v1', 'Job', { completions }, annotations);
  const HOOK = { 'helm.sh/hook': 'pre-upgrade' };

  test.each([
    ['a changed selector', createDeployment('web'), createDeployment('shop'), 'immutable-field'],
    ['a smaller claim', createClaim('5Gi'), createClaim('1Gi'), 'immutable-field'],
    ['a larger claim', createClaim('5Gi'), createClaim('10Gi'), 'git-change'],
    ['a changed Job', createJob(1), createJob(2), 'immutable-field'],
    ['a changed hook', createJob(1, HOOK), createJob(2, HOOK), 'git-change'],
  ])('Helm output classifies %s', (_, before, after, cause) => {
    expect(compareInputs(renderChart(before), renderChart(after)).report.findings).toMatchObject([{ cause }]);
  });

  test('Kustomize output names a removed resource', () => {
    expect(compareInputs(joinDocuments(kept, removed), kept).report.headline).toBe(
      'The overlay removes ConfigMap removed.',
    );
  });

  test('handwritten manifests report a removed resource', () => {
    const unsorted = { metadata: kept.metadata, ...kept };
    const { findings } = compareInputs(joinDocuments(kept, removed), JSON.stringify(unsorted)).report;
    expect(findings.map(({ resource }) => resource.name)).toEqual(['removed']);
  });
});

test('a headline without findings names the resources that were not compared', () => {
  const { report } = compareInputs(
    createLiveConfigMap('a', {}),
    joinDocuments(createConfigMap('a', {}), createConfigMap('b', {})),
  );
  expect(report.headline).toContain('Not compared: ConfigMap b');
});
