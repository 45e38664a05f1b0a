import type { FixDescriptor } from '#lib/diagnosis/cause.ts';
import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import { getNestedField } from '#lib/json/json.ts';
import { formatResourceName, getResourceKey } from '#lib/kubernetes/resource.ts';
import { validateObject } from '#lib/kubernetes/validation/validate-object.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource, type Observation } from '#lib/model/observation.ts';
import { getEffectiveType, isDisruptiveEffect, type SyncEffect, type SyncFailure } from '#lib/model/sync-plan.ts';
import { createEffect } from '#lib/sync/apply-effects.ts';
import { isHookManifest } from '#lib/sync/hooks.ts';
import { planFixedResource } from '#lib/sync/plan-fix.ts';
import { isPrunable } from '#lib/sync/plan-resource.ts';
import { getResourcePlans } from '#lib/sync/plan-sync.ts';

/** What a sync does to the finding's resource once a fix is applied. */
export interface FixVerification {
  effects: SyncEffect[];
  failures: SyncFailure[];
  /** Disruptions that the sync causes only because of the fix. */
  addedDisruptions: SyncEffect[];
  /** The fix makes the object invalid, or disrupts a workload in order to remove noise. */
  isHarmful: boolean;
  requiresPrune: boolean;
}

export function hasPlannableSteps(fix: FixDescriptor): boolean {
  return Boolean(fix.edits ?? fix.liveEdits ?? fix.deletesResource ?? fix.removesManifest ?? fix.appSyncOptions);
}

/** Applies the fix's steps to the resource and plans it again. Undefined if Argo CD does not compare the resource. */
export function verifyFix(observation: Observation, finding: Finding, fix: FixDescriptor): FixVerification | undefined {
  const resource = findObservedResource(observation, finding.resource);
  if (!resource) return undefined;
  const { ref } = resource;
  const edit = (object: typeof resource.live, edits: FixDescriptor['edits']) =>
    object && edits ? applyManifestEdits(object, edits) : object;
  const live = fix.deletesResource ? null : edit(resource.live, fix.liveEdits);
  // A sync does not change a released field, as if Git declared its live value.
  const releases = fix.releasedPaths?.map((segments) => ({ segments, value: getNestedField(live, ...segments) }));
  const target = fix.removesManifest ? null : edit(edit(resource.target, fix.edits), releases);

  const baseline = getResourcePlans(observation).get(getResourceKey(ref));
  const { effects = [], failures = [] } =
    target && isHookManifest(target)
      ? { effects: [createEffect('hook', ref, `Runs ${formatResourceName(ref)} as a hook.`)] }
      : ((baseline && !hasPlannableSteps(fix)
          ? baseline
          : planFixedResource(observation, resource, { live, target, syncOptions: fix.appSyncOptions })) ?? {});

  // A fix that lets a failing sync proceed is not the cause of changes that Git already declares.
  const isUnblocked = Boolean(baseline?.failures.length);
  const addedDisruptions = effects.filter(
    (effect) =>
      isDisruptiveEffect(effect) &&
      hasPlannableSteps(fix) &&
      (!isUnblocked || effect.type === 'delete') &&
      !baseline?.effects.some(({ type, message }) => type === effect.type && message === effect.message),
  );
  // A fix for noise must preserve the live value, even if a sync without the fix would overwrite it too.
  const overwritesOwnField = effects.some(
    (effect) =>
      (getEffectiveType(effect) === 'scale' && effect.path === finding.path) ||
      (effect.dataLoss && finding.path?.startsWith('/data')),
  );
  const isDisruptive = overwritesOwnField || addedDisruptions.some((effect) => getEffectiveType(effect) !== 'restart');
  const countViolations = (manifest: typeof target) => (manifest ? validateObject(ref, manifest).length : 0);
  // An apply can succeed by merging with the live object, but an invalid manifest cannot create the object again.
  const violationCount = fix.edits ? countViolations(target) : 0;
  const addsFailure =
    (failures.length > 0 && !isUnblocked) || (violationCount > 0 && violationCount > countViolations(resource.target));
  const isHarmful =
    hasPlannableSteps(fix) && (addsFailure || (finding.verdict === 'noise' && !fix.removesManifest && isDisruptive));
  const requiresPrune = !target && isPrunable(observation, { ...resource, live, target });
  return { effects, failures, addedDisruptions, isHarmful, requiresPrune };
}
