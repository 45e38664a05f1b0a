import { isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import { toPathSegments } from '#lib/json/path.ts';
import type { Difference } from '#lib/json/structural-diff.ts';
import { getLastApplied, LAST_APPLIED_PATH } from '#lib/kubernetes/last-applied.ts';
import { findFieldOwners } from '#lib/kubernetes/managed-fields.ts';
import { getAnnotation, isSecret, TRACKING_ID_ANNOTATION } from '#lib/kubernetes/resource.ts';
import { detectEquivalence, isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { hasSyncOption, RESPECT_IGNORE_DIFFERENCES_OPTION } from '#lib/model/sync-options.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';
import type { FieldDiff } from '../../field-diff.ts';
import { getPathKey, getRawDifferences } from '../../resource-diffs.ts';
import { classifyFieldManager, getNonStatusManagers, isAppliedServerSide } from '../ownership/field-managers.ts';

/** Allows for rounding and clock skew between the API server's and Argo CD's timestamps. */
export const TIMESTAMP_TOLERANCE_MS = 2000;

/** Returns the last-applied configuration, or `null` unless this app's most recent apply wrote it. */
export function getTrustedLastApplied(context: DiagnosisContext, resource: ObservedResource): JsonObject | null {
  if (resource.deployed) return resource.deployed;
  const { live, target } = resource;
  const lastApplied = getLastApplied(live);
  if (!live || !lastApplied) return null;
  const appliedTrackingId = getAnnotation(lastApplied, TRACKING_ID_ANNOTATION);
  const targetTrackingId = getAnnotation(target, TRACKING_ID_ANNOTATION);
  if (appliedTrackingId && targetTrackingId && appliedTrackingId !== targetTrackingId) return null;
  // Server-side apply does not update an existing annotation.
  if (isAppliedServerSide(resource, context)) return null;
  const isWrittenByGitOps = findFieldOwners(live, LAST_APPLIED_PATH).every(
    (entry) => classifyFieldManager(entry, resource, context).role === 'gitops',
  );
  return isWrittenByGitOps ? lastApplied : null;
}

/**
 * Whether `RespectIgnoreDifferences` applied the live value instead of the target value. The option copies live values
 * into `lastApplied`, so a live value that equals the applied one and has no other manager was not set by a webhook.
 */
export function wasSkippedOnSync(diff: FieldDiff, lastApplied: JsonObject): boolean {
  const { type, visibility, isManagedOnlyByGitOps, isMasked, liveValue, targetValue } = diff;
  return (
    type === 'changed' &&
    visibility === 'diff' &&
    isManagedOnlyByGitOps &&
    !isMasked &&
    !detectEquivalence(liveValue, targetValue) &&
    isJsonEqual(diff.getManifestValue(lastApplied), liveValue)
  );
}

/**
 * Returns the path keys of fields that were removed from the target manifest since the last server-side apply.
 * An Apply entry in `managedFields` lists only the fields that were sent.
 */
export function findAppliedPathsNotInTarget(
  context: DiagnosisContext,
  resource: ObservedResource,
): ReadonlySet<string> {
  const { live, ref } = resource;
  const respectsRules = hasSyncOption(context.app, RESPECT_IGNORE_DIFFERENCES_OPTION);
  if (!live || isSecret(ref) || respectsRules || !isAppliedServerSide(resource, context)) return new Set();
  const wasApplied = ({ path, type, live: liveValue }: Difference) =>
    type === 'live-only' &&
    !isEmptyValue(liveValue) &&
    findFieldOwners(live, toPathSegments('live', path)).some(
      (entry) =>
        entry.operation === 'Apply' &&
        !entry.atomicAncestorPath &&
        classifyFieldManager(entry, resource, context).role === 'gitops',
    );
  const { differences } = getRawDifferences(resource);
  return new Set(differences.filter(wasApplied).map(({ path }) => getPathKey(path)));
}

/** Detects a partial or failed sync that is not recorded: it has no history entry and is not the latest operation. */
export function wasAppliedOutsideHistory(context: DiagnosisContext, resource: ObservedResource): boolean {
  const { history = [], operation } = context.app ?? {};
  const lastFullSyncMs = Date.parse(history.at(-1)?.deployedAt ?? '');
  return getNonStatusManagers(resource, context).some(({ name, time = '' }) => {
    const isAfterLastFullSync = Date.parse(time) > lastFullSyncMs + TIMESTAMP_TOLERANCE_MS;
    const isDuringLatestOperation = time >= (operation?.startedAt ?? '') && time <= (operation?.finishedAt ?? time);
    return name === 'argocd-controller' && isAfterLastFullSync && !isDuringLatestOperation;
  });
}
