import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareInputs, readImportFixture } from '#test/compare-inputs.js';
import { IMPORT_CASES, summarizeFindings } from '#test/import-cases.js';
import { loadRecording } from '#test/replay/recordings.ts';
import { formatRule, getAvailableFormats } from '#lib/rules/formats/format-rule.ts';
import { InputError } from '#lib/yaml/input-error.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import { compareFiles } from './compare-files.ts';

const createManifest = (kind, name, rest, metadata) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, ...metadata },
  ...rest,
});
const createLiveObject = (kind, name, rest, metadata) =>
  createManifest(kind, name, rest, { namespace: 'shop', uid: 'u', ...metadata });
const joinDocuments = (...objects) => objects.map(toYaml).join('---\n');

describe.each(IMPORT_CASES)('$files', ({ files, findings }) => {
  const texts = files.map(readImportFixture);
  test('returns the expected findings', () =>
    expect(summarizeFindings(compareInputs(...texts).report)).toEqual(findings));
  test('returns the same findings for text copied from a chat', () => {
    const pasted = texts.map((text) => `\uFEFFThis one:\n\`\`\`\n$ cat file\n${text}\n\`\`\`\n`.replace(/\n/g, '\r\n'));
    expect(summarizeFindings(compareInputs(...pasted).report)).toEqual(findings);
  });
});

describe('manifests', () => {
  test('diagnoses a saved managed-resources response', () => {
    const { report } = compareInputs(JSON.stringify(loadRecording('three-causes-at-once').managedResources));
    expect(report.findings.map(({ cause }) => cause)).toEqual(['manual-edit', 'git-change', 'autoscaler']);
  });

  test('a rule for pasted manifests addresses no Application by name', () => {
    const { observation } = compareInputs(readImportFixture('pasted/live.yaml'), readImportFixture('desired.yaml'));
    expect(observation.app).toBeUndefined();
    expect(getAvailableFormats(observation, 'resource')).toEqual(['application', 'applicationset']);
    const rules = { ignoreDifferences: [{ kind: 'Service', jsonPointers: ['/spec'] }], syncOptions: [] };
    expect(formatRule('application', observation, rules).caption).toMatch(/^In the Application that deploys/);
  });

  test('suggests --show-managed-fields only if managedFields are missing', () => {
    const getWarnings = (name) =>
      compareInputs(readImportFixture(name), readImportFixture('desired.yaml')).report.evidenceWarnings.join();
    expect(getWarnings('pasted/live.yaml')).toContain('--show-managed-fields');
    expect(getWarnings('live-managed-fields.yaml')).not.toContain('--show-managed-fields');
  });

  test('rejects reversed sides unless the pair kind is given', () => {
    const files = ['desired.yaml', 'pasted/live.yaml'].map((name) => ({ name, text: readImportFixture(name) }));
    expect(compareFiles(files).type).toBe('reversed');
    expect(compareFiles(files, 'manifests').type).toBe('diagnosis');
    expect(compareInputs(readImportFixture('patch.yaml'), readImportFixture('base.yaml')).type).toBe('reversed');
  });

  test('reports a resource on only one side as a finding or as not compared', () => {
    const { report, notes } = compareInputs(
      joinDocuments(createLiveObject('ConfigMap', 'kept'), createLiveObject('ConfigMap', 'kube-root-ca.crt')),
      joinDocuments(
        createManifest('ConfigMap', 'kept'),
        createManifest('ConfigMap', 'new'),
        createManifest('Service', 'unfetched'),
      ),
    );
    expect(report.findings.map(({ resource }) => resource.name)).toEqual(['new']);
    expect(report.evidenceWarnings.join()).toContain('Service unfetched');
    expect(notes.join()).toContain('ConfigMap shop/kube-root-ca.crt');
  });

  test('compares a Secret across data and stringData and retains no value', () => {
    const comparison = compareInputs(
      createLiveObject('Secret', 'db', { data: { user: btoa('planted-user'), password: btoa('planted-old') } }),
      createManifest('Secret', 'db', { stringData: { user: 'planted-user', password: 'planted-new' } }),
    );
    expect(comparison.report.findings.map(({ path }) => path)).toEqual(['/data/password']);
    expect(JSON.stringify(comparison)).not.toMatch(/planted|cGxhbnRl/);
  });

  test('integers that round to the same number still differ', () => {
    const createWidget = (id, metadata) =>
      `apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a, ${metadata}}\nspec: {id: ${id}}`;
    const applied = `uid: u, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"id":9007199254740993}}'}`;
    const { findings } = compareInputs(
      createWidget('9007199254740992', applied),
      createWidget('9007199254740993', ''),
    ).report;
    expect(summarizeFindings({ findings })).toEqual(['drift manual-edit /spec/id']);
    expect(findings[0].evidence).toContain('9007199254740993');
  });
});

test.each([
  [[readImportFixture('pasted/argocd-app-diff.txt')], /^file1: .*argocd app manifests/],
  [['NAME   READY\nweb    1/1'], /table.*kubectl get/],
  [['Error from server (NotFound): deployments.apps "web" not found'], /error message/],
  [[readImportFixture('base.yaml'), '# no patch'], /^file2: The file contains no manifest/],
  [['resources:\n- a.yaml'], /kustomize build/],
  [
    [readImportFixture('pasted/live.yaml'), '# values\nreplicas: 2'],
    /^file2, line 2: .*apiVersion, kind and metadata.name must be set/,
  ],
  [[createManifest('Service', '{{ .Release.Name }}')], /Helm template/],
  [[createLiveObject('Service', 'a'), createManifest('Service', 'b')], /No resource is on both sides/],
  [[readImportFixture('plan.txt'), readImportFixture('desired.yaml')], /by itself/],
  [['{"format_version":"1.0","terraform_version":"1.9.0","values":{}}'], /a state, not a plan/],
])('rejects invalid input %#', (sides, message) => expect(() => compareInputs(...sides)).toThrow(message));

test('corrupted input is either diagnosed or rejected with an InputError', () => {
  const cases = IMPORT_CASES.map(({ files }) => files.map(readImportFixture)).filter(
    (texts) => texts[0].length < 20_000,
  );
  const arbitraryInsertion = fc.constantFrom(
    '',
    '\n',
    '"',
    '{',
    '}',
    '[',
    '- ',
    ': ',
    'null',
    '~ ',
    ' -> ',
    '<<-EOT\n',
    '__proto__',
  );
  const property = fc.property(
    fc.constantFrom(...cases),
    fc.nat(),
    fc.nat(),
    fc.nat(300),
    arbitraryInsertion,
    (texts, fileIndex, offset, length, insertion) => {
      const corruptText = (text) =>
        text.slice(0, offset % text.length) + insertion + text.slice((offset % text.length) + length);
      try {
        compareInputs(...texts.map((text, i) => (i === fileIndex % texts.length ? corruptText(text) : text)));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 400 });
});
