import type { JsonObject } from '#lib/json/json.ts';
import type { Observation } from '#lib/model/observation.ts';
import {
  COMPARE_OPTIONS_ANNOTATION,
  getAppSyncOptions,
  getResourceSyncOptions,
  parseOptionsAnnotation,
  SERVER_SIDE_APPLY_OPTION,
} from '#lib/model/sync-options.ts';
import { isVersionAtLeast } from './version.ts';

type DiffSettings = Pick<Observation, 'app' | 'system'>;

/** Since Argo CD 3.6, `ServerSideApply=true` selects the server-side diff, and the structured merge diff is removed. */
function hasStructuredMergeDiff({ system }: DiffSettings): boolean {
  return !isVersionAtLeast(system.version, 3, 6);
}

/** Whether the Application's own options enable the server-side diff. The controller's flag is not exposed by the API. */
export function isServerSideDiffRequested(settings: DiffSettings): boolean {
  if (!settings.app) return false;
  const { annotations, syncOptions } = settings.app;
  const compareOptions = parseOptionsAnnotation(annotations[COMPARE_OPTIONS_ANNOTATION]);
  if (compareOptions.includes('ServerSideDiff=false')) return false;
  return (
    compareOptions.includes('ServerSideDiff=true') ||
    (!hasStructuredMergeDiff(settings) && syncOptions.includes(SERVER_SIDE_APPLY_OPTION))
  );
}

/** Whether `target` is compared with the structured merge diff, unless the server-side diff is enabled. */
export function isStructuredMergeDiff(settings: DiffSettings, target: JsonObject): boolean {
  const syncOptions = [...getAppSyncOptions(settings.app), ...getResourceSyncOptions(target)];
  return hasStructuredMergeDiff(settings) && syncOptions.includes(SERVER_SIDE_APPLY_OPTION);
}
