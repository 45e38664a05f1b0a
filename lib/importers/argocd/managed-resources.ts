import type { ObservedResource } from '#lib/model/observation.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { mapInTask, runTask, type Task } from '#lib/utils/task.ts';
import { createStateParser } from './resource-states.ts';
import { validateResponse, type ResourceStatus } from './response-schemas.ts';
import { toResourceRef, toSyncStatus } from './convert-application.ts';

/**
 * Parses a managed-resources response and masks its Secrets. `statuses` is the Application's `status.resources`, which
 * determines each sync status. If it is undefined, each item's `modified` flag is used.
 */
export function* parseManagedResourcesInTask(
  response: unknown,
  statuses?: ResourceStatus[],
  parseStates = createStateParser(),
): Task<ObservedResource[]> {
  const statusesByKey = new Map(statuses?.map((entry) => [getResourceKey(toResourceRef(entry)), entry.status]));
  const resources = yield* mapInTask(validateResponse('managedResources', response).items ?? [], (item) => {
    const ref = toResourceRef(item);
    const [target = null, live = null, normalizedLive = null, predictedLive = null] = parseStates(
      item.targetState,
      item.liveState,
      item.normalizedLiveState,
      item.predictedLiveState,
    );
    const itemStatus = item.modified || !target || !live ? 'OutOfSync' : 'Synced';
    const sync = statuses ? toSyncStatus(statusesByKey.get(getResourceKey(ref))) : itemStatus;
    return { ref, sync, live, target, normalizedLive, predictedLive } satisfies ObservedResource;
  });
  // The response comes from a cache that can be stale. An OutOfSync resource that it omits must not appear Synced.
  const keys = new Set(resources.map(({ ref }) => getResourceKey(ref)));
  const missingStatuses = (statuses ?? []).filter(
    (entry) => entry.status === 'OutOfSync' && !entry.hook && !keys.has(getResourceKey(toResourceRef(entry))),
  );
  const noStates = { sync: 'OutOfSync', live: null, target: null, normalizedLive: null, predictedLive: null } as const;
  return [...resources, ...missingStatuses.map((entry) => ({ ref: toResourceRef(entry), ...noStates }))];
}

export function parseManagedResources(...input: Parameters<typeof parseManagedResourcesInTask>): ObservedResource[] {
  return runTask(parseManagedResourcesInTask(...input));
}
