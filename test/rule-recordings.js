import { predictAppDiff } from '#lib/diff/predict-app.ts';
import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { compareWithoutRules } from '#lib/diff/compare-without-rules.ts';
import { isJsonEqual } from '#lib/json/json.ts';
import { observeRecording } from './replay/observe.ts';
import { DEFAULT_FLEET_NAMES, loadRecording, RECORDING_NAMES } from './replay/recordings.ts';

/** The default fleet, and each recording that has Argo CD's results for trial rules. */
export const ALL_RECORDING_NAMES = RECORDING_NAMES.filter(
  (name) => DEFAULT_FLEET_NAMES.includes(name) || loadRecording(name).trials,
);

export function loadObservation(name) {
  return observeRecording(loadRecording(name));
}

/** The observation with other resources, each given as `{ ref, live, target }` and compared with no rules. */
export function replaceResources(observation, pairs) {
  const resources = pairs.map(({ ref, live, target }) => {
    const states = compareWithoutRules(live, target);
    return {
      ref,
      live,
      target,
      ...states,
      sync: isJsonEqual(states.normalizedLive, states.predictedLive) ? 'Synced' : 'OutOfSync',
    };
  });
  const sync = resources.some((resource) => resource.sync === 'OutOfSync') ? 'OutOfSync' : 'Synced';
  return { ...observation, app: { ...observation.app, sync }, resources };
}

/** The observation after a commit that replaces some text in the manifests' JSON. */
export function simulateCommit(observation, from, to) {
  const edit = (target) => JSON.parse(JSON.stringify(target).replaceAll(from, to));
  return replaceResources(
    observation,
    observation.resources.map((resource) => ({ ...resource, target: edit(resource.target) })),
  );
}

export function overrideApp(observation, changes) {
  return { ...observation, app: { ...observation.app, ...changes } };
}

/** Returns the observation that Argo CD would report after `rule` is saved. */
export async function addRule(observation, rule) {
  const ignoreDifferences = [...observation.app.ignoreDifferences, rule];
  const config = { ignoreDifferences, overrides: observation.system.overrides };
  const { sync, resources } = await predictAppDiff(observation, config, getNodeJq());
  return {
    ...observation,
    app: { ...observation.app, ignoreDifferences, sync },
    resources: resources.map((status) => ({
      ...status.resource,
      ...status.resourcePrediction?.states,
      sync: status.sync,
    })),
  };
}
