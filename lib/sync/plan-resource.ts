import { translatePath } from '#lib/diff/path-mapping.ts';
import { findRemovedPaths, removeNulls } from '#lib/json/edit.ts';
import { hasClientSideApplier } from '#lib/kubernetes/managed-fields.ts';
import { getAnnotation, formatResourceName, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { getNestedField, type JsonObject } from '#lib/json/json.ts';
import type { Observation, ObservedResource } from '#lib/model/observation.ts';
import { COMPARE_OPTIONS_ANNOTATION, parseOptionsAnnotation, getPruneOption } from '#lib/model/sync-options.ts';
import type { SyncEffect, SyncFailure } from '#lib/model/sync-plan.ts';
import { joinSentences } from '#lib/utils/format.ts';
import { createEffect, findApplyEffects, findLiveEditEffects } from './apply-effects.ts';
import { checkApply } from './apply-failures.ts';
import { describeDeletionDataLoss } from './data-loss.ts';
import { hasIgnoreRules } from './ignored-paths.ts';
import { planApply, type ApplyInput, type PlannedApply } from './plan-apply.ts';
import { findRepeatedFailure } from './previous-failure.ts';
import { isOutOfSyncAfter } from './status-after.ts';
import { getApplyOptions } from './sync-task.ts';

/** What a sync does to one resource. */
export interface ResourcePlan {
  ref: ResourceRef;
  /** Undefined if the sync sends nothing that could change the resource. */
  apply?: PlannedApply;
  failures: SyncFailure[];
  effects: SyncEffect[];
  isOutOfSyncAfter: boolean;
  isVerified: boolean;
}

/** Plans a resource that Git declares. */
export function planDeclaredResource(observation: Observation, input: ApplyInput): ResourcePlan {
  const { ref } = input.resource;
  if (isNoOp(observation, input)) {
    const effects = findLiveEditEffects(ref, input.findings);
    return { ref, failures: [], effects, isOutOfSyncAfter: false, isVerified: true };
  }
  const apply = planApply(observation, input);
  const { failures, isRecreated, isVerified } = checkApply(apply);
  if (failures.length === 0) failures.push(...findRepeatedFailure(observation, apply, isVerified));
  if (failures.length > 0) return { ref, apply, failures, effects: [], isOutOfSyncAfter: true, isVerified };
  return {
    ref,
    apply,
    failures,
    effects: findApplyEffects(apply, isRecreated),
    isOutOfSyncAfter: isOutOfSyncAfter(observation, apply),
    isVerified:
      isVerified || (apply.before !== null && apply.changes.length === 0 && input.dryRun?.status !== 'skipped'),
  };
}

function isNoOp(observation: Observation, input: ApplyInput): boolean {
  const { resource, live, target } = input;
  if (resource.sync !== 'Synced' || live !== resource.live || target !== resource.target) return false;
  if (observation.app?.syncOptions.includes('ApplyOutOfSyncOnly=true')) return true;
  // An edit that Argo CD's diff does not show can still be in a list that the apply replaces.
  if (input.findings.length > 0) return false;
  const { method, force } = getApplyOptions(observation, input);
  if (method === 'server-side' && hasClientSideApplier(live)) return false;
  return method !== 'replace' && !force && !hasIgnoreRules(observation, resource.ref) && !clearsLiveField(input);
}

/** Argo CD's diff drops a null, such as `annotations: null`, which the apply still sends. */
function clearsLiveField({ live, target }: ApplyInput): boolean {
  return findRemovedPaths(target, removeNulls(target)).some((path) => translatePath(path, target, live));
}

/** Whether a sync with prune deletes a live resource that Git does not declare. */
export function isPrunable(observation: Observation, { live, target, sync }: ObservedResource): boolean {
  // A resource without a status is a hook, or has copied another object's tracking annotation.
  return live !== null && target === null && sync !== undefined && getPruneOption(observation.app, live) !== 'false';
}

/** Plans a live resource that Git does not declare. */
export function planExtraResource(
  observation: Observation,
  resource: ObservedResource & { live: JsonObject },
  prune: boolean,
): ResourcePlan {
  const { ref, live, sync } = resource;
  const plan = { ref, failures: [], effects: [], isVerified: true };
  if (!prune || !isPrunable(observation, resource)) {
    const isIgnored = parseOptionsAnnotation(getAnnotation(live, COMPARE_OPTIONS_ANNOTATION)).includes(
      'IgnoreExtraneous',
    );
    return { ...plan, isOutOfSyncAfter: sync !== undefined && !isIgnored };
  }
  const dataLoss = describeDeletionDataLoss(ref, live);
  const message = joinSentences(
    `Deletes ${formatResourceName(ref)}, which is not in Git.`,
    dataLoss,
    getAnnotation(live, 'helm.sh/resource-policy') === 'keep' &&
      "Helm's keep policy does not stop a prune; Prune=false does.",
    getPruneOption(observation.app, live) === 'confirm' && 'The sync waits until the deletion is confirmed.',
    getNestedField(live, 'metadata', 'deletionTimestamp') !== undefined && 'Its deletion has already begun.',
  );
  const effects = [createEffect('delete', ref, message, { dataLoss: Boolean(dataLoss) })];
  return { ...plan, effects, isOutOfSyncAfter: false };
}
