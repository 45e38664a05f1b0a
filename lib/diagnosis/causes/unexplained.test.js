import { testCause } from '#test/cause-tester.js';
import { unexplained } from './unexplained.ts';

const buildRespectingApp = (kind, pointer) => ({
  syncOptions: ['RespectIgnoreDifferences=true'],
  ignoreDifferences: [{ kind, jsonPointers: [pointer] }],
  isHistoryTruncated: true,
});

testCause(unexplained, {
  matches: {
    'a missing resource of an app without history': {
      live: null,
      app: { history: [], isHistoryTruncated: true },
      finding: { evidence: /no record/ },
    },
    'an unrecognized condition': {
      conditions: { UnknownError: 'internal error' },
      finding: { message: 'internal error' },
    },

    'a Secret key after a commit, beside an unrelated random value': {
      kind: 'Secret',
      source: 'Helm',
      deployed: { data: { password: 'old' } },
      target: { data: { password: 'new' } },
      otherResources: [
        {
          deployed: { data: { id: 'vX3kq9Tz' } },
          target: { data: { id: 'Jd82hQp0' } },
          rerendered: { data: { id: 'u6GfK4aZ' } },
        },
      ],
      finding: { path: '/data/password' },
    },
    'an ignored Secret key that RespectIgnoreDifferences may keep from being applied': {
      kind: 'Secret',
      source: 'Helm',
      live: { data: { password: 'old' } },
      target: { data: { password: 'new' } },
      app: {
        syncOptions: ['RespectIgnoreDifferences=true'],
        ignoreDifferences: [{ kind: 'Secret', jsonPointers: ['/data/password'] }],
        isHistoryTruncated: true,
      },
      finding: { visibility: 'hidden-by-rule', evidence: /RespectIgnoreDifferences/ },
      fix: { text: /remove only this field from the ignore rule, and sync. Keep the option/ },
    },
    'an ignored checksum that an undeployed chart version may have changed': {
      kind: 'Deployment',
      source: 'Chart',
      deployed: { metadata: { annotations: { checksum: '1'.repeat(64) } } },
      target: { metadata: { annotations: { checksum: '2'.repeat(64) } } },
      app: {
        ignoreDifferences: [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/metadata/annotations/checksum'] }],
      },
      finding: { visibility: 'hidden-by-rule' },
    },
    'a Kustomize value under server-side apply, which a remote base may have changed': {
      kind: 'Widget',
      source: 'Kustomize',
      apply: 'server-side',
      target: { spec: { size: 1 } },
      live: { spec: { size: 2 } },
    },

    'an ignored random value of a repository chart, which a values file may have set': {
      source: 'Chart',
      hasNewRevision: false,
      deployed: { data: { id: 'vX3kq9TzLm2Rb7Wd' } },
      target: { data: { id: 'Jd82hQp0sYc5Ne1A' } },
      app: buildRespectingApp('ConfigMap', '/data/id'),
      finding: { path: '/data/id', visibility: 'hidden-by-rule' },
    },
    'an ignored key that the source no longer has, and that syncs preserve': {
      kind: 'Secret',
      hasNewRevision: false,
      deployed: { data: { current: 'b25l', legacy: 'dHdv' } },
      target: { data: { current: 'b25l' } },
      app: buildRespectingApp('Secret', '/data/legacy'),
      finding: { path: '/data/legacy', visibility: 'hidden-by-rule' },
    },
  },
  nonMatches: {
    'an app without differences': { target: { data: { region: 'eu' } }, causes: [] },
  },
});
