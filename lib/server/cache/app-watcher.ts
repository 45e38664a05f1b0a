import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiError } from '#lib/api/api-error.ts';
import type { StaleStatus } from '#lib/api/responses/fleet.ts';
import type { ArgoCdClient } from '#lib/clients/argocd/client.ts';
import { getBackoffDelayMs } from '#lib/utils/backoff.ts';
import type { Clock } from '#lib/utils/clock.ts';
import { HttpError, isAccessRevoked, toApiError } from '../http/errors.ts';
import { waitWithTimeout } from '../process/wait-with-timeout.ts';
import { toFleetApp } from './fleet-app.ts';
import type { FleetEntry } from './fleet-entry.ts';
import type { FleetStore } from './fleet-store.ts';

/** A watch that stays open this long resets the reconnect backoff: it probably ended on a proxy timeout. */
const STABLE_WATCH_MS = 20_000;
const INITIAL_RECONNECT_DELAY_MS = 250;
const INITIAL_RETRY_DELAY_MS = 1000;
const MAX_RETRY_DELAY_MS = 15_000;
/** Between long tasks. Next needs several iterations of the event loop to answer one request. */
const PAUSE_MS = 5;
const SLOW_LIST_MS = 10_000;
const MIN_RELIST_INTERVAL_MS = 20_000;
/** The cost of a list request grows with the app count, so its interval does too. */
const RELIST_INTERVAL_PER_APP_MS = 20;
/** Relists early enough that the new list usually arrives before the old one reaches `maxAgeMs`. */
const RELIST_AT_MAX_AGE_RATIO = 0.75;
/** Also the maximum relist interval, so the first request after an idle period always triggers a list. */
export const IDLE_TIMEOUT_MS = 5 * 60_000;

const SLOW_LIST_ERROR: ApiError = {
  status: 504,
  message: `Argo CD has not returned the application list after ${SLOW_LIST_MS / 1000} s. Still waiting.`,
};

interface AppWatcherOptions {
  /** An older list is never served. */
  maxAgeMs: number;
  clock: Clock;
  onChange: (entries: readonly FleetEntry[]) => void;
}

/**
 * Updates a `FleetStore` by list and watch. Argo CD's watch can drop events silently and sends none when a permission
 * is revoked, so the apps are also relisted after each reconnect, and periodically while a client is active.
 */
export class AppWatcher {
  private readonly client: ArgoCdClient;
  private readonly store: FleetStore;
  private readonly clock: Clock;
  private readonly options: AppWatcherOptions;
  private readonly abortController = new AbortController();
  private isStarted = false;
  private pendingList?: Promise<void>;
  private lastAccessedAt = 0;
  private listStartedAt = 0;
  /** Start time of the last successful list request; 0 before the first. */
  private listedAt = 0;
  /** False before Argo CD 3.5, whose list of statuses lacks the project that identifies a shared entry. */
  private hasProjectInStatuses = true;
  private listFailure?: { error: ApiError; count: number; failedAt: number };

  constructor(client: ArgoCdClient, store: FleetStore, options: AppWatcherOptions) {
    this.client = client;
    this.store = store;
    this.clock = options.clock;
    this.options = options;
  }

  get isStopped(): boolean {
    return this.abortController.signal.aborted;
  }

  get isHealthy(): boolean {
    return !this.listFailure && !this.isStopped;
  }

  /** True if `ensureFresh` was called within `IDLE_TIMEOUT_MS`. */
  get hasActiveClient(): boolean {
    return this.clock.now() - this.lastAccessedAt < IDLE_TIMEOUT_MS;
  }

  start(): void {
    if (this.isStarted) return;
    this.isStarted = true;
    void this.runWatchLoop();
  }

  stop(): void {
    this.abortController.abort();
    this.store.clear();
  }

  /** Marks the list as failed, so that no data is served or scanned until a later list succeeds. */
  recordListFailure(error: unknown): void {
    const count = (this.listFailure?.count ?? 0) + 1;
    this.listFailure = { error: toApiError(error), count, failedAt: this.clock.now() };
  }

  relistIfDue(): void {
    if (!this.isStopped && this.clock.now() >= this.getNextListTime()) void this.joinOrStartList();
  }

  /** Relists if a list is due. Returns a `StaleStatus` if the list is stale, and throws if none can be served. */
  async ensureFresh(): Promise<StaleStatus | undefined> {
    this.lastAccessedAt = this.clock.now();
    this.start();
    this.relistIfDue();
    const isExpired = () => this.listedAt === 0 || this.clock.now() - this.listedAt > this.options.maxAgeMs;
    if (isExpired()) await waitWithTimeout(SLOW_LIST_MS, this.pendingList);
    // A stopped store is empty, which must not be served as a fleet without findings.
    if (this.isStopped) throw new HttpError(401, 'The session has ended. Sign in again.');

    const isSlow = this.pendingList && this.clock.now() - this.listStartedAt >= SLOW_LIST_MS;
    const error = this.listFailure?.error ?? (isSlow || isExpired() ? SLOW_LIST_ERROR : undefined);
    if (!error) return undefined;
    if (isExpired() || isAccessRevoked(error)) throw new HttpError(error.status, error.message);
    return { message: error.message, updatedAt: this.listedAt };
  }

  private getNextListTime(): number {
    const failure = this.listFailure;
    if (failure) return failure.failedAt + getBackoffDelayMs(failure.count, INITIAL_RETRY_DELAY_MS, MAX_RETRY_DELAY_MS);
    return this.listedAt + this.getRelistIntervalMs(this.store.size);
  }

  private getRelistIntervalMs(appCount: number): number {
    const intervalMs = Math.max(appCount * RELIST_INTERVAL_PER_APP_MS, MIN_RELIST_INTERVAL_MS);
    return Math.min(intervalMs, IDLE_TIMEOUT_MS, this.options.maxAgeMs * RELIST_AT_MAX_AGE_RATIO);
  }

  private joinOrStartList(): Promise<void> {
    return (this.pendingList ??= this.listApps().finally(() => (this.pendingList = undefined)));
  }

  private async listApps(): Promise<void> {
    this.listStartedAt = this.clock.now();
    try {
      this.listedAt = await this.fetchAndApplyList();
      this.listFailure = undefined;
      // In a large fleet, applying the list, sorting it and building the first view each take about 100 ms.
      await sleep(PAUSE_MS);
      this.options.onChange(this.store.listEntries());
      await sleep(PAUSE_MS);
    } catch (error) {
      this.recordListFailure(error);
    }
  }

  /** Resolves to the time at which the applied list was requested. */
  private async fetchAndApplyList(): Promise<number> {
    const { client, store } = this;
    return store.trackEventsDuring(async () => {
      const canShareList = this.hasProjectInStatuses && store.canShareList;
      const adoptEntries = canShareList ? await store.fleet.statusListQueue.add(() => this.fetchStatuses()) : undefined;
      return (
        adoptEntries?.() ??
        store.fleet.fullListQueue.add(async () => {
          const adoptedAt = adoptEntries?.();
          if (adoptedAt) return adoptedAt;
          const startedAt = this.clock.now();
          const apps = await client.mapApps(toFleetApp);
          await sleep(PAUSE_MS);
          if (!this.isStopped) store.replaceApps(apps, startedAt);
          return startedAt;
        })
      );
    });
  }

  /**
   * If other users have recently listed the same apps, a list of statuses is enough to learn which are readable.
   * Resolves to a function that tries to apply it, and returns the time of the request on success.
   */
  private async fetchStatuses(): Promise<() => number | undefined> {
    const startedAt = this.clock.now();
    const statuses = await this.client.listAppStatuses();
    if (statuses.some(({ project }) => project === undefined)) this.hasProjectInStatuses = false;
    const minConfirmedAt = startedAt - this.getRelistIntervalMs(statuses.length);
    return () =>
      this.isStopped || this.store.adoptEntries(statuses, startedAt, minConfirmedAt) ? startedAt : undefined;
  }

  private async runWatchLoop(): Promise<void> {
    let disconnectCount = 0;
    while (!this.isStopped) {
      const openedAt = this.clock.now();
      const shouldList = this.listedAt === 0 || this.hasActiveClient;
      // The watch starts before the list, so no change is missed between them.
      await Promise.all([this.applyWatchEvents(), shouldList && this.joinOrStartList()]);
      disconnectCount = this.clock.now() - openedAt > STABLE_WATCH_MS ? 1 : disconnectCount + 1;
      await this.clock.sleep(getBackoffDelayMs(disconnectCount, INITIAL_RECONNECT_DELAY_MS, MAX_RETRY_DELAY_MS));
    }
  }

  private async applyWatchEvents(): Promise<void> {
    try {
      for await (const { type, app } of this.client.watchApps(this.abortController.signal)) {
        if (this.isStopped) return;
        if (type === 'DELETED') this.store.removeApp(app);
        else this.options.onChange([this.store.upsertApp(toFleetApp(app), hash('sha1', JSON.stringify(app)))]);
      }
    } catch {
      // The next list request either reports the same error or picks up the missed changes.
    }
  }
}
