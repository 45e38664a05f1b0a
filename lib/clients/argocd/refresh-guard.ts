import PQueue from 'p-queue';
import { ArgoCdError, isArgoCdError } from '#lib/importers/argocd/errors.ts';
import type { ArgoCdResponse } from '#lib/importers/argocd/response-schemas.ts';
import type { ObservedApp } from '#lib/model/application.ts';
import type { RequestPriority } from '#lib/model/application-source.ts';
import type { Clock } from '#lib/utils/clock.ts';

/** Argo CD caches a diff for 60 minutes by default, and does not rewrite an unchanged one for up to 10. */
const MIN_CACHE_LIFETIME_MS = 50 * 60_000;
/** The controller rewrites the tree only while the diff is cached, so by default it lasts for at most two lifetimes. */
const MAX_TREE_LIFETIME_MS = 130 * 60_000;
/** After this many old diffs were found cached, the server evidently keeps them longer. */
const MAX_VERIFIED_READS = 5;
/** Every resource of these kinds has a health status. */
const KINDS_WITH_HEALTH = new Set(['apps/Deployment', 'apps/StatefulSet', 'apps/DaemonSet', '/Service']);

type AppStatus = ArgoCdResponse<'application'>['status'];
type ResourceStatus = NonNullable<NonNullable<AppStatus>['resources']>[number];

export interface DiffRequest<Result> {
  app: ObservedApp;
  status: AppStatus;
  priority: RequestPriority;
  readDiff: () => Promise<Result>;
  /** Reads the app's current `status.reconciledAt`. */
  readReconciledAt: () => Promise<string | undefined>;
}

/**
 * Keeps a scan from refreshing apps. When a diff has expired from Argo CD's cache, `managed-resources` refreshes the
 * app and then returns 200 (`getCachedAppState`), and automated sync can deploy as a result.
 */
export class RefreshGuard {
  readonly #clock: Pick<Clock, 'now'>;
  readonly #verificationQueue = new PQueue({ concurrency: 1 });
  #verifiedReadCount = 0;
  #hasSeenExpiredDiff = false;

  /** `clock` returns the server's time. */
  constructor(clock: Pick<Clock, 'now'>) {
    this.#clock = clock;
  }

  async readDiff<Result>(request: DiffRequest<Result>): Promise<Result> {
    const { app, status, priority } = request;
    if (isRecentlyCompared(app, this.#clock.now())) {
      if (isResourceTreeLost(status)) throw createLostCacheError();
      return request.readDiff();
    }
    // The tree can outlive the diff, so a cached tree is not enough for an unattended read.
    if (priority === 'background') throw createExpiredDiffError(app, 'Open the app to read or refresh it.');

    const isCached = isResourceTreeCached(status);
    const mayHaveOutlivedDiff = getComparisonAgeMs(app, this.#clock.now()) <= MAX_TREE_LIFETIME_MS;
    if (isCached && !(app.automated && mayHaveOutlivedDiff)) return request.readDiff();
    if (isCached === false) this.#hasSeenExpiredDiff = true;
    if (app.automated || this.#hasSeenExpiredDiff) throw createExpiredDiffError(app);
    if (this.#verifiedReadCount >= MAX_VERIFIED_READS) return request.readDiff();
    return this.#readAndVerify(request);
  }

  /** Reads one diff at a time and checks whether that refreshed the app, so at most one app is refreshed. */
  async #readAndVerify<Result>({ app, readDiff, readReconciledAt }: DiffRequest<Result>): Promise<Result> {
    const verified = await this.#verificationQueue.add(async () => {
      if (this.#hasSeenExpiredDiff) throw createExpiredDiffError(app);
      if (this.#verifiedReadCount >= MAX_VERIFIED_READS) return undefined;
      try {
        const result = await readDiff();
        if ((await readReconciledAt()) === app.comparedAt) this.#verifiedReadCount += 1;
        else this.#hasSeenExpiredDiff = true;
        return { result };
      } catch (error) {
        this.#hasSeenExpiredDiff ||= isArgoCdError(error) && (error.kind === 'timeout' || error.kind === 'not-cached');
        throw error;
      }
    });
    return verified ? verified.result : readDiff();
  }
}

/** Whether the app's diff is too recent to have expired from Argo CD's cache. `nowMs` is the server's time. */
export function isRecentlyCompared(app: ObservedApp, nowMs: number): boolean {
  return !(getComparisonAgeMs(app, nowMs) > MIN_CACHE_LIFETIME_MS);
}

function getComparisonAgeMs({ comparedAt, createdAt }: ObservedApp, nowMs: number): number {
  return nowMs - Date.parse(comparedAt ?? createdAt ?? '');
}

/**
 * From 3.0, getting an app copies resource health from the cached resource tree, and omits it on a cache miss without
 * refreshing (`inferResourcesStatusHealth`). Returns undefined if the app's status does not show either case.
 */
function isResourceTreeCached(status: AppStatus): boolean | undefined {
  if (status?.resourceHealthSource !== 'appTree') return undefined;
  const resources = status.resources ?? [];
  if (resources.some(({ health }) => health)) return true;
  return resources.some(expectsHealth) ? false : undefined;
}

function expectsHealth({ group, kind, hook }: ResourceStatus): boolean {
  return !hook && KINDS_WITH_HEALTH.has(`${group ?? ''}/${kind}`);
}

/** Whether a get of the app can show a lost tree. A resource that does not exist yet can lack health; a Synced one exists. */
export function canDetectLostTree(status: AppStatus): boolean {
  if (status?.resourceHealthSource !== 'appTree') return false;
  return (status.resources ?? []).some((resource) => resource.status === 'Synced' && expectsHealth(resource));
}

/** `status` must come from a get, because a list never has resource health. */
export function isResourceTreeLost(status: AppStatus): boolean {
  return canDetectLostTree(status) && !isResourceTreeCached(status);
}

function createLostCacheError(): ArgoCdError {
  return new ArgoCdError(
    'needs-refresh',
    "The app's resource tree is missing from Argo CD's cache, as it is after a Redis restart, so reading its diff could trigger a refresh and an automated sync. Refresh the app, or wait until Argo CD writes the cache again.",
  );
}

function createExpiredDiffError(
  { destination }: ObservedApp,
  advice = 'To read the app anyway, refresh it, or pass its name to the command.',
): ArgoCdError {
  return new ArgoCdError(
    'needs-refresh',
    `Argo CD has not reconciled the app in the last ${MIN_CACHE_LIFETIME_MS / 60_000} minutes, so reading its diff could trigger a refresh and an automated sync. ${advice} Check timeout.reconciliation, and whether the cluster ${destination.cluster} is marked skip-reconcile.`,
  );
}
