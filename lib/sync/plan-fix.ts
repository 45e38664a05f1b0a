import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { getResourceKey, groupByResource } from '#lib/kubernetes/resource.ts';
import type { Observation, ObservedResource } from '#lib/model/observation.ts';
import { memoizePerObservation } from '#lib/model/observation-context.ts';
import { planDeclaredResource, planExtraResource, type ResourcePlan } from './plan-resource.ts';

/** The state of one resource once a fix is applied. */
export interface FixedState {
  live: JsonObject | null;
  target: JsonObject | null;
  /** The app's sync options, if the fix changes them. */
  syncOptions?: string[];
}

const getFindingsByResource = memoizePerObservation((observation: Observation) =>
  groupByResource(getDiagnosis(observation).findings),
);

/** What a sync with prune does to `resource` after a fix. Undefined if neither Git nor the cluster has it then. */
export function planFixedResource(
  observation: Observation,
  resource: ObservedResource,
  { live, target, syncOptions }: FixedState,
): ResourcePlan | undefined {
  const findings = getFindingsByResource(observation).get(getResourceKey(resource.ref)) ?? [];
  const fixed =
    syncOptions && observation.app ? { ...observation, app: { ...observation.app, syncOptions } } : observation;
  if (target) return planDeclaredResource(fixed, { resource, live, target, findings });
  return live ? planExtraResource(fixed, { ...resource, live, target, sync: 'OutOfSync' }, true) : undefined;
}
