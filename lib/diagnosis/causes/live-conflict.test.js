import { testCause } from '#test/cause-tester.js';
import { liveConflict } from './live-conflict.ts';

const DUPLICATE_ERROR = 'Service "web" is invalid: spec.ports[1].name: Duplicate value: "http"';
const PROBE_PATH = ['spec', 'containers', 0, 'livenessProbe'];
const buildService = (port) => ({ spec: { ports: [{ name: 'http', port }] } });
const buildPod = (fields) => ({ spec: { containers: [{ name: 'web', image: 'web:1', ...fields }] } });

testCause(liveConflict, {
  matches: {
    'an edited port number': {
      kind: 'Service',
      target: buildService(80),
      live: buildService(83),
      managers: { 'kubectl-edit': ['/spec/ports/0'] },
      syncError: DUPLICATE_ERROR,
      finding: { evidence: /is 83, managed by kubectl edit/ },
      fix: { liveEdits: [{ segments: ['spec', 'ports', 0, 'port'], value: 80 }] },
    },
    'a port number that a controller rewrote, before any sync has failed': {
      kind: 'Service',
      target: buildService(80),
      live: buildService(8443),
      managers: { 'kube-controller-manager': ['/spec/ports/0'] },
      finding: { verdict: 'defect', evidence: /so the sync fails/ },
      output: buildService(8443),
    },
    'a probe handler that Helm still manages': {
      kind: 'Pod',
      apply: 'server-side',
      target: buildPod({ livenessProbe: { tcpSocket: { port: 80 } } }),
      live: buildPod({ livenessProbe: { httpGet: { port: 80 } } }),
      managers: { helm: ['/spec/containers/0/livenessProbe'] },
      syncError:
        'Pod "web" is invalid: spec.containers[0].livenessProbe.tcpSocket: Forbidden: may not specify more than 1 handler type',
      finding: { evidence: /httpGet.*helm/ },
      fix: {
        liveEdits: [
          { segments: [...PROBE_PATH, 'httpGet'], value: undefined },
          { segments: [...PROBE_PATH, 'tcpSocket'], value: { port: 80 } },
        ],
      },
    },
    'a live limit below a new request': {
      kind: 'Pod',
      deployed: buildPod({ resources: { requests: { memory: '1Gi' } } }),
      target: buildPod({ resources: { requests: { memory: '4Gi' } } }),
      live: buildPod({ resources: { requests: { memory: '1Gi' }, limits: { memory: '2Gi' } } }),
      managers: { 'kubectl-set': ['/spec/containers/0/resources/limits'] },
      syncError:
        'Pod "web" is invalid: spec.containers[0].resources.requests: Invalid value: "4Gi": must be less than or equal to memory limit of 2Gi',
      finding: { evidence: /resources\.limits/ },
    },
    'a live-only field that the error names in a custom resource': {
      kind: 'Widget',
      deployed: { spec: { mode: 'fixed' } },
      target: { spec: { mode: 'auto' } },
      live: { spec: { mode: 'fixed', size: 3 } },
      managers: { 'kubectl-patch': ['/spec/size'] },
      syncError: 'Widget "web" is invalid: spec.size: Forbidden: must be unset in auto mode',
    },
    'a patch error from last-applied': {
      syncError: "The order in patch list: [] doesn't match $setElementOrder list: []",
      finding: { label: 'invalid last-applied' },
    },

    'an edited protocol, which is part of the key under server-side apply': {
      kind: 'Service',
      apply: 'server-side',
      target: { spec: { ports: [{ name: 'http', port: 53, protocol: 'UDP' }] } },
      live: { spec: { ports: [{ name: 'http', port: 53, protocol: 'TCP' }] } },
      managers: { 'kubectl-edit': ['/spec/ports/0'] },
      syncError: DUPLICATE_ERROR,
      fix: { liveEdits: [{ segments: ['spec', 'ports', 0, 'protocol'], value: 'UDP' }] },
    },
  },
  nonMatches: {
    'a manifest that has the duplicate name itself': {
      kind: 'Service',
      deployed: buildService(80),
      target: { spec: { ports: [80, 81].map((port) => ({ name: 'http', port })) } },
      syncError: DUPLICATE_ERROR,
      causes: ['invalid-manifest', 'git-change'],
    },
    'a live-only field that is unrelated to the error': {
      kind: 'Widget',
      deployed: { spec: { mode: 'fixed' } },
      target: { spec: { mode: 'atuo' } },
      live: { spec: { mode: 'fixed', size: 3 } },
      managers: { 'kubectl-patch': ['/spec/size'] },
      syncError: 'Widget "web" is invalid: spec.mode: Unsupported value: "atuo"',
      causes: ['invalid-manifest', 'unseen-edit', 'git-change'],
    },
  },
});
