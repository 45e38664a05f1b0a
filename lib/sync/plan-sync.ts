import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { getResourceKey, groupByResource } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource, getSyncStatus, type Observation } from '#lib/model/observation.ts';
import type { SyncConstraints } from '#lib/model/sync-constraints.ts';
import {
  compareEffects,
  type SyncEffect,
  type SyncFailure,
  type SyncPlan,
  type SyncPlans,
} from '#lib/model/sync-plan.ts';
import { runTask, type Task } from '#lib/utils/task.ts';
import { memoizePerObservation } from '#lib/model/observation-context.ts';
import { getSyncWave } from '#lib/model/sync-options.ts';
import { findAppFailures, isBlockingFailure } from './app-failures.ts';
import { isDryRunSupported } from './dry-run-batches.ts';
import type { DryRunResults } from './dry-run-result.ts';
import { createHookEffect, findHookFailures, findHooks, isHookManifest, type Hook } from './hooks.ts';
import { buildSummary } from './plan-messages.ts';
import {
  describeAutomatedSync,
  describeProtectedResources,
  describeUnreadConstraints,
  describeUnverifiedResources,
  findUncertainties,
} from './plan-warnings.ts';
import { planDeclaredResource, planExtraResource, type ResourcePlan } from './plan-resource.ts';
import { findCascadingDeletions, markRenamedStatefulSets } from './prune-dependents.ts';
import { appliesRegeneratedResource } from './regenerated-resources.ts';
import { compareSyncOrder, type SyncOrder } from './sync-task.ts';
import { findWaveDeadlocks } from './wave-dependencies.ts';

export interface PlanOptions {
  prune?: boolean;
  /** Without these, the plan rests on static checks. */
  dryRuns?: DryRunResults;
  /** For an observation with hypothetical manifests: the findings of the real one, which say who changed each live field. */
  findings?: Finding[];
  constraints?: SyncConstraints;
  /** Another render of the same commit, which reveals generated values. */
  secondRender?: JsonObject[];
}

const getPlanCache = memoizePerObservation((): { plans?: Map<string, ResourcePlan> } => ({}));

/** The static plan of each resource that Git declares, by resource key. */
export function getResourcePlans(observation: Observation, givenFindings?: Finding[]): Map<string, ResourcePlan> {
  return getPlanCache(observation).plans ?? runTask(getResourcePlansInTask(observation, givenFindings));
}

export function* getResourcePlansInTask(observation: Observation, givenFindings?: Finding[]) {
  return (getPlanCache(observation).plans ??= yield* planResources(observation, givenFindings));
}

function* planResources(observation: Observation, givenFindings?: Finding[]): Task<Map<string, ResourcePlan>> {
  const findings = groupByResource(givenFindings ?? getDiagnosis(observation).findings);
  const plans = new Map<string, ResourcePlan>();
  for (const resource of observation.resources) {
    const { ref, live, target } = resource;
    const key = getResourceKey(ref);
    // When the comparison failed, a resource without a live state is not known to be missing.
    if (!target || isHookManifest(target) || (getSyncStatus(observation) === 'Unknown' && !live)) continue;
    plans.set(key, planDeclaredResource(observation, { resource, live, target, findings: findings.get(key) ?? [] }));
    yield;
  }
  return plans;
}

/** The static plans of a report. */
export const getSyncPlans = memoizePerObservation((observation: Observation): SyncPlans => ({
  withoutPrune: planSync(observation),
  withPrune: planPrune(observation, true).some(({ effects }) => effects.length > 0)
    ? planSync(observation, { prune: true })
    : undefined,
}));

/** Predicts a manual sync of the whole app with its own sync options. */
export function planSync(observation: Observation, options: PlanOptions = {}): SyncPlan {
  const { prune = false, dryRuns, findings, constraints = observation.fetchedEvidence.syncConstraints ?? {} } = options;
  const declaredPlans = [...getResourcePlans(observation, findings)].map(([key, plan]) => {
    const dryRun = dryRuns?.get(key);
    return dryRun && plan.apply ? planDeclaredResource(observation, { ...plan.apply, dryRun }) : plan;
  });
  const plans = [...declaredPlans, ...planPrune(observation, prune)];
  const hooks = findHooks(observation);
  const appFailures = findAppFailures(observation, hooks, constraints);
  const deniedKeys = groupByResource(appFailures);
  const failures = [
    ...appFailures,
    ...[
      ...plans.flatMap((plan) => plan.failures),
      ...hooks.flatMap((hook) => findHookFailures(observation, hook)),
      ...findWaveDeadlocks(observation, hooks),
    ].filter(({ resource }) => !resource || !deniedKeys.has(getResourceKey(resource))),
  ];
  const directEffects = [...plans.flatMap((plan) => plan.effects), ...hooks.map(createHookEffect)];
  const effects = markRenamedStatefulSets(observation, [
    ...directEffects,
    ...findCascadingDeletions(observation, directEffects),
  ]).sort(compareEffects);
  const secondRender = options.secondRender ?? observation.fetchedEvidence.rerendered;
  const isOutOfSyncAfter =
    plans.some((one) => one.isOutOfSyncAfter) ||
    (secondRender !== undefined && appliesRegeneratedResource(observation, plans, secondRender));
  const uncertainties = findUncertainties(observation, hooks);

  const plan = {
    prune,
    outcome: getOutcome(failures, uncertainties),
    verified:
      dryRuns !== undefined &&
      isDryRunSupported(observation.system.version) &&
      getSyncStatus(observation) !== 'Unknown' &&
      plans.every(({ isVerified }) => isVerified),
    syncStatusAfter: failures.length > 0 || isOutOfSyncAfter ? 'OutOfSync' : 'Synced',
    failures,
    effects: markUnreachedEffects(observation, hooks, effects, failures),
  } as const;
  const pruneEffects = planPrune(observation, true).flatMap((one) => one.effects);
  return {
    ...plan,
    summary: buildSummary(plan, prune ? [] : pruneEffects),
    warnings: [
      describeAutomatedSync(observation, pruneEffects.length > 0),
      ...uncertainties,
      describeProtectedResources(observation),
      ...describeUnverifiedResources(plans, dryRuns),
      options.constraints && describeUnreadConstraints(options.constraints),
    ].filter((warning) => warning !== undefined),
  };
}

function planPrune(observation: Observation, prune: boolean): ResourcePlan[] {
  // When rendering fails, every live resource looks extraneous.
  if (getSyncStatus(observation) === 'Unknown') return [];
  return observation.resources.flatMap((resource) =>
    resource.live && !resource.target
      ? [planExtraResource(observation, { ...resource, live: resource.live }, prune)]
      : [],
  );
}

function getOutcome(failures: SyncFailure[], uncertainties: string[]): SyncPlan['outcome'] {
  if (failures.length > 0) return failures.some(isBlockingFailure) ? 'blocked' : 'fails';
  return uncertainties.length > 0 ? 'unknown' : 'succeeds';
}

/** A sync stops after the wave in which something fails, so it does not reach the later waves. */
function markUnreachedEffects(observation: Observation, hooks: Hook[], effects: SyncEffect[], failures: SyncFailure[]) {
  const hooksByKey = new Map(hooks.map((hook) => [getResourceKey(hook.ref), hook]));
  const getOrder = (ref: SyncEffect['resource']): SyncOrder => {
    const hook = hooksByKey.get(getResourceKey(ref));
    const manifest = hook?.manifest ?? findObservedResource(observation, ref)?.target ?? null;
    return { phase: hook?.phases[0] ?? 'Sync', wave: getSyncWave(manifest) };
  };
  const [firstFailure] = failures
    .flatMap(({ resource }) => (resource ? [getOrder(resource)] : []))
    .sort(compareSyncOrder);
  if (!firstFailure) return effects;
  // Pruning has an order of its own, so a deletion is always presented as reached.
  return effects.map((effect) =>
    effect.type !== 'delete' && effect.type !== 'keep' && compareSyncOrder(getOrder(effect.resource), firstFailure) > 0
      ? {
          ...effect,
          message: `${effect.message} This is in a later wave than the failure, so it waits until that is fixed.`,
        }
      : effect,
  );
}
