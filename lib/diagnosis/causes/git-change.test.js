import { testCause } from '#test/cause-tester.js';
import { gitChange } from './git-change.ts';

const CHANGED = { deployed: { data: { region: 'eu' } }, target: { data: { region: 'us' } } };

const buildRemovedCase = (annotations) => ({ target: null, deployed: { metadata: { annotations } } });

testCause(gitChange, {
  matches: {
    'a new resource': { deployed: null, finding: { path: null, evidence: /is new/ }, fix: { requiresSync: true } },
    'a removed resource': { target: null, deployed: {}, finding: { evidence: /removed from the source/ } },
    'a change under server-side apply': { ...CHANGED, apply: 'server-side', finding: { path: '/data/region' } },
    'a change that a rule hides': {
      ...CHANGED,
      app: { ignoreDifferences: [{ kind: 'ConfigMap', jsonPointers: ['/data/region'] }] },
      finding: { visibility: 'hidden-by-rule' },
      fix: { title: /Narrow the ignore rule/ },
    },

    'a commit range, without an author': {
      ...CHANGED,
      finding: { evidence: /The commits aaaaaaa\.\.bbbbbbb are not deployed\.$/ },
      fix: { text: /git log --stat aaaaaaa\.\.bbbbbbb/ },
    },
    'a chart version': {
      ...CHANGED,
      source: 'Chart',
      finding: { evidence: /the chart has "us".*from 1\.0\.0 to 1\.1\.0/ },
    },
    'an OCI artifact': {
      ...CHANGED,
      app: { sources: [{ repoURL: 'oci://registry.example.com/shop', settings: {} }] },
      finding: { evidence: /the OCI artifact has "us"\. The OCI artifact changed/ },
      fix: { snippets: [] },
    },
    'a hydrated app': { ...CHANGED, app: { isHydrated: true }, finding: { evidence: /hydrated branch/ } },
    'an ignored change that ApplyOutOfSyncOnly skipped': {
      target: CHANGED.target,
      live: CHANGED.deployed,
      apply: 'server-side',
      app: {
        syncOptions: ['ApplyOutOfSyncOnly=true'],
        ignoreDifferences: [{ kind: 'ConfigMap', jsonPointers: ['/data/region'] }],
        isHistoryTruncated: true,
      },
      finding: { evidence: /ApplyOutOfSyncOnly=true has prevented/ },
    },

    'a removed resource with Prune=false': {
      ...buildRemovedCase({ 'argocd.argoproj.io/sync-options': 'Delete=false,Prune=false' }),
      finding: { evidence: /remains OutOfSync/ },
      fix: { text: /IgnoreExtraneous.*Delete.?=false.?,Prune.?=false/ },
    },
    "a removed resource with Helm's keep policy": {
      ...buildRemovedCase({ 'helm.sh/resource-policy': 'keep' }),
      finding: { evidence: /does not prevent pruning/ },
      fix: { title: 'Keep the resource' },
    },

    'an ignored Secret key from Kustomize, which cannot generate it': {
      ...CHANGED,
      kind: 'Secret',
      source: 'Kustomize',
      hasNewRevision: false,
      app: {
        syncOptions: ['RespectIgnoreDifferences=true'],
        ignoreDifferences: [{ kind: 'Secret', jsonPointers: ['/data/region'] }],
        isHistoryTruncated: true,
      },
      finding: { evidence: /has prevented syncs/ },
      fix: { title: /Narrow the ignore rule/ },
    },
    'a removed resource whose deletion waits for a finalizer': {
      target: null,
      deployed: {},
      live: { metadata: { deletionTimestamp: '2026-03-02T11:00:00Z', finalizers: ['example.com/cleanup'] } },
      finding: { evidence: /waiting for example\.com\/cleanup/ },
      fix: { title: 'Unblock the deletion' },
    },
  },
  nonMatches: {
    'a field that a user also edited': {
      ...CHANGED,
      live: { data: { region: 'asia' } },
      managers: { 'kubectl-edit': ['/data/region'] },
      causes: ['manual-edit'],
    },

    'a removed resource that is excluded from pruning and from the sync status': {
      ...buildRemovedCase({
        'argocd.argoproj.io/sync-options': 'Prune=false',
        'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
      }),
      app: { sync: 'Synced' },
      causes: [],
    },
  },
});
