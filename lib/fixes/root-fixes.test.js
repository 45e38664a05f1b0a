import { describe, expect, test } from 'vitest';
import { buildCaseObservation, buildManifest } from '#test/cause-case.js';
import { buildKustomization } from '#test/kustomize.js';
import { diagnoseWithFixes } from './root-fixes.ts';

const getFixes = (testCase) => diagnoseWithFixes(buildCaseObservation(testCase)).flatMap(({ fixes }) => fixes);
const getKustomization = ({ snippets }) => snippets.find(({ text }) => text.startsWith('transformers:')).text;

const createDeployment = ({ replicas = 2, labels, ...container } = {}) => ({
  metadata: { labels },
  spec: { replicas, template: { spec: { containers: [{ name: 'web', image: 'web:1', ...container }] } } },
});
const createAutoscaledCase = (name, labels) => ({
  kind: 'Deployment',
  name,
  target: createDeployment({ labels }),
  live: createDeployment({ replicas: 5, labels }),
  managers: { 'kube-controller-manager (scale)': ['/spec/replicas'] },
});

describe('a Kustomize snippet', () => {
  const buildBase = (name) => buildManifest({ kind: 'Deployment', name }, createDeployment());

  test('applies under namePrefix and replicas, and only in the namespace of the resource', () => {
    const [fix] = getFixes({ ...createAutoscaledCase('prod-web'), source: 'Kustomize' });
    const otherNamespace = { ...buildBase('web'), metadata: { name: 'web', namespace: 'other' } };
    const kustomization = { namePrefix: 'prod-', replicas: [{ name: 'web', count: 3 }] };
    const output = buildKustomization([buildBase('web'), otherNamespace], kustomization, getKustomization(fix));
    expect(Object.fromEntries(output.map(({ metadata, spec }) => [metadata.namespace, spec.replicas]))).toEqual({
      shop: undefined,
      other: 3,
    });
  });

  test('is not overridden by images, and matches a manifest without a namespace', () => {
    const observation = buildCaseObservation({
      kind: 'Deployment',
      source: 'Kustomize',
      target: createDeployment(),
      live: createDeployment({ image: 'web:2' }),
      managers: { 'kubectl-set': ['/spec/template/spec/containers/0/image'] },
    });
    const manifest = { ...buildBase('web'), metadata: { name: 'web' } };
    observation.fetchedEvidence.rendered = [manifest];
    const fix = diagnoseWithFixes(observation)[0].fixes.find(({ edits }) => edits);
    const [output] = buildKustomization([manifest], { images: [{ name: 'web', newTag: '1' }] }, getKustomization(fix));
    expect(output.spec.template.spec.containers[0].image).toBe('web:2');
  });

  test('is the same for all noise in one file, and has the commands of every merged fix', () => {
    const [first, second] = getFixes({
      ...createAutoscaledCase('web'),
      source: 'Kustomize',
      otherResources: [createAutoscaledCase('api')],
    }).filter(({ edits }) => edits);
    expect(getKustomization(first)).toBe(getKustomization(second));
    const output = buildKustomization([buildBase('web'), buildBase('api')], {}, getKustomization(first));
    expect(output.map(({ spec }) => 'replicas' in spec)).toEqual([false, false]);
    const commands = first.snippets.filter(({ language }) => language === 'shell').map(({ text }) => text);
    expect(commands).toEqual([expect.stringContaining('/api'), expect.stringContaining('/web')]);
  });
});

describe('in a multi-source app', () => {
  const createSource = (properties) => ({ repoURL: 'https://charts.example.com', settings: {}, ...properties });
  const getCaptions = (labels) => {
    const observation = buildCaseObservation(createAutoscaledCase('web', labels));
    const sources = [
      createSource({ chart: 'redis', settings: { helm: { releaseName: 'cache' } } }),
      createSource({ chart: 'shop-v2', settings: { helm: { releaseName: 'store' } } }),
      createSource({ path: 'extras' }),
    ];
    Object.assign(observation.app, { sources, sourceTypes: ['Helm', 'Helm', 'Directory'] });
    const [{ snippets }] = diagnoseWithFixes(observation)[0].fixes;
    return snippets.filter(({ language }) => language === 'diff').map(({ caption }) => caption.split(' ').at(-1));
  };

  test.each([
    [{ 'helm.sh/chart': 'shop-v2-1.4.0' }, ['shop-v2']],
    [{ 'helm.sh/chart': 'subchart-1.0.0', 'app.kubernetes.io/instance': 'cache' }, ['redis']],
    [{ 'app.kubernetes.io/managed-by': 'Helm' }, ['redis', 'shop-v2']],
    [{ app: 'web' }, ['redis', 'shop-v2', 'extras']],
  ])('the labels %j select the sources %j', (labels, expected) => {
    expect(getCaptions(labels)).toEqual(expected);
  });
});

test('the fix for a hydrated app names the dry source', () => {
  const drySource = { repoURL: 'https://git.example.com/dry', path: 'overlays/prod', settings: { kustomize: {} } };
  const [fix] = getFixes({ ...createAutoscaledCase('web'), app: { drySource } });
  expect(fix.steps).toContainEqual(expect.stringContaining('overlays/prod in https://git.example.com/dry'));
  expect(fix.snippets.at(-1).caption).toBe('kustomization.yaml in overlays/prod');
});

test.each([
  ['Directory', true],
  ['Helm', false],
])('the fix for an OCI source of type %s requires a new artifact: %s', (type, expected) => {
  const observation = buildCaseObservation(createAutoscaledCase('web'));
  const source = { repoURL: 'oci://registry.example.com/web', path: '.', settings: {} };
  Object.assign(observation.app, { sources: [source], sourceTypes: [type] });
  const [{ steps }] = diagnoseWithFixes(observation)[0].fixes;
  expect(steps.join().includes('push a new artifact')).toBe(expected);
});

describe('a fix that adopts a live edit', () => {
  const getEnvFixes = (targetEnv, liveEnv, pointer) =>
    getFixes({
      kind: 'Deployment',
      target: createDeployment({ env: targetEnv }),
      live: createDeployment({ env: liveEnv }),
      managers: { 'kubectl-edit': [`/spec/template/spec/containers/0/env/${pointer}`] },
    });
  const MODE = { name: 'MODE', value: 'fast' };

  test.each([
    ['a new variable', [MODE], [MODE, { name: 'DB_PASSWORD', value: 'planted-one' }], '1'],
    ['a changed URL', [{ name: 'DB', value: 'none' }], [{ name: 'DB', value: 'pg://app:planted-one@db/x' }], '0/value'],
  ])('does not commit the credential in %s', (_, targetEnv, liveEnv, pointer) => {
    const fixes = getEnvFixes(targetEnv, liveEnv, pointer);
    const moveFix = fixes.find(({ title }) => title === 'Move the value to a Secret, which restarts the pods');
    // Without this edit, an apply adds `valueFrom` beside the live `value` and fails.
    expect(moveFix.snippets[0].text).toContain('kubectl edit deployment.apps/web');
    expect(JSON.stringify(fixes)).not.toContain('planted-one');
  });

  test('commits any other value', () => {
    const fixes = getEnvFixes([MODE], [{ ...MODE, value: 'slow' }], '0/value');
    expect(fixes.flatMap(({ edits }) => edits?.manifestEdits ?? [])).toMatchObject([{ value: 'slow' }]);
  });

  test("does not commit Argo CD's mask of an annotation", () => {
    const fixes = getFixes({
      kind: 'Secret',
      target: { metadata: { annotations: { note: '++++++++' } } },
      live: { metadata: { annotations: { note: '++++++++++++' } } },
      managers: { 'kubectl-annotate': ['/metadata/annotations/note'] },
    });
    expect(fixes.length).toBeGreaterThan(0);
    expect(JSON.stringify(fixes)).not.toContain('++++++++');
  });
});

test('the title of a prune names the other resources that it deletes', () => {
  const removed = { target: null, deployed: {} };
  const [fix] = getFixes({ ...removed, otherResources: [{ ...removed, kind: 'ServiceAccount', name: 'admin' }] });
  expect(fix.title).toMatch(/pruning \(the next sync deletes ServiceAccount admin\)$/);
});

test('a fix that narrows a rule does not predict a sync that preserves the field', () => {
  const [fix] = getFixes({
    deployed: { data: { region: 'eu' } },
    target: { data: { region: 'us' } },
    app: {
      syncOptions: ['RespectIgnoreDifferences=true'],
      ignoreDifferences: [{ kind: 'ConfigMap', jsonPointers: ['/data/region'] }],
    },
  });
  expect(fix).toMatchObject({
    title: 'Narrow the ignore rule, then sync',
    nextSync: expect.stringMatching(/^Not predicted/),
  });
});

test('a fix that would leave the manifest invalid is not offered, even if the live object completes it', () => {
  const fixes = getFixes({
    kind: 'Pod',
    target: {
      spec: {
        containers: [{ name: 'web', image: 'web:1', livenessProbe: { exec: { command: ['true'] }, periodSeconds: 5 } }],
      },
    },
    live: {
      spec: { containers: [{ name: 'web', image: 'web:1', livenessProbe: { grpc: { port: 80 }, periodSeconds: 5 } }] },
    },
    managers: { 'release-tool': ['/spec/containers/0/livenessProbe/grpc'] },
  });
  expect(fixes.map(({ title }) => title.replace(/ \(.*/, ''))).toEqual(['Revert the edit']);
});
