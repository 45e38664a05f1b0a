import PQueue from 'p-queue';
import * as z from 'zod/mini';
import { ArgoCdError, isArgoCdError } from '#lib/importers/argocd/errors.ts';
import { getAppKey, type AppStatus } from '#lib/model/application.ts';
import type { AppFilter, ApplicationSource, AppPrefetch, AppReader } from '#lib/model/application-source.ts';
import type { AppObservation, SystemSettings } from '#lib/model/observation.ts';
import { CircuitBreaker } from '#lib/utils/circuit-breaker.ts';
import { readObservation, type EvidenceRequester } from './observe-app.ts';
import { toReportedError, type ReportedError } from './reported-error.ts';
import { openAppByName } from './resolve-app-name.ts';

export const APP_SELECTION_SCHEMA = z.object({
  /** Each is `name` or `namespace/name`. If there are none, the apps are listed. */
  apps: z._default(z.array(z.string()), []),
  projects: z.optional(z.array(z.string())),
  /** A Kubernetes label selector. */
  selector: z.optional(z.string()),
});

export type AppSelection = z.input<typeof APP_SELECTION_SCHEMA>;
export type ProgressListener = (completedCount: number, totalCount: number) => void;

interface ObserveAppsOptions<ListedApp extends AppStatus, Result> {
  listApps: (filter: AppFilter) => Promise<ListedApp[]>;
  /** Filters the listed apps. Named apps are always included. */
  shouldInclude?: (app: ListedApp, system: SystemSettings) => boolean;
  /** Applies to listed apps. Always true for named apps. */
  includeSyncedResources: boolean;
  requestEvidence?: EvidenceRequester;
  /** Only its result is retained, so that the Observations are never all in memory. Can run twice for an app. */
  processObservation: (observation: AppObservation) => Result | Promise<Result>;
  onProgress?: ProgressListener;
}

export interface ObserveAppsResult<Result> {
  /** In the order of the names, or of the list. */
  results: Result[];
  errors: ReportedError[];
  /** Listed apps that are marked skip-reconcile, or whose deletion the source confirmed. */
  skipped: ReportedError[];
  /** The number of apps that matched the selection, before `shouldInclude`. */
  matchedCount: number;
  /** The apps that matched. Empty if apps were selected by name. */
  listedApps: AppStatus[];
  system: SystemSettings;
}

/** `listedApp` is undefined for an app that was selected by name. */
interface ScanTarget {
  appName: string;
  listedApp?: AppStatus;
}

interface TargetScan<Result> {
  target: ScanTarget;
  /** Empty if the app could not be read. */
  results: Result[];
  errors: ReportedError[];
  skipped: ReportedError[];
}

// Twice the limit on concurrent requests, so that the request queue stays full.
const MAX_CONCURRENT_APPS = 16;
const LISTED_APP_OPTIONS = { priority: 'batch', allowRefresh: false } as const;
const OUTAGE_LIMITS = { failureThreshold: MAX_CONCURRENT_APPS, initialOpenMs: Infinity, maxOpenMs: Infinity };

/** Observes the selected apps. An app that cannot be read is reported in `errors` and does not stop the others. */
export async function observeApps<ListedApp extends AppStatus, Result>(
  source: ApplicationSource,
  selection: AppSelection,
  options: ObserveAppsOptions<ListedApp, Result>,
): Promise<ObserveAppsResult<Result>> {
  const { targets, matchedCount, listedApps, system } = await selectTargets(source, selection, options);
  // Counts only failures to get the Application, which do not depend on its destination cluster.
  const outageBreaker = new CircuitBreaker<ArgoCdError>(OUTAGE_LIMITS);
  let completedCount = 0;

  async function openTarget({ appName, listedApp }: ScanTarget, prefetch?: AppPrefetch): Promise<AppReader> {
    const outage = outageBreaker.getOpenReason();
    if (outage) throw outage;
    try {
      const reader = listedApp
        ? ((await prefetch?.openApp(listedApp, 'batch')) ?? (await source.openApp(listedApp, LISTED_APP_OPTIONS)))
        : await openAppByName(source, appName);
      outageBreaker.recordSuccess();
      return reader;
    } catch (error) {
      if (isArgoCdError(error) && (error.isTransient || error.kind === 'unauthenticated')) {
        outageBreaker.recordFailure(error);
      }
      throw error;
    }
  }

  async function scanTarget(target: ScanTarget, prefetch?: AppPrefetch): Promise<TargetScan<Result>> {
    const { appName, listedApp } = target;
    const scan: TargetScan<Result> = { target, results: [], errors: [], skipped: [] };
    try {
      const observation = await readObservation(source, await openTarget(target, prefetch), {
        includeSyncedResources: !listedApp || options.includeSyncedResources,
        requestEvidence: options.requestEvidence,
        onTransientError: (error) => scan.errors.push(toReportedError(error, appName)),
      });
      scan.results.push(await options.processObservation(observation));
    } catch (error) {
      const skipReason = listedApp && (await findSkipReason(source, listedApp, error));
      (skipReason ? scan.skipped : scan.errors).push(toReportedError(skipReason ?? error, appName));
    }
    return scan;
  }

  const queue = new PQueue({ concurrency: MAX_CONCURRENT_APPS });
  const listedTargets = targets.flatMap(({ listedApp }) => listedApp ?? []);
  const filter = { projects: selection.projects, selector: selection.selector };
  const prefetch = await source.prefetchApps(listedTargets, matchedCount, filter);
  const reportProgress = () => options.onProgress?.(++completedCount, targets.length);
  const firstScans = await queue.addAll(
    targets.map((target) => () => scanTarget(target, prefetch).finally(reportProgress)),
  );
  // A diff must not be diagnosed with the revision or the operation of an earlier Application.
  const changedAppKeys = await prefetch?.findChangedAppKeys();
  const scans = await Promise.all(
    firstScans.map((scan) =>
      changedAppKeys?.has(scan.target.appName) ? queue.add(() => scanTarget(scan.target)) : scan,
    ),
  );
  return {
    results: scans.flatMap(({ results }) => results),
    errors: scans.flatMap(({ errors }) => errors),
    skipped: scans.flatMap(({ skipped }) => skipped),
    matchedCount,
    listedApps,
    system: await system,
  };
}

async function findSkipReason(source: ApplicationSource, app: AppStatus, error: unknown) {
  if (!isArgoCdError(error)) return undefined;
  if (error.kind === 'not-reconciled') return error;
  // A revoked permission is also reported as `not-found`, and must not let the scan pass.
  if (error.kind !== 'not-found' || !(await source.isAppDeleted(app))) return undefined;
  return new ArgoCdError('not-found', `App ${getAppKey(app)} was deleted during the scan.`);
}

async function selectTargets<ListedApp extends AppStatus>(
  source: ApplicationSource,
  selection: AppSelection,
  { listApps, shouldInclude = () => true }: ObserveAppsOptions<ListedApp, unknown>,
): Promise<{
  targets: ScanTarget[];
  matchedCount: number;
  listedApps: AppStatus[];
  system: SystemSettings | Promise<SystemSettings>;
}> {
  const { apps: appNames, projects, selector } = APP_SELECTION_SCHEMA.parse(selection);
  const isFiltered = Boolean(projects || selector);
  if (appNames.length > 0) {
    if (isFiltered) throw new Error('App names cannot be combined with --project or --selector.');
    const targets = [...new Set(appNames)].map((appName) => ({ appName }));
    const system = source.getSystemSettings();
    // An invalid login rejects the whole scan. A single app is requested meanwhile, which saves a round trip.
    if (targets.length > 1) await system;
    else system.catch(() => {});
    return { targets, matchedCount: targets.length, listedApps: [], system };
  }

  const [apps, system] = await Promise.all([listApps({ projects, selector }), source.getSystemSettings()]);
  if (apps.length === 0) {
    throw new ArgoCdError(
      'not-found',
      `No app ${isFiltered ? 'matches --project and --selector' : 'is visible to this login'}, so nothing was scanned. Compare with \`argocd app list\`; reading an app needs the "applications, get" permission.`,
    );
  }
  const targets = apps
    .filter((app) => shouldInclude(app, system))
    .map((app) => ({ appName: getAppKey(app), listedApp: app }));
  return { targets, matchedCount: apps.length, listedApps: apps, system };
}
