import type { AppObservation, SystemSettings } from '#lib/model/observation.ts';

/**
 * Passes each of a set of apps, with its Synced resources, to `processObservation`. The CLI's scanner reads a source,
 * and the server's reads a session's cache. A scanner reports its own progress and errors.
 */
export type AppScanner = <Result>(
  processObservation: (observation: AppObservation) => Promise<Result>,
) => Promise<AppScan<Result>>;

export interface AppScan<Result> {
  /** One for each app that was read, in the order of the apps. */
  results: Result[];
  /** No app that the user can list was filtered out, skipped or unreadable. */
  coversAllApps: boolean;
  system: SystemSettings;
}
