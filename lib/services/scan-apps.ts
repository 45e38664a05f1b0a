import * as z from 'zod/mini';
import type { ApplicationSource } from '#lib/model/application-source.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { shouldTriage } from '#lib/report/needs-triage.ts';
import { APP_SELECTION_SCHEMA, observeApps, type ObserveAppsResult, type ProgressListener } from './observe-apps.ts';

const SCAN_APPS_INPUT_SCHEMA = z.extend(APP_SELECTION_SCHEMA, {
  /** Also scans Synced apps and Synced resources. */
  includeSynced: z._default(z.boolean(), false),
});

export type ScanAppsInput = z.input<typeof SCAN_APPS_INPUT_SCHEMA>;

interface ScanAppsOptions<Result> {
  processObservation: (observation: AppObservation) => Result | Promise<Result>;
  /** Lists each app with its labels and its destination, which is slower in a large fleet. */
  includeAppDetails?: boolean;
  onProgress?: ProgressListener;
}

/** Observes the named apps, or else the listed apps that are not Synced or whose last sync failed or is stuck. */
export function scanApps<Result>(
  source: ApplicationSource,
  input: ScanAppsInput,
  { processObservation, includeAppDetails, onProgress }: ScanAppsOptions<Result>,
): Promise<ObserveAppsResult<Result>> {
  const { includeSynced, ...selection } = SCAN_APPS_INPUT_SCHEMA.parse(input);
  return observeApps(source, selection, {
    listApps: (filter) => (includeAppDetails ? source.listApps(filter) : source.listAppStatuses(filter)),
    shouldInclude: (app) => includeSynced || shouldTriage(app),
    includeSyncedResources: includeSynced,
    processObservation,
    onProgress,
  });
}
