import { testCause } from '#test/cause-tester.js';
import { controllerOwned } from './controller-owned.ts';

const STABLE = { name: 'stable', host: 'shop-v1', weight: 100 };
const CANARY = { name: 'canary', host: 'shop-v2', weight: 0 };
const SHIFTED = [
  { ...STABLE, weight: 80 },
  { ...CANARY, weight: 20 },
];

/** `manager` wrote the atomic list last, and `shifter` updates the status. */
function buildRouteCase(backends, { manager = 'shifter', generation = 7 } = {}) {
  return {
    kind: 'Route',
    target: { spec: { backends: [STABLE, CANARY] } },
    live: { metadata: { generation }, spec: { backends }, status: { ready: true } },
    managers: { [manager]: ['/spec/backends'], 'shifter (status)': ['/status'] },
  };
}

const SECRET = {
  kind: 'Secret',
  target: { data: { user: 'web', password: 'placeholder' } },
  live: { data: { user: 'web', password: 'dummy' } },
};

const SYNC = {
  deployedAt: '2026-03-02T11:00:00Z',
  revisions: ['a'.repeat(40)],
  sources: [{ repoURL: 'https://git.example.com/shop', path: 'shop', settings: {} }],
};
const TWO_SYNCS = { history: [SYNC, SYNC] };

testCause(controllerOwned, {
  matches: {
    'the only differing field of an atomic list, under self-heal': {
      ...buildRouteCase(SHIFTED),
      app: { automated: { selfHeal: true, prune: false } },
      finding: { fieldManager: 'shifter', evidence: /updates this object's status/ },
    },
    'two differing fields after a single update': {
      ...buildRouteCase([{ ...STABLE, host: 'shop-hotfix', weight: 80 }, CANARY], { generation: 2 }),
      finding: { path: '/spec/backends/0/host' },
    },
    'a manager with a controller name that matches the kind': {
      ...buildRouteCase(SHIFTED, { manager: 'route-operator', generation: 2 }),
      finding: { evidence: /matches the kind Route/ },
    },
    'the rules of an aggregated ClusterRole': {
      kind: 'ClusterRole',
      target: { aggregationRule: {}, rules: [{ verbs: ['get'] }] },
      live: { aggregationRule: {}, rules: [{ verbs: ['list'] }] },
      managers: { 'clusterrole-aggregation-controller': ['/rules'] },
    },

    'a required image, which is ignored instead of removed': {
      kind: 'Pod',
      target: { spec: { containers: [{ name: 'web', image: 'web:latest' }] } },
      live: { spec: { containers: [{ name: 'web', image: 'web@sha256:5d2b' }] } },
      managers: { 'openshift-controller-manager': ['/spec/containers/0/image'] },
      fix: { text: /syncsift ignore shop/ },
      output: null,
    },
    'a required schedule, which is ignored instead of removed': {
      kind: 'CronJob',
      target: { spec: { schedule: '0 1 * * *' } },
      live: { spec: { schedule: '7 1 * * *' } },
      managers: { 'kube-controller-manager': ['/spec/schedule'] },
      fix: { title: 'Ignore the field' },
    },
    'a ConfigMap key, which leaves last-applied first so that a sync keeps its value': {
      target: { data: { 'ca.crt': 'placeholder' } },
      live: { data: { 'ca.crt': 'issued' } },
      managers: { 'kube-controller-manager': ['/data/ca.crt'] },
      fix: { releasedPaths: [['data', 'ca.crt']], text: /jq 'delpaths\(\[\["data","ca.crt"\]\]\)'/ },
    },
    'a field of a custom resource whose CRD is not in the app': {
      kind: 'Route',
      target: { spec: { host: 'shop' } },
      live: { spec: { host: 'shop-canary' }, status: { ready: true } },
      managers: { shifter: ['/spec/host'], 'shifter (status)': ['/status'] },
      fix: { text: /that the field is optional/ },
    },
    'a placeholder Secret, which is protected from pruning': {
      ...SECRET,
      managers: { 'external-secrets': ['/data'] },
      fix: { removesManifest: true, text: /Prune=false/ },
      output: null,
    },
    'one key of a Secret, which is ignored instead of removed': {
      ...SECRET,
      managers: { 'external-secrets': ['/data/password'] },
      fix: { title: 'Ignore the field' },
      output: null,
    },

    'the only differing field of an atomic list, after one write': buildRouteCase(SHIFTED, { generation: 2 }),
  },
  nonMatches: {
    'the only differing field of an atomic list, after updates that need not be those of the syncs': {
      ...buildRouteCase(SHIFTED, { generation: 4 }),
      app: TWO_SYNCS,
      causes: ['unexplained'],
    },
    'the only differing field of an atomic list, after writes that may have canceled out': {
      ...buildRouteCase([{ ...STABLE, host: 'shop-hotfix' }, CANARY]),
      causes: ['unexplained'],
    },
    "an added field of an atomic list, beside the controller's change": {
      ...buildRouteCase([{ ...SHIFTED[0], insecure: true }, SHIFTED[1]], { generation: 4 }),
      app: TWO_SYNCS,
      apply: 'server-side',
      causes: ['unexplained'],
    },
    'added fields in the atomic list of a frequently updated kind without a status subresource': {
      ...buildRouteCase([{ ...STABLE, mirror: 'audit', timeout: 5 }, CANARY]),
      apply: 'server-side',
      managers: { 'route-operator': ['/spec/backends', '/status'] },
      causes: ['unexplained'],
    },
    'two differing fields of an atomic list, of which one may be a manual edit': {
      ...buildRouteCase([{ ...STABLE, host: 'shop-hotfix', weight: 80 }, CANARY]),
      causes: ['unexplained'],
    },
    'a manager that may be a CLI, because another manager updates the status': {
      ...buildRouteCase(SHIFTED, { manager: 'route', generation: 2 }),
      causes: ['unexplained'],
    },

    'two added fields of an atomic list, in an app whose history is truncated': {
      ...buildRouteCase([{ ...STABLE, order: 1, insecure: true }, CANARY]),
      apply: 'server-side',
      app: { isHistoryTruncated: true },
      causes: ['unexplained'],
    },
    'two added fields of an atomic list, after several updates': {
      ...buildRouteCase([{ ...STABLE, order: 1, insecure: true }, CANARY]),
      apply: 'server-side',
      causes: ['unexplained'],
    },
  },
});
