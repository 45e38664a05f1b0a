import { testCause } from '#test/cause-tester.js';
import { leftoverField } from './leftover-field.ts';

const EXTRA_KEY = { target: { data: { current: 'b25l' } }, live: { data: { current: 'b25l', legacy: 'dHdv' } } };
const REPLICA_SET = {
  kind: 'ReplicaSet',
  target: null,
  live: { spec: { replicas: 2 } },
  managers: { 'kube-controller-manager': ['/spec'] },
};

testCause(leftoverField, {
  matches: {
    'a stringData key under server-side apply': {
      kind: 'Secret',
      apply: 'server-side',
      target: { stringData: { current: 'one' } },
      live: { stringData: { current: 'one' }, data: { legacy: 'dHdv' } },
      finding: { path: '/data/legacy' },
      fix: { liveEdits: [{ segments: ['data', 'legacy'] }] },
    },
    'a key from before the switch to server-side apply': {
      ...EXTRA_KEY,
      apply: 'server-side',
      managers: { 'argocd-controller': ['/data/legacy'] },
      finding: { path: '/data/legacy', evidence: /without server-side apply/ },
    },
    'an orphaned ReplicaSet': {
      ...REPLICA_SET,
      finding: { evidence: /still runs 2 pods/ },
      fix: { deletesResource: true },
    },

    'a stringData key under server-side apply, after the manifest switched to data': {
      ...EXTRA_KEY,
      kind: 'Secret',
      apply: 'server-side',
      app: { isHistoryTruncated: true },
      finding: { path: '/data/legacy' },
    },
    'an orphaned ControllerRevision': {
      kind: 'ControllerRevision',
      target: null,
      live: { revision: 1 },
      managers: { 'kube-controller-manager': ['/revision'] },
      fix: { text: /get pods -n shop -l controller-revision-hash=web/, deletesResource: true },
    },
  },
  nonMatches: {
    'a Secret key that a controller added': {
      ...EXTRA_KEY,
      kind: 'Secret',
      managers: { 'external-secrets': ['/data/legacy'] },
      causes: [],
    },
    'a Secret key that a webhook added': { ...EXTRA_KEY, kind: 'Secret', causes: [] },
    'a Secret key whose removal is not deployed yet': {
      kind: 'Secret',
      target: EXTRA_KEY.target,
      deployed: EXTRA_KEY.live,
      causes: ['git-change'],
    },
    'a ReplicaSet that the source declared': {
      ...REPLICA_SET,
      deployed: REPLICA_SET.live,
      managers: {},
      causes: ['git-change'],
    },
  },
});
