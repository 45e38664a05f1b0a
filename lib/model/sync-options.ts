import type { ObservedApp } from './application.ts';
import type { Json, JsonObject } from '#lib/json/json.ts';
import { getAnnotation } from '#lib/kubernetes/resource.ts';

export const SYNC_OPTIONS_ANNOTATION = 'argocd.argoproj.io/sync-options';
export const SYNC_WAVE_ANNOTATION = 'argocd.argoproj.io/sync-wave';
export const COMPARE_OPTIONS_ANNOTATION = 'argocd.argoproj.io/compare-options';
export const SERVER_SIDE_APPLY_OPTION = 'ServerSideApply=true';
export const RESPECT_IGNORE_DIFFERENCES_OPTION = 'RespectIgnoreDifferences=true';

/** Parses the comma-separated value of the sync-options or compare-options annotation. */
export function parseOptionsAnnotation(annotation: string | undefined): string[] {
  return annotation?.split(',').map((option) => option.trim()) ?? [];
}

export function getResourceSyncOptions(manifest: Json | undefined): string[] {
  return parseOptionsAnnotation(getAnnotation(manifest, SYNC_OPTIONS_ANNOTATION));
}

export function getAppSyncOptions(app: ObservedApp | undefined): string[] {
  return app?.syncOptions ?? [];
}

/** Also checks the last operation, because a manual sync can specify its own options. */
export function hasSyncOption(app: ObservedApp | undefined, option: string): boolean {
  return getAppSyncOptions(app).includes(option) || app?.operation?.syncOptions.includes(option) === true;
}

export function getSyncWave(object: JsonObject | null): number {
  const waves = [SYNC_WAVE_ANNOTATION, 'helm.sh/hook-weight'].map((key) => getAnnotation(object, key) ?? '');
  return Number(waves.find((wave) => /^[+-]?\d+$/.test(wave)) ?? 0);
}

/** The value of the `Prune` option, such as `false` or `confirm`. The live object's annotation overrides the app's. */
export function getPruneOption(app: ObservedApp | undefined, live: JsonObject): string | undefined {
  return [...getResourceSyncOptions(live), ...getAppSyncOptions(app)]
    .find((option) => option.startsWith('Prune='))
    ?.slice('Prune='.length);
}
