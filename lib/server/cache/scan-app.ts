import type { ApplicationSource } from '#lib/model/application-source.ts';
import type { AppId, ObservedApp } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { identifyFindings, type FindingIdentity } from '#lib/report/accept/finding-identity.ts';
import type { AppReport } from '#lib/report/app-report.ts';
import { buildAppReportInTask, buildSummaryReportInTask } from '#lib/report/build-report.ts';
import { readObservation } from '#lib/services/observe-app.ts';
import type { Clock } from '#lib/utils/clock.ts';
import { runTaskInSlices } from '#lib/utils/task.ts';
import { waitForTimeSlice } from '../process/event-loop.ts';
import { getAcceptFile } from '../process/serve-settings.ts';
import type { TimedPrefetch } from './prefetch-cache.ts';

export interface ScanResult {
  observation: AppObservation;
  /** Has fixes and sync plans only after a foreground scan. */
  report: AppReport;
  /** By finding id. Undefined without an accept file. */
  identities?: Map<string, FindingIdentity>;
  includeSyncedResources: boolean;
  /** Start time of the scan. Later changes may be missing from the result. */
  startedAt: number;
}

export interface ScanOptions {
  includeSyncedResources: boolean;
  priority: 'foreground' | 'background';
  timedPrefetch?: TimedPrefetch;
  /** Called once the Application has been fetched. A later error may be specific to its destination cluster. */
  onAppFetched?: (app: ObservedApp) => void;
}

/** Never allows an implicit refresh, even in the foreground, because app pages are also prefetched and polled. */
export async function scanApp(
  source: ApplicationSource,
  { namespace, name }: AppId,
  { includeSyncedResources, priority, timedPrefetch, onAppFetched }: ScanOptions,
  clock: Clock,
): Promise<ScanResult> {
  const requestedAt = clock.now();
  const prefetchedReader = await timedPrefetch?.prefetch.openApp({ namespace, name }, priority);
  // The result is as old as the prefetch, so a watch event since then causes another scan.
  const startedAt = timedPrefetch && prefetchedReader ? timedPrefetch.startedAt : requestedAt;
  const reader = prefetchedReader ?? (await source.openApp({ namespace, name }, { priority, allowRefresh: false }));
  onAppFetched?.(reader.app);
  const observation = await readObservation(source, reader, { includeSyncedResources });
  await waitForTimeSlice();
  const buildReport = priority === 'foreground' ? buildAppReportInTask : buildSummaryReportInTask;
  const report = await runTaskInSlices(buildReport(observation));
  const identities = getAcceptFile() && (await identifyFindings(observation, report));
  return { observation, report, identities, includeSyncedResources, startedAt };
}
