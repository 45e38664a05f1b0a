import { getResourceKey } from '#lib/kubernetes/resource.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { hasSyncOption } from '#lib/model/sync-options.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';
import { getSourceState } from './source-state.ts';

/** How long Argo CD's cluster cache can lag behind a sync. */
const MAX_CACHE_LAG_MS = 30_000;

/** Whether a sync created a resource that is now missing. Returns `undefined` if that cannot be determined. */
export function wasCreatedBySync(context: DiagnosisContext, { ref, deployed }: ObservedResource): boolean | undefined {
  const { app, capabilities } = context.observation;
  if (capabilities.hasDeployedState) return deployed !== undefined;
  if (!app || !capabilities.hasSyncHistory) return undefined;
  const { operation } = app;
  const result = context.memoize(indexSyncResults).get(getResourceKey(ref));
  if (result && !operation?.dryRun) {
    if (result.status === 'Synced') return true;
    if (result.status === 'Pruned') return false;
  }
  if (app.history.length === 0) return app.isHistoryTruncated ? undefined : false;
  const sourceState = context.memoize(getSourceState);
  if (sourceState.isDeployed) return true;
  const listsEveryResource =
    operation?.phase === 'Succeeded' &&
    !operation.isPartial &&
    !operation.dryRun &&
    !hasSyncOption(app, 'ApplyOutOfSyncOnly=true');
  if (listsEveryResource && operation.results.length > 0) return false;
  const deployedManifest = sourceState.hasRevisionChanged ? context.findRenderedManifest('deployed', ref) : undefined;
  if (deployedManifest === null) return false;
  return deployedManifest && !sourceState.changedSettings?.length ? true : undefined;
}

/** Whether the last sync created the missing resource so recently that Argo CD's comparison may predate it. */
export function mayBeMissingFromCache(context: DiagnosisContext, { ref }: ObservedResource): boolean {
  const { operation, comparedAt = '' } = context.app ?? {};
  const result = context.memoize(indexSyncResults).get(getResourceKey(ref));
  // The message of a server-side apply does not say whether it created the object.
  if (!operation || operation.dryRun || !/ (created|serverside-applied)$/.test(result?.message ?? '')) return false;
  const finishedAtMs = Date.parse(operation.finishedAt ?? operation.startedAt ?? '');
  return Date.parse(comparedAt) <= finishedAtMs || context.nowMs - finishedAtMs < MAX_CACHE_LAG_MS;
}

/** A result has the destination namespace even if the resource is cluster-scoped, so each has two keys. */
function indexSyncResults({ app }: DiagnosisContext) {
  return new Map(
    app?.operation?.results.flatMap((result) => [
      [getResourceKey({ ...result.ref, namespace: '' }), result],
      [getResourceKey(result.ref), result],
    ]),
  );
}
