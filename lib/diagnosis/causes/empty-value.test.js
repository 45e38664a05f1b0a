import { testCause } from '#test/cause-tester.js';
import { emptyValue } from './empty-value.ts';

/** The operator has added a finalizer, and one update has changed the spec. */
const buildFinalizedCase = (spec) => ({
  kind: 'Widget',
  target: { spec: { size: 1, ...spec } },
  live: { metadata: { generation: 2, finalizers: ['example.com/cleanup'] }, spec: { size: 1 } },
  managers: { 'widget-operator': ['/metadata/finalizers'] },
});
const buildApplicationCase = (key) => ({
  kind: 'Application',
  target: { spec: { syncPolicy: { automated: { selfHeal: true, [key]: false } } } },
  live: {
    metadata: { generation: 9 },
    spec: { syncPolicy: { automated: { selfHeal: true } } },
    status: { ready: true },
  },
  managers: { 'argocd-application-controller': ['/status'] },
});

testCause(emptyValue, {
  matches: {
    'false after an operator updated the object': {
      kind: 'Widget',
      target: { spec: { size: 1, paused: false } },
      live: { metadata: { generation: 2 }, spec: { size: 1, zone: 'a' } },
      managers: { 'widget-operator': ['/spec/zone'] },
      output: { spec: { size: 1 } },
    },

    'two values that one update dropped': buildFinalizedCase({ paused: false, retries: 0 }),
    "an Application's prune, which defaults to false": buildApplicationCase('prune'),
  },
  nonMatches: {
    'one false, if the operator has written nothing in the spec': {
      ...buildFinalizedCase({ public: false }),
      causes: ['unexplained'],
    },
    "an Application's automated.enabled, which defaults to true": {
      ...buildApplicationCase('enabled'),
      causes: ['unexplained'],
    },
    'false that a built-in kind stores': {
      kind: 'ServiceAccount',
      target: { automountServiceAccountToken: false },
      live: {},
      causes: ['manual-edit'],
    },

    'false after a second update': {
      kind: 'Widget',
      target: { spec: { size: 1, paused: false } },
      live: { metadata: { generation: 3 }, spec: { size: 1, zone: 'a' } },
      managers: { 'widget-operator': ['/spec/zone'] },
      causes: ['unexplained'],
    },
  },
});
