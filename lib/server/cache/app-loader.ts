import { LRUCache } from 'lru-cache';
import type { ApiError } from '#lib/api/api-error.ts';
import { buildScannedAppState } from '#lib/api/views/app-state.ts';
import { getAppKey, type AppId } from '#lib/model/application.ts';
import { getBackoffDelayMs } from '#lib/utils/backoff.ts';
import type { Clock } from '#lib/utils/clock.ts';
import { HttpError, isAccessRevoked, toApiError } from '../http/errors.ts';
import { waitWithTimeout } from '../process/wait-with-timeout.ts';
import type { ScanResult } from './scan-app.ts';
import { ScanCache } from './scan-cache.ts';

/** An older result is served from the cache and revalidated in the background. */
const REVALIDATE_AFTER_MS = 10_000;
/** Scanning a large app blocks the event loop, so background revalidation waits until the page has loaded its scripts. */
const REVALIDATE_DELAY_MS = 1000;
/** An older result is revalidated before it is served, even if the Application has not changed. */
const OUTDATED_AFTER_MS = 3 * 60_000;
/** How long a request waits for revalidation before it gets the outdated result. */
const REVALIDATE_TIMEOUT_MS = 700;
/** An older result is marked stale if its revalidation is overdue. */
const STALE_AFTER_MS = 30_000;
const SLOW_SCAN_MS = 5000;
const INITIAL_RETRY_DELAY_MS = 1000;
const MAX_RETRY_DELAY_MS = 15_000;
const MAX_TRACKED_FAILURES = 100;

export interface LoadedApp extends ScanResult {
  /** Why the result could not be revalidated. */
  staleReason?: string;
  /**
   * The copy of this function in the bundle that scanned the app. Memoized results are per bundle, so the copy in a
   * page or route would diagnose and plan the whole app again.
   */
  buildState: typeof buildScannedAppState;
}

interface AppLoaderOptions {
  scan: (app: AppId) => Promise<ScanResult>;
  getChangeTime: (app: AppId) => number;
  /** An older result is never served. */
  maxAgeMs: number;
  clock: Clock;
}

/** A stale-while-revalidate cache for the apps on open pages. Only a request triggers revalidation. */
export class AppLoader {
  private readonly options: AppLoaderOptions;
  private readonly cache = new ScanCache('foreground');
  private readonly pendingScans = new Map<string, { startedAt: number; result: Promise<ScanResult> }>();
  private readonly failures = new LRUCache<string, { error: ApiError; count: number; failedAt: number }>({
    max: MAX_TRACKED_FAILURES,
  });

  constructor(options: AppLoaderOptions) {
    this.options = options;
  }

  async loadApp(app: AppId): Promise<LoadedApp> {
    return { ...(await this.loadScanResult(app)), buildState: buildScannedAppState };
  }

  private async loadScanResult(app: AppId): Promise<Omit<LoadedApp, 'buildState'>> {
    const cached = this.cache.get(app);
    if (!cached || this.getAgeMs(cached) > this.options.maxAgeMs) return this.scanWithBackoff(app);

    const isOutdated = cached.startedAt <= this.options.getChangeTime(app) || this.getAgeMs(cached) > OUTDATED_AFTER_MS;
    if (isOutdated) await waitWithTimeout(REVALIDATE_TIMEOUT_MS, this.scanWithBackoff(app));
    else if (this.getAgeMs(cached) > REVALIDATE_AFTER_MS) void this.revalidateAfterDelay(app, cached);

    const latest = this.cache.get(app);
    if (!latest) return this.scanWithBackoff(app);
    const pendingScan = this.pendingScans.get(getAppKey(app));
    const isOverdue = isOutdated || (pendingScan !== undefined && this.getAgeMs(pendingScan) > SLOW_SCAN_MS);
    const slowReason =
      isOverdue && this.getAgeMs(latest) > STALE_AFTER_MS ? 'Argo CD is responding slowly.' : undefined;
    return { ...latest, staleReason: this.failures.get(getAppKey(app))?.error.message ?? slowReason };
  }

  /** Bypasses the cache, and returns the result of a scan that starts after this call. */
  async reloadApp(app: AppId): Promise<ScanResult> {
    await Promise.allSettled([this.pendingScans.get(getAppKey(app))?.result]);
    return this.joinOrStartScan(app);
  }

  private getAgeMs({ startedAt }: { startedAt: number }): number {
    return this.options.clock.now() - startedAt;
  }

  private async revalidateAfterDelay(app: AppId, cached: ScanResult): Promise<void> {
    await this.options.clock.sleep(REVALIDATE_DELAY_MS);
    // An error is recorded in `failures`, and the next request reports it.
    if (this.cache.get(app) === cached) await this.scanWithBackoff(app).catch(() => {});
  }

  /** Rethrows the last error until its retry delay has passed or the Application has changed. */
  private async scanWithBackoff(app: AppId): Promise<ScanResult> {
    const failure = this.failures.get(getAppKey(app));
    if (failure && this.options.getChangeTime(app) < failure.failedAt) {
      const retryAt = failure.failedAt + getBackoffDelayMs(failure.count, INITIAL_RETRY_DELAY_MS, MAX_RETRY_DELAY_MS);
      if (this.options.clock.now() < retryAt) throw new HttpError(failure.error.status, failure.error.message);
    }
    return this.joinOrStartScan(app);
  }

  private joinOrStartScan(app: AppId): Promise<ScanResult> {
    return this.pendingScans.getOrInsertComputed(getAppKey(app), (key) => ({
      startedAt: this.options.clock.now(),
      result: this.scanAndCache(app).finally(() => this.pendingScans.delete(key)),
    })).result;
  }

  private async scanAndCache(app: AppId): Promise<ScanResult> {
    const key = getAppKey(app);
    try {
      const result = await this.options.scan(app);
      await this.cache.set(app, result);
      this.failures.delete(key);
      return result;
    } catch (cause) {
      const error = toApiError(cause);
      if (isAccessRevoked(error)) this.cache.delete(app);
      this.failures.set(key, {
        error,
        count: (this.failures.get(key)?.count ?? 0) + 1,
        failedAt: this.options.clock.now(),
      });
      throw new HttpError(error.status, error.message);
    }
  }
}
