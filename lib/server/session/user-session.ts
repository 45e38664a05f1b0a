import type { FleetScope } from '#lib/api/fleet-query.ts';
import type { StaleStatus } from '#lib/api/responses/fleet.ts';
import type { ArgoCdClient } from '#lib/clients/argocd/client.ts';
import type { AppId } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { SYSTEM_CLOCK, type Clock } from '#lib/utils/clock.ts';
import { AppLoader, type LoadedApp } from '../cache/app-loader.ts';
import { AppWatcher, IDLE_TIMEOUT_MS } from '../cache/app-watcher.ts';
import { filterByScope } from '../cache/filter-by-scope.ts';
import type { FleetApp } from '../cache/fleet-app.ts';
import type { FleetEntry } from '../cache/fleet-entry.ts';
import { FleetStore } from '../cache/fleet-store.ts';
import { PrefetchCache } from '../cache/prefetch-cache.ts';
import { scanApp, type ScanOptions, type ScanResult } from '../cache/scan-app.ts';
import { ScanCache } from '../cache/scan-cache.ts';
import { ScanScheduler, type Scanner } from '../cache/scan-scheduler.ts';
import { SharedFleet } from '../cache/shared-fleet.ts';
import { HttpError, isAccessRevoked, toApiError } from '../http/errors.ts';

/** A hosted server never serves older data, so a revoked permission takes effect within a minute. */
const HOSTED_MAX_AGE_MS = 55_000;
const OBSERVE_CONCURRENCY = 4;
const MIN_ROTATION_INTERVAL_MS = 5 * 60_000;
/** Limits the rotation to five scans per second. */
const ROTATION_INTERVAL_PER_APP_MS = 200;
const ROTATION_TICK_MS = 1000;

interface UserSessionOptions {
  hosted: boolean;
  clock?: Clock;
  /** Sessions with the same scheduler share the entries of the apps that each of them can read. */
  scheduler?: ScanScheduler;
}

export type ObservationResult =
  | { app: FleetApp; observation: AppObservation; errorMessage?: undefined }
  | { app: FleetApp; observation?: undefined; errorMessage: string };

/** One user's Argo CD client and view of the fleet. Manifests and full reports are never shared with other sessions. */
export class UserSession {
  readonly client: ArgoCdClient;
  private readonly clock: Clock;
  private readonly store: FleetStore;
  private readonly backgroundCache = new ScanCache('background');
  private readonly watcher: AppWatcher;
  private readonly scheduler: ScanScheduler;
  private readonly appLoader: AppLoader;
  private readonly scanner: Scanner;
  private observationsInvalidatedAt = 0;
  private rotationExpiresAt = 0;
  private pendingRotation?: Promise<void>;

  constructor(client: ArgoCdClient, { hosted, clock = SYSTEM_CLOCK, scheduler }: UserSessionOptions) {
    const maxAgeMs = hosted ? HOSTED_MAX_AGE_MS : Infinity;
    this.client = client;
    this.clock = clock;
    this.scheduler = scheduler ?? new ScanScheduler(new SharedFleet(clock), client.serverUrl, clock);
    this.store = new FleetStore(this.scheduler.fleet, clock);
    const prefetchCache = new PrefetchCache(client, this.store, clock);
    this.scanner = {
      store: this.store,
      // Many users of a hosted server open only one app, so scans start with their first request for the fleet.
      isEnabled: () => this.watcher.isHealthy && (!hosted || this.watcher.hasActiveClient),
      scan: (entry, options) =>
        this.scanAndRecord(entry.app, { ...options, timedPrefetch: prefetchCache.getPrefetch(entry) }, entry),
    };
    this.scheduler.scanners.add(this.scanner);
    this.watcher = new AppWatcher(client, this.store, {
      maxAgeMs,
      clock,
      onChange: (entries) => this.scheduler.enqueueEntries(entries),
    });
    this.appLoader = new AppLoader({
      scan: (app) => this.scanOnRequest(app, 'foreground'),
      getChangeTime: (app) => this.store.getChangeTime(app),
      maxAgeMs,
      clock,
    });
  }

  /** The number of sessions that share this one's fleet, including itself. */
  get sessionCount(): number {
    return this.scheduler.scanners.size;
  }

  warmUp(): void {
    this.watcher.start();
  }

  stop(): void {
    this.watcher.stop();
    this.scheduler.scanners.delete(this.scanner);
  }

  /** Returns the current fleet state and schedules a rescan of expired reports. */
  async getFleet(): Promise<{ store: FleetStore; stale?: StaleStatus; now: number }> {
    const stale = await this.watcher.ensureFresh();
    this.scheduler.enqueueDueEntries();
    return { store: this.store, stale, now: this.clock.now() };
  }

  async listApps(): Promise<FleetApp[]> {
    await this.watcher.ensureFresh();
    return this.store.listEntries().map(({ app }) => app);
  }

  /** Throws for an empty list, which is also how Argo CD responds once the user's permissions are revoked. */
  async listAppsOrThrow(): Promise<FleetApp[]> {
    const apps = await this.listApps();
    if (apps.length > 0) return apps;
    throw new HttpError(
      403,
      'No app is visible to this account, so nothing was evaluated. Reading an app requires the `applications, get` permission.',
    );
  }

  async scanAll(scope: FleetScope): Promise<void> {
    await this.getFleet();
    const entries = filterByScope(this.store.listEntries(), scope);
    for (const entry of entries) this.store.fleet.updateEntry(entry, { scanRequestedAt: this.clock.now() });
    this.scheduler.enqueueEntries(entries);
  }

  /** For the next `IDLE_TIMEOUT_MS`, scans Synced apps in rotation, and keeps the cache current between requests. */
  extendRotation(): void {
    const expiresAt = (this.rotationExpiresAt = this.clock.now() + IDLE_TIMEOUT_MS);
    const intervalMs = Math.max(this.store.size * ROTATION_INTERVAL_PER_APP_MS, MIN_ROTATION_INTERVAL_MS);
    const changes = { rotation: { intervalMs, expiresAt } };
    for (const entry of this.store.listEntries()) this.store.fleet.updateEntry(entry, changes);
    this.pendingRotation ??= this.runRotation().finally(() => (this.pendingRotation = undefined));
  }

  private async runRotation(): Promise<void> {
    while (!this.watcher.isStopped && this.clock.now() < this.rotationExpiresAt) {
      this.watcher.relistIfDue();
      this.scheduler.enqueueDueEntries();
      await this.clock.sleep(ROTATION_TICK_MS);
    }
  }

  /** Makes the next `observeApps` call read every app from Argo CD. */
  invalidateObservations(): void {
    this.observationsInvalidatedAt = this.clock.now();
  }

  /** Returns a foreground scan of `app`, including Synced resources. The result may come from the cache. */
  async loadApp(app: AppId): Promise<LoadedApp> {
    const loadedApp = await this.appLoader.loadApp(app);
    this.watcher.start();
    return loadedApp;
  }

  /** Like `loadApp`, but bypasses the cache. */
  reloadApp(app: AppId): Promise<ScanResult> {
    return this.appLoader.reloadApp(app);
  }

  /** Makes Argo CD refresh `app`, then scans it again. This is a write: call it only on a user's click. */
  async refreshApp(app: AppId): Promise<void> {
    // Throws the same `not-found` error as every other route, without reading the diff.
    await this.client.getApplication(app, 'foreground');
    await this.client.refreshApp(app);
    await this.reloadApp(app);
  }

  /** Yields an observation of each app, including Synced resources, in order. Bounded concurrency limits memory use. */
  async *observeApps(apps: readonly FleetApp[], signal?: AbortSignal): AsyncGenerator<ObservationResult> {
    const pendingResults: Promise<ObservationResult>[] = [];
    for (const app of apps) {
      if (signal?.aborted) return;
      if (this.watcher.isStopped) throw new HttpError(401, 'The session ended before all apps were read.');
      pendingResults.push(this.observeApp(app));
      if (pendingResults.length >= OBSERVE_CONCURRENCY) yield* pendingResults.splice(0, 1);
    }
    yield* pendingResults;
  }

  private async observeApp(app: FleetApp): Promise<ObservationResult> {
    const cached = this.backgroundCache.get(app);
    const invalidatedAt = Math.max(this.store.getChangeTime(app), this.observationsInvalidatedAt);
    if (cached && cached.startedAt > invalidatedAt) return { app, observation: cached.observation };
    try {
      const result = await this.scanOnRequest(app, 'background');
      await this.backgroundCache.set(app, result);
      return { app, observation: result.observation };
    } catch (error) {
      return { app, errorMessage: toApiError(error).message };
    }
  }

  /** Records a failure of a scanned app too, so that the fleet does not keep a verdict that cannot be confirmed. */
  private scanOnRequest(app: AppId, priority: ScanOptions['priority']): Promise<ScanResult> {
    const entry = this.store.getEntry(app);
    return this.scanAndRecord(app, { includeSyncedResources: true, priority }, entry?.report && entry);
  }

  /** Records a failure in `entry`, unless the error is specific to this user or to another project. */
  private async scanAndRecord(app: AppId, options: ScanOptions, entry: FleetEntry | undefined): Promise<ScanResult> {
    let wasAppFetched = false;
    const onAppFetched: ScanOptions['onAppFetched'] = (fetchedApp) => {
      wasAppFetched = true;
      options.onAppFetched?.(fetchedApp);
      if (!entry || entry.app.project === fetchedApp.project) return;
      // Readers of the old project must not see this scan's result or error. Each relist replaces the entry.
      this.store.fleet.recordFailure(entry, `The app is no longer in the project ${entry.app.project}.`);
      entry = undefined;
    };
    try {
      const result = await scanApp(this.client, app, { ...options, onAppFetched }, this.clock);
      this.store.fleet.recordScan(result);
      return result;
    } catch (cause) {
      if (!entry) throw cause;
      const error = toApiError(cause);
      const isUserDenied = !wasAppFetched && isAccessRevoked(error);
      if (isUserDenied && error.status === 401) this.watcher.recordListFailure(cause);
      else if (isUserDenied && entry.readerCount > 1) this.store.removeApp(app);
      else this.store.fleet.recordFailure(entry, error.message);
      throw cause;
    }
  }
}
