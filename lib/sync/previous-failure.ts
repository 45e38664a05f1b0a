import { PATCH_ERROR_PATTERN } from '#lib/diagnosis/evidence/failures.ts';
import { isSameSourceVersion } from '#lib/diagnosis/evidence/source/source-state.ts';
import { formatResourceName, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { ResourceResult } from '#lib/model/application.ts';
import type { Observation } from '#lib/model/observation.ts';
import type { SyncFailure } from '#lib/model/sync-plan.ts';
import { getServerErrorType } from './apply-failures.ts';
import type { PlannedApply } from './plan-apply.ts';

/** The results of the last sync for `ref`. A result has the destination namespace even for a cluster-scoped kind. */
export function findPreviousResults(
  { app }: Observation,
  { group, kind, name, namespace }: ResourceRef,
): ResourceResult[] {
  if (!app?.operation || app.operation.phase === 'Succeeded') return [];
  return app.operation.results.filter(
    ({ ref }) =>
      ref.name === name && ref.kind === kind && ref.group === group && (!namespace || ref.namespace === namespace),
  );
}

/** The failure of the last sync of `ref`, if the source and the sync options have not changed since. */
export function findPreviousFailure(observation: Observation, ref: ResourceRef): SyncFailure[] {
  const { app } = observation;
  const result = findPreviousResults(observation, ref).find(({ status }) => status === 'SyncFailed');
  if (!result || !app?.operation || !isSameSourceVersion(app.operation, app)) return [];
  if (app.operation.syncOptions.toSorted().join() !== app.syncOptions.toSorted().join()) return [];
  const message = `The last sync of this revision failed on ${formatResourceName(ref)}: ${result.message}`;
  return [{ type: getServerErrorType(result.message), resource: ref, path: null, message }];
}

/** The last sync's failure, unless the resource was edited or a dry run shows that it no longer applies. */
export function findRepeatedFailure(observation: Observation, apply: PlannedApply, isVerified: boolean): SyncFailure[] {
  const { resource, live, target, ref } = apply;
  if (live !== resource.live || target !== resource.target || resource.sync === 'Synced') return [];
  const failures = findPreviousFailure(observation, ref);
  return failures.filter(({ message }) => !isVerified || PATCH_ERROR_PATTERN.test(message));
}
