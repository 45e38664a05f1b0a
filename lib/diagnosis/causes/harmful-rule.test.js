import { expect, test } from 'vitest';
import { buildCaseObservation } from '#test/cause-case.js';
import { testCause } from '#test/cause-tester.js';
import { diagnoseObservation } from '../diagnose.ts';
import { harmfulRule } from './harmful-rule.ts';

const createApp = (pointersByKind, syncOptions = ['RespectIgnoreDifferences=true']) => ({
  syncOptions,
  ignoreDifferences: Object.entries(pointersByKind).map(([kind, jsonPointers]) => ({ group: '*', kind, jsonPointers })),
});

const [OLD_BUNDLE, NEW_BUNDLE, THIRD_BUNDLE] = ['a', 'b', 'c'].map((character) => character.repeat(64));
const createWebhooks = (...bundles) => ({
  webhooks: bundles.map((caBundle, index) => ({ name: `hook-${index}`, clientConfig: { caBundle } })),
});
const ignoreBundles = (...indexes) => ({
  ValidatingWebhookConfiguration: indexes.map((index) => `/webhooks/${index}/clientConfig/caBundle`),
});
const WEBHOOKS = { kind: 'ValidatingWebhookConfiguration', source: 'Helm' };
const REMOVED_WEBHOOK = {
  ...WEBHOOKS,
  deployed: createWebhooks(OLD_BUNDLE, OLD_BUNDLE),
  target: createWebhooks(OLD_BUNDLE),
};
const REGENERATED_WEBHOOKS = {
  ...WEBHOOKS,
  deployed: createWebhooks(OLD_BUNDLE, OLD_BUNDLE),
  target: createWebhooks(NEW_BUNDLE, NEW_BUNDLE),
  rerendered: createWebhooks(THIRD_BUNDLE, THIRD_BUNDLE),
};

const createDeployment = (checksum, image = 'web:1') => ({
  spec: {
    template: {
      metadata: { annotations: { 'checksum/secret': checksum } },
      spec: { containers: [{ name: 'web', image, envFrom: [{ secretRef: { name: 'login' } }] }] },
    },
  },
});
const PRESERVED_CHECKSUM = {
  kind: 'Deployment',
  source: 'Helm',
  app: createApp({ Deployment: ['/spec/template/metadata/annotations/checksum~1secret'] }),
  deployed: createDeployment(OLD_BUNDLE),
  target: createDeployment(NEW_BUNDLE),
  rerendered: createDeployment(THIRD_BUNDLE),
};
const LOGIN_SECRET = { kind: 'Secret', name: 'login', target: { data: { password: 'bmV3' } } };
const CHANGED_SECRET = { ...LOGIN_SECRET, deployed: { data: { password: 'b2xk' } } };

/** A chart whose inline values changed from `previous` to `current` in a sync after the last write to the Secret. */
function createInlineCase(previous, current, previousSyncAt = '2026-03-02T11:00:00Z') {
  const [previousSources, sources] = [previous, current].map((helm) => [
    { repoURL: 'https://charts.example.com', chart: 'shop', settings: { helm } },
  ]);
  const data = { 'admin-password': 'b2xk', 'session-key': 'b2xk', 'smtp-token': 'b2xk' };
  return {
    kind: 'Secret',
    source: 'Chart',
    hasNewRevision: false,
    deployed: { data },
    target: { data: { ...data, 'admin-password': 'bmV3', 'session-key': 'bmV3' } },
    app: {
      ...createApp({ Secret: ['/data/admin-password', '/data/session-key'], ConfigMap: ['/data/id'] }),
      sources,
      history: [
        { deployedAt: previousSyncAt, revisions: ['1.0.0'], sources: previousSources },
        { deployedAt: '2026-03-02T11:40:00Z', revisions: ['1.0.0'], sources },
      ],
    },
  };
}
const PASSWORD_VALUES = { valuesObject: { auth: { adminPassword: 'dummy' } } };
const createChecksumCase = (rerendered) => ({
  ...PRESERVED_CHECKSUM,
  rerendered,
  hasNewRevision: false,
  app: {
    ...createApp({ Deployment: ['/spec/template/metadata/annotations/checksum~1secret'], Secret: ['/data/password'] }),
    isHistoryTruncated: true,
  },
  otherResources: [{ ...CHANGED_SECRET, rerendered: LOGIN_SECRET.target }],
});

testCause(harmfulRule, {
  matches: {
    'a sync that failed on the restored list item': {
      ...REMOVED_WEBHOOK,
      app: createApp(ignoreBundles(0, 1)),
      syncError: 'ValidatingWebhookConfiguration "web" is invalid: webhooks[1].sideEffects: Required value',
      finding: { evidence: /^Git removed webhooks\[name=hook-1\]/, message: /Required value/ },
      fix: { text: /delete the entry that selects webhooks\[name=hook-1\]/ },
    },
    'a generated CA bundle that is preserved in one of two webhooks': {
      ...REGENERATED_WEBHOOKS,
      app: createApp(ignoreBundles(0)),
      finding: { evidence: /webhooks\[name=hook-1\]\.clientConfig\.caBundle together with webhooks\[name=hook-0\]/ },
    },
    'a new webhook, before the sync': {
      ...REGENERATED_WEBHOOKS,
      deployed: createWebhooks(OLD_BUNDLE),
      hasNewRevision: true,
      app: createApp(ignoreBundles(0)),
    },
    'a generated CA bundle whose certificate is preserved': {
      ...REGENERATED_WEBHOOKS,
      app: createApp({ Secret: ['/data/tls.crt'] }),
      otherResources: [
        {
          kind: 'Secret',
          deployed: { data: { 'tls.crt': 'b2xk' } },
          target: { data: { 'tls.crt': 'bmV3' } },
          rerendered: { data: { 'tls.crt': 'dGhpcmQ=' } },
        },
      ],
      finding: { evidence: /of Secret web/ },
    },
    'a preserved checksum while the Secret changes': {
      ...PRESERVED_CHECKSUM,
      otherResources: [CHANGED_SECRET],
      finding: { evidence: /^The next sync changes Secret login/ },
      fix: { text: /rollout restart deployment\.apps\/web/ },
    },

    ...Object.fromEntries(
      Object.entries({
        valuesObject: PASSWORD_VALUES,
        values: { values: 'auth:\n  adminPassword: dummy\n' },
        parameters: { parameters: [{ name: 'auth.adminPassword', value: 'dummy' }] },
      }).map(([name, helm]) => [
        `a Secret key that helm.${name} now supplies`,
        {
          ...createInlineCase({}, helm),
          finding: { path: '/data/admin-password', evidence: /auth\.adminPassword has changed/ },
          fix: { text: /only the entries that select data\.admin-password/ },
        },
      ]),
    ),
    'a visible value that the Application supplies': {
      ...createInlineCase({}, { valuesObject: { cluster: 'Jd82hQp0sYc5Ne1A' } }),
      kind: 'ConfigMap',
      deployed: { data: { id: 'vX3kq9TzLm2Rb7Wd' } },
      target: { data: { id: 'Jd82hQp0sYc5Ne1A' } },
      finding: { path: '/data/id', evidence: /Helm value cluster sets this field/ },
    },
    'the only differing Secret key under a checksum that is no longer random': {
      ...createChecksumCase(PRESERVED_CHECKSUM.target),
      finding: { path: '/data/password', evidence: /is the same in two renders/ },
    },
  },
  nonMatches: {
    'a Secret key under a checksum that is still random': {
      ...createChecksumCase(PRESERVED_CHECKSUM.rerendered),
      causes: [],
    },
    'an inline value that has not changed': {
      ...createInlineCase(PASSWORD_VALUES, { ...PASSWORD_VALUES, releaseName: 'shop' }),
      causes: ['unexplained'],
    },
    'an inline value whose path names another component': {
      ...createInlineCase({}, { valuesObject: { ldap: { password: 'dummy' } } }),
      causes: ['unexplained'],
    },
    'an inline value for a key that does not differ': {
      ...createInlineCase({}, { valuesObject: { smtp: { token: 'dummy' } } }),
      causes: ['unexplained'],
    },
    'an inline value after whose change a sync wrote the Secret': {
      ...createInlineCase({}, PASSWORD_VALUES, '2026-03-02T10:00:00Z'),
      causes: ['unexplained'],
    },
    'inline values that do not parse': { ...createInlineCase({}, { values: 'auth: [' }), causes: ['unexplained'] },
    'a removed list item without RespectIgnoreDifferences': {
      ...REMOVED_WEBHOOK,
      app: createApp(ignoreBundles(0, 1), []),
      causes: ['git-change'],
    },
    'a removed list item that no rule selects': {
      ...REMOVED_WEBHOOK,
      app: createApp(ignoreBundles(0)),
      causes: ['git-change'],
    },
    'a generated value that is preserved everywhere': {
      ...REGENERATED_WEBHOOKS,
      app: createApp(ignoreBundles(0, 1)),
      causes: [],
    },
    'a preserved checksum with an unchanged Secret': {
      ...PRESERVED_CHECKSUM,
      otherResources: [LOGIN_SECRET],
      causes: [],
    },
  },
});

test('a preserved checksum is harmless if a new image restarts the pods', () => {
  const target = createDeployment(NEW_BUNDLE, 'web:2');
  const observation = buildCaseObservation({ ...PRESERVED_CHECKSUM, target, otherResources: [CHANGED_SECRET] });
  const causes = diagnoseObservation(observation).map(({ cause }) => cause);
  expect(causes).toContain('git-change');
  expect(causes).not.toContain('harmful-rule');
});

test.each([
  ['2026-03-02T11:00:30Z', ['harmful-rule']],
  ['2026-03-02T11:45:00Z', []],
])('a Secret that a later sync changed, with the last rollout at %s, yields %j', (lastUpdateTime, expectedCauses) => {
  const live = { ...PRESERVED_CHECKSUM.deployed, status: { conditions: [{ type: 'Progressing', lastUpdateTime }] } };
  const observation = buildCaseObservation({ ...PRESERVED_CHECKSUM, live, otherResources: [LOGIN_SECRET] });
  observation.resources[1].live.metadata.managedFields[0].time = '2026-03-02T11:30:00Z';
  expect(diagnoseObservation(observation).map(({ cause }) => cause)).toEqual(expectedCauses);
});

test.each([
  ['2026-03-02T11:00:30Z', ['harmful-rule']],
  ['2026-03-02T11:45:00Z', []],
])(
  'a Secret that a later sync changed, with the status of a StatefulSet written at %s, yields %j',
  (time, expectedCauses) => {
    const observation = buildCaseObservation({
      ...PRESERVED_CHECKSUM,
      kind: 'StatefulSet',
      app: createApp({ StatefulSet: ['/spec/template/metadata/annotations/checksum~1secret'] }),
      live: { ...PRESERVED_CHECKSUM.deployed, status: { replicas: 1 } },
      managers: { 'kube-controller-manager (status)': ['/status'] },
      otherResources: [LOGIN_SECRET],
    });
    observation.resources[0].live.metadata.managedFields[1].time = time;
    observation.resources[1].live.metadata.managedFields[0].time = '2026-03-02T11:30:00Z';
    expect(diagnoseObservation(observation).map(({ cause }) => cause)).toEqual(expectedCauses);
  },
);
