import type { ApplicationSource, AppPrefetch } from '#lib/model/application-source.ts';
import type { Clock } from '#lib/utils/clock.ts';
import type { FleetEntry } from './fleet-entry.ts';
import type { FleetStore } from './fleet-store.ts';
import { isScanPending } from './scan-priority.ts';

/** Below the time after which a hosted server stops serving a list, and well below a report's lifetime. */
const MAX_AGE_MS = 30_000;
/** Counting the pending scans visits every entry. */
const CHECK_INTERVAL_MS = 1000;
/** The share of the time that a slow server spends on these lists. */
const MAX_LISTING_RATIO = 0.1;

export interface TimedPrefetch {
  prefetch: AppPrefetch;
  /** When the list was requested. */
  startedAt: number;
}

/** Holds one user's prefetch of the Applications that await their first scan. */
export class PrefetchCache {
  private readonly source: ApplicationSource;
  private readonly store: FleetStore;
  private readonly clock: Clock;
  private current?: TimedPrefetch;
  private nextCheckAt = 0;

  constructor(source: ApplicationSource, store: FleetStore, clock: Clock) {
    this.source = source;
    this.store = store;
    this.clock = clock;
  }

  /** Returns a prefetch that is newer than all that is known about `entry`. Starts one if due, and does not wait. */
  getPrefetch(entry: FleetEntry): TimedPrefetch | undefined {
    if (!isScanPending(entry)) return undefined;
    const now = this.clock.now();
    if (now >= this.nextCheckAt) void this.startPrefetch(now);
    const minStartedAt = Math.max(
      now - MAX_AGE_MS,
      entry.changedAt,
      entry.scanRequestedAt ?? 0,
      entry.report?.startedAt ?? 0,
    );
    return this.current && this.current.startedAt > minStartedAt ? this.current : undefined;
  }

  private async startPrefetch(startedAt: number): Promise<void> {
    this.nextCheckAt = Infinity;
    const apps = this.store.listEntries().flatMap((entry) => (isScanPending(entry) ? [entry.app] : []));
    const prefetch = await this.source.prefetchApps(apps, this.store.size).catch(() => undefined);
    this.current = prefetch && { prefetch, startedAt };
    const durationMs = this.clock.now() - startedAt;
    this.nextCheckAt = startedAt + Math.max(prefetch ? MAX_AGE_MS : CHECK_INTERVAL_MS, durationMs / MAX_LISTING_RATIO);
    if (prefetch) setTimeout(() => this.releasePrefetch(prefetch), MAX_AGE_MS).unref();
  }

  private releasePrefetch(prefetch: AppPrefetch): void {
    if (this.current?.prefetch === prefetch) this.current = undefined;
  }
}
