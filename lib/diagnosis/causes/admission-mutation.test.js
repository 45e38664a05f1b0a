import { OBSERVED_AT } from '#test/cause-case.js';
import { testCause } from '#test/cause-tester.js';
import { admissionMutation } from './admission-mutation.ts';

const buildPod = (image) => ({ spec: { containers: [{ name: 'web', image }] } });

/** Version `2.0.0` of a chart in Git was applied server-side, and `targetVersion` is rendered at the same commit. */
function buildChartCase(targetVersion) {
  const buildWidget = (size, version) => ({
    metadata: { labels: targetVersion ? { 'helm.sh/chart': `cache-${version}` } : {} },
    spec: { size },
  });
  const states = { target: buildWidget(1, targetVersion), live: buildWidget(2, '2.0.0') };
  return { kind: 'Widget', source: 'Helm', apply: 'server-side', ...states };
}

testCause(admissionMutation, {
  matches: {
    'an image pinned to a digest': {
      kind: 'Pod',
      target: buildPod('nginx:1.29'),
      live: buildPod('nginx@sha256:5d2b'),
      output: buildPod('nginx@sha256:5d2b'),
    },
    'a changed value that only Argo CD manages': {
      kind: 'Widget',
      target: { spec: { size: 1 } },
      live: { spec: { size: 2 } },
      finding: { path: '/spec/size' },
    },
    'a value from an unchanged chart version under server-side apply': buildChartCase('2.0.0'),
  },
  nonMatches: {
    'a value from an updated chart dependency': { ...buildChartCase('2.1.0'), causes: ['unexplained'] },
    'a value from a chart without a version label': { ...buildChartCase(), causes: ['unexplained'] },
    'a value from a chart version that may have been republished': {
      ...buildChartCase('2.0.0'),
      source: 'Chart',
      causes: ['unexplained'],
    },
    'a value from a commit that is not deployed': {
      kind: 'Pod',
      deployed: buildPod('nginx:1.28'),
      target: buildPod('nginx:1.29'),
      causes: ['git-change'],
    },
    'an object restored from a backup': {
      kind: 'Widget',
      target: { spec: { size: 1 } },
      live: { metadata: { creationTimestamp: OBSERVED_AT }, spec: { size: 2 } },
      causes: ['unexplained'],
    },
  },
});
