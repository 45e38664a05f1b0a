import { testCause } from '#test/cause-tester.js';
import { unseenEdit } from './unseen-edit.ts';

const HPA = {
  kind: 'HorizontalPodAutoscaler',
  target: { spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' }, minReplicas: 3, maxReplicas: 9 } },
};
const buildScaledCase = (replicas) => ({
  kind: 'Deployment',
  target: { spec: { minReadySeconds: 5 } },
  live: { spec: { minReadySeconds: 5, replicas } },
});

function buildKedaCase(statusByCondition) {
  const spec = { scaleTargetRef: { name: 'web' } };
  const conditions = Object.entries(statusByCondition).map(([type, status]) => ({ type, status }));
  return {
    ...buildScaledCase(0),
    otherResources: [{ kind: 'ScaledObject', target: { spec }, live: { spec, status: { conditions } } }],
  };
}

testCause(unseenEdit, {
  matches: {
    'an edit that a rule hides': {
      target: { data: { region: 'eu' } },
      live: { data: { region: 'us' } },
      managers: { 'kubectl-edit': ['/data/region'] },
      app: { ignoreDifferences: [{ kind: 'ConfigMap', jsonPointers: ['/data/region'] }] },
      finding: { visibility: 'hidden-by-rule' },
    },

    'an undeclared count of 0 under an HPA': {
      ...buildScaledCase(0),
      otherResources: [HPA],
      finding: { path: '/spec/replicas', evidence: /has no pods/ },
      fix: { text: /--current-replicas=0 --replicas=3/ },
    },
    'an ignored count of 0 under an HPA': {
      ...buildScaledCase(0),
      target: { spec: { minReadySeconds: 5, replicas: 3 } },
      unmanaged: ['/spec/replicas'],
      otherResources: [HPA],
      app: { ignoreDifferences: [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }] },
      fix: { title: /Scale the workload up/ },
    },

    'an added port, which the fix adopts without its allocated nodePort': {
      kind: 'Service',
      target: { spec: { ports: [{ port: 80 }] } },
      live: { spec: { ports: [{ port: 80 }, { port: 443, nodePort: 31443 }] } },
      managers: { 'kubectl-edit': ['/spec/ports/1'] },
      output: { spec: { ports: [{ port: 80 }, { port: 443 }] } },
    },
  },
  nonMatches: {
    "a tool's own annotation": {
      live: { metadata: { annotations: { 'kubernetes.io/change-cause': 'rollback' } } },
      managers: { 'kubectl-annotate': ['/metadata/annotations/kubernetes.io~1change-cause'] },
      causes: [],
    },
    'a key that a controller added': {
      live: { data: { leader: 'web-0' } },
      managers: { 'kube-controller-manager': ['/data/leader'] },
      causes: [],
    },

    ...Object.fromEntries(
      ['force-sync', 'reconcile.fluxcd.io/requestedAt'].map((key) => [
        `the reconcile trigger ${key}`,
        {
          kind: 'ExternalSecret',
          live: { metadata: { annotations: { [key]: '1772450000' } } },
          managers: { 'kubectl-annotate': [`/metadata/annotations/${key.replace('/', '~1')}`] },
          causes: [],
        },
      ]),
    ),

    'an undeclared count of 0 without a known autoscaler': { ...buildScaledCase(0), causes: ['unexplained'] },
    'an undeclared count of 0 under an idle ScaledObject': {
      ...buildKedaCase({ Ready: 'True', Active: 'False' }),
      causes: [],
    },
    'an undeclared count of 0 under a failing ScaledObject': {
      ...buildKedaCase({ Ready: 'False', Active: 'False' }),
      causes: ['unexplained'],
    },
    'an undeclared count of 0 under a paused ScaledObject': {
      ...buildKedaCase({ Paused: 'True', Active: 'False' }),
      causes: ['unexplained'],
    },
    'an undeclared count of 0 under a ScaledObject without a status': { ...buildKedaCase({}), causes: ['unexplained'] },
    'a declared count that is 0 under a failing ScaledObject': {
      ...buildKedaCase({ Ready: 'False' }),
      target: { spec: { minReadySeconds: 5, replicas: 2 } },
      unmanaged: ['/spec/replicas'],
      causes: ['unexplained'],
    },
    ...Object.fromEntries(
      [
        ['Reloader', 'restarted-at', ['unexplained']],
        ['kube-downscaler', 'downscaler/original-replicas', []],
      ].map(([manager, key, causes]) => [
        `an undeclared count of 0 in a workload that ${manager} has annotated`,
        {
          ...buildScaledCase(0),
          live: { ...buildScaledCase(0).live, metadata: { annotations: { [key]: '3' } } },
          managers: { [manager]: [`/metadata/annotations/${key.replace('/', '~1')}`] },
          causes,
        },
      ]),
    ),
    "an undeclared count in the HPA's range": {
      ...buildScaledCase(3),
      managers: { 'kubectl (scale)': ['/spec/replicas'] },
      otherResources: [HPA],
      causes: [],
    },
  },
});
