import { testCause } from '#test/cause-tester.js';
import { immutableField } from './immutable-field.ts';

const TEMPLATE_ERROR = 'Job.batch "web" is invalid: spec.template: Invalid value: {}: field is immutable';

const CLAIM_ERROR = 'PersistentVolumeClaim "web" is invalid: spec: Forbidden: spec is immutable after creation';

const REVERTED_FIRST = { syncError: 'spec: Invalid value: field is immutable', fix: { title: 'Revert the field' } };

testCause(immutableField, {
  matches: {
    'a Secret with a key that only the cluster has': {
      ...REVERTED_FIRST,
      kind: 'Secret',
      target: { data: { user: 'web' } },
      live: { data: { user: 'web', password: 'dummy' } },
    },
    'a Service with a load balancer': {
      ...REVERTED_FIRST,
      kind: 'Service',
      target: { spec: { type: 'LoadBalancer' } },
    },
    'a custom resource, whose controller can delete its data': { ...REVERTED_FIRST, kind: 'Database' },
    'a Job, which is recreated on each sync': {
      kind: 'Job',
      syncError: TEMPLATE_ERROR,
      output: { metadata: { annotations: { 'argocd.argoproj.io/sync-options': 'Force=true,Replace=true' } } },
    },
    'a hook that remains from an earlier sync': {
      kind: 'Job',
      hook: { hookType: 'PreSync' },
      syncError: TEMPLATE_ERROR,
      fix: { text: /BeforeHookCreation/ },
    },

    "a claim's null storage class, which the fix declares": {
      kind: 'PersistentVolumeClaim',
      target: { spec: { storageClassName: null } },
      live: { spec: { storageClassName: 'disks' } },
      syncError: CLAIM_ERROR,
      fix: { title: 'Declare the live value' },
      output: { spec: { storageClassName: 'disks' } },
    },
    "a claim's changed storage class, which the fix reverts before it offers a migration": {
      kind: 'PersistentVolumeClaim',
      deployed: { spec: { storageClassName: 'disks' } },
      target: { spec: { storageClassName: 'fast' } },
      syncError: CLAIM_ERROR,
      fix: { title: 'Revert the field' },
      output: null,
    },

    "a claim's empty volumeName, which the fix omits": {
      kind: 'PersistentVolumeClaim',
      target: { spec: { volumeName: '' } },
      live: { spec: { volumeName: 'disk-1' } },
      managers: { 'kube-controller-manager': ['/spec/volumeName'] },
      syncError: CLAIM_ERROR,
      fix: { text: /set-last-applied/ },
      output: { spec: {} },
    },
    'a claim that was expanded in the cluster, whose size the fix declares': {
      kind: 'PersistentVolumeClaim',
      target: { spec: { resources: { requests: { storage: '5Gi' } } } },
      live: { spec: { resources: { requests: { storage: '20Gi' } } }, status: { capacity: { storage: '20Gi' } } },
      managers: { 'kubectl-edit': ['/spec/resources'] },
      syncError: 'spec.resources.requests.storage: Forbidden: field can not be less than status.capacity',
      output: { spec: { resources: { requests: { storage: '20Gi' } } } },
    },
    "a StatefulSet's selector, whose labels the fix gives to the pods": {
      kind: 'StatefulSet',
      deployed: { spec: { selector: { matchLabels: { app: 'db' } } } },
      target: { spec: { selector: { matchLabels: { app: 'db', tier: 'data' } } } },
      live: {
        spec: { selector: { matchLabels: { app: 'db' } } },
        status: { currentRevision: 'web-6d8', updateRevision: 'web-6d8' },
      },
      syncError: 'spec.selector: Invalid value: field is immutable',
      fix: { text: /--cascade=orphan &&\s+kubectl label pods .*in \(web-6d8\)' --overwrite -- tier=data\n/ },
    },
  },
  nonMatches: {
    'another validation error': {
      kind: 'Job',
      syncError: 'Job.batch "web" is invalid: spec.template: Required value',
      causes: ['invalid-manifest'],
    },
  },
});
