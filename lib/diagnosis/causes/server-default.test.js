import { testCause } from '#test/cause-tester.js';
import { serverDefault } from './server-default.ts';

const buildRoute = (fields) => ({ spec: { rules: [{ backendRefs: [{ name: 'web', ...fields }] }] } });
const DEFAULTED = { kind: 'HTTPRoute', target: buildRoute({}), apply: 'server-side' };

testCause(serverDefault, {
  matches: {
    'a default in an atomic list, which the fix declares': {
      ...DEFAULTED,
      live: buildRoute({ weight: 1 }),
      output: buildRoute({ weight: 1 }),
    },

    'an empty clusterIP, which the fix omits': {
      kind: 'Service',
      target: { spec: { clusterIP: '' } },
      live: { spec: { clusterIP: '10.96.0.7' } },
      finding: { label: 'allocated' },
      output: { spec: {} },
    },
    'a null nodePort, which the fix omits': {
      kind: 'Service',
      target: { spec: { ports: [{ port: 80, nodePort: null }] } },
      live: { spec: { ports: [{ port: 80, nodePort: 30080 }] } },
      output: { spec: { ports: [{ port: 80 }] } },
    },

    'an empty clusterIPs, which the fix omits': {
      kind: 'Service',
      apply: 'server-side',
      target: { spec: { clusterIPs: [] } },
      live: { spec: { clusterIPs: ['10.96.0.7'] } },
      output: { spec: {} },
    },
  },
  nonMatches: {
    'a value that a user set': {
      ...DEFAULTED,
      live: buildRoute({ weight: 5 }),
      managers: { 'kubectl-edit': ['/spec/rules'] },
      causes: ['manual-edit'],
    },
    'a default that a commit removed': {
      kind: 'HTTPRoute',
      deployed: buildRoute({ weight: 1 }),
      target: buildRoute({}),
      causes: ['git-change'],
    },
  },
});
