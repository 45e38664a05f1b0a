import { testCause } from '#test/cause-tester.js';
import { manualEdit } from './manual-edit.ts';

const EDITED = { target: { data: { region: 'eu' } }, live: { data: { region: 'us' } } };

const buildPod = (livenessProbe) => ({ spec: { containers: [{ name: 'web', image: 'web:1', livenessProbe }] } });
const REPLACED_HANDLER = {
  kind: 'Pod',
  target: buildPod({ httpGet: { port: 80 } }),
  live: buildPod({ tcpSocket: { port: 80 } }),
  managers: { 'kubectl-edit': ['/spec/containers/0/livenessProbe/tcpSocket'] },
};
const EDITED_RULES = { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get', 'list'] }] };

testCause(manualEdit, {
  matches: {
    'an edited list key on which a sync has failed': {
      kind: 'Service',
      target: { spec: { ports: [{ name: 'http', port: 80 }] } },
      live: { spec: { ports: [{ name: 'http', port: 83 }] } },
      managers: { 'kubectl-edit': ['/spec/ports/0'] },
      syncError: 'Service "web" is invalid: spec.ports[1].name: Duplicate value: "http"',
      fix: { title: 'Revert the edit' },
    },
    'a changed value, which the fix adopts': {
      ...EDITED,
      managers: { 'kubectl-edit': ['/data/region'] },
      finding: { label: 'kubectl edit', evidence: /last write to this object: 30 minutes ago/ },
      output: EDITED.live,
    },
    'a removed key': {
      target: { data: { region: 'eu', tier: 'gold' } },
      live: { data: { region: 'eu' } },
      finding: { path: '/data/tier', label: 'removed' },
    },
    'a Secret value, which the fix does not copy': {
      ...EDITED,
      kind: 'Secret',
      managers: { k9s: ['/data/region'] },
      output: null,
    },
    'an extra resource': {
      target: null,
      live: EDITED.live,
      managers: { 'kubectl-create': ['/data'] },
      finding: { path: null },
    },

    "a list item's merge key, which the fix changes instead of removing the item": {
      kind: 'Service',
      target: { spec: { ports: [{ name: 'http', port: 80 }] } },
      live: { spec: { ports: [{ name: 'http', port: 83 }] } },
      managers: { 'kubectl-edit': ['/spec/ports/0'] },
      output: { spec: { ports: [{ name: 'http', port: 83 }] } },
    },
    'a masked annotation, which the fix does not copy': {
      kind: 'Secret',
      target: { metadata: { annotations: { token: '+'.repeat(8) } } },
      live: { metadata: { annotations: { token: '+'.repeat(12) } } },
      managers: { 'kubectl-annotate': ['/metadata/annotations/token'] },
      output: null,
    },

    'a replaced probe handler, of which the fix adopts both halves': {
      ...REPLACED_HANDLER,
      output: REPLACED_HANDLER.live,
    },
    'a replaced probe handler on which a sync has failed': {
      ...REPLACED_HANDLER,
      syncError:
        'Pod "web" is invalid: spec.containers[0].livenessProbe.tcpSocket: Forbidden: may not specify more than 1 handler type',
      fix: {
        title: 'Revert the edit',
        text: /"add".*httpGet.*"remove".*tcpSocket|"remove".*tcpSocket.*"add".*httpGet/,
      },
    },
    'several fields of a Role, which the fix adopts together so that it grants nothing new': {
      kind: 'Role',
      target: { rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'] }] },
      live: EDITED_RULES,
      managers: { 'kubectl-edit': ['/rules'] },
      output: EDITED_RULES,
    },
  },
  nonMatches: {
    'an unknown manager': { ...EDITED, managers: { 'release-tool': ['/data/region'] }, causes: ['unexplained'] },
  },
});
