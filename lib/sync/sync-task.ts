import type { Observation, ObservedResource } from '#lib/model/observation.ts';
import { getAppSyncOptions, getResourceSyncOptions, SERVER_SIDE_APPLY_OPTION } from '#lib/model/sync-options.ts';
import { isVersionAtLeast } from '#lib/diff/version.ts';

export const SYNC_PHASES = ['PreSync', 'Sync', 'PostSync'] as const;
export type SyncPhase = (typeof SYNC_PHASES)[number];

export interface SyncOrder {
  phase: SyncPhase;
  wave: number;
}

export interface ApplyOptions {
  method: 'client-side' | 'server-side' | 'replace';
  force: boolean;
}

/** Negative if `left` runs before `right`, and 0 if they run together. */
export function compareSyncOrder(left: SyncOrder, right: SyncOrder): number {
  return SYNC_PHASES.indexOf(left.phase) - SYNC_PHASES.indexOf(right.phase) || left.wave - right.wave;
}

/** Resolves the sync options of the app and of one resource, as `applyObject` in gitops-engine does. */
export function getApplyOptions(
  { app, system }: Observation,
  { live, target }: Pick<ObservedResource, 'live' | 'target'>,
): ApplyOptions {
  const targetOptions = getResourceSyncOptions(target);
  const readsLiveOptions = isVersionAtLeast(system.version, 3, 3, 14);
  const resourceOptions = [...targetOptions, ...(readsLiveOptions ? getResourceSyncOptions(live) : [])];
  // Argo CD does not read Force=true from the app's sync options.
  const force = resourceOptions.includes('Force=true');
  if ([...getAppSyncOptions(app), ...resourceOptions].includes('Replace=true')) return { method: 'replace', force };
  const isServerSide =
    [...getAppSyncOptions(app), ...targetOptions].includes(SERVER_SIDE_APPLY_OPTION) &&
    !targetOptions.includes('ServerSideApply=false');
  return { method: isServerSide ? 'server-side' : 'client-side', force };
}
