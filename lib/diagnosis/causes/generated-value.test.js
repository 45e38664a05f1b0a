import { expect, test } from 'vitest';
import { buildCaseObservation } from '#test/cause-case.js';
import { testCause } from '#test/cause-tester.js';
import { diagnoseObservation } from '../diagnose.ts';
import { generatedValue } from './generated-value.ts';

const buildData = (id) => ({ data: { id } });
const GENERATED = {
  source: 'Helm',
  deployed: buildData('vX3kq9TzLm2Rb7Wd'),
  target: buildData('Jd82hQp0sYc5Ne1A'),
  rerendered: buildData('u6GfK4aZr9MxB3to'),
};

const buildChecksum = (digit) => ({ metadata: { annotations: { 'checksum/secret': digit.repeat(64) } } });
const VARYING_CHECKSUM = {
  kind: 'Deployment',
  deployed: buildChecksum('1'),
  target: buildChecksum('2'),
  rerendered: buildChecksum('3'),
};

function buildSecretCase(changes) {
  const data = { user: 'old', password: 'old' };
  return { kind: 'Secret', source: 'Helm', deployed: { data }, target: { data: { ...data, ...changes } } };
}

testCause(generatedValue, {
  matches: {
    'a value after a commit that changes nothing else': { ...GENERATED, hasNewRevision: true },

    'the only differing Secret key, after an unrelated commit': {
      ...buildSecretCase({ password: 'new' }),
      hasNewRevision: true,
      otherResources: [VARYING_CHECKSUM],
      finding: { path: '/data/password' },
    },
    'a Secret key of an unchanged chart': {
      ...buildSecretCase({ password: 'new' }),
      source: 'Chart',
      hasNewRevision: false,
    },
    'a random value of an unchanged chart': { ...GENERATED, source: 'Chart' },
    'a timestamp of an unchanged chart': {
      source: 'Chart',
      hasNewRevision: false,
      deployed: buildData('2026-03-01T09:00:00Z'),
      target: buildData('2026-03-02T11:59:00Z'),
    },
  },
  nonMatches: {
    'a value that is the same in a second render': {
      ...GENERATED,
      rerendered: GENERATED.target,
      hasNewRevision: true,
      causes: ['git-change'],
    },
    'a value that a user edited': {
      ...GENERATED,
      live: buildData('set-by-an-operator'),
      managers: { 'kubectl-edit': ['/data/id'] },
      causes: ['manual-edit'],
    },

    'two differing Secret keys after a commit, of which one may be a real change': {
      ...buildSecretCase({ password: 'new', user: 'new' }),
      hasNewRevision: true,
      otherResources: [VARYING_CHECKSUM],
      causes: ['unexplained'],
    },
    'a changed Secret key beside a new generated key': {
      ...buildSecretCase({ user: 'new', token: 'new' }),
      hasNewRevision: true,
      otherResources: [VARYING_CHECKSUM],
      causes: ['unexplained', 'git-change'],
    },
    'a Secret key after a chart upgrade': {
      ...buildSecretCase({ password: 'new' }),
      source: 'Chart',
      causes: ['unexplained'],
    },
    'a Secret key that a plugin reads from a vault': {
      ...buildSecretCase({ password: 'new' }),
      source: 'Plugin',
      hasNewRevision: false,
      causes: ['unexplained'],
    },
    'a Secret key whose checksum changed and is deterministic': {
      ...buildSecretCase({ password: 'new' }),
      otherResources: [{ ...VARYING_CHECKSUM, rerendered: undefined }],
      causes: ['git-change'],
    },
    'a Secret key of a republished chart, in which no credential changed': {
      ...buildSecretCase({ user: 'new' }),
      source: 'Chart',
      hasNewRevision: false,
      causes: ['unexplained'],
    },
    'a setting of a republished chart': {
      source: 'Chart',
      hasNewRevision: false,
      deployed: buildData('ClusterFirst'),
      target: buildData('IfNotPresent'),
      causes: ['unexplained'],
    },
    'a setting of a remote base that changed twice': {
      source: 'Kustomize',
      deployed: buildData('info'),
      target: buildData('warn'),
      rerendered: buildData('none'),
      causes: ['unexplained'],
    },
  },
});

test('only the credential is generated if another Secret key of an unchanged chart differs too', () => {
  const testCase = { ...buildSecretCase({ password: 'new', user: 'new' }), source: 'Chart', hasNewRevision: false };
  const findings = diagnoseObservation(buildCaseObservation(testCase));
  expect(Object.fromEntries(findings.map(({ path, verdict }) => [path, verdict]))).toEqual({
    '/data/password': 'noise',
    '/data/user': 'unknown',
  });
});
