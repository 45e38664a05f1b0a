import PQueue from 'p-queue';
import type { AppId } from '#lib/model/application.ts';
import type { Clock } from '#lib/utils/clock.ts';
import { buildCompactReport } from './compact-report.ts';
import type { FleetApp } from './fleet-app.ts';
import type { FleetEntry } from './fleet-entry.ts';
import type { ScanResult } from './scan-app.ts';

const MAX_CONCURRENT_FULL_LISTS = 2;
const MAX_CONCURRENT_STATUS_LISTS = 3;

/**
 * The entries of all users of one Argo CD. A user reaches them only through a `FleetStore`.
 *
 * Argo CD authorizes by project, namespace and name, so those identify an entry. An app that moves to another project
 * gets a new entry, and readers of the old project never see its new state.
 */
export class SharedFleet {
  /** Incremented on every change, as a cache key for derived views. */
  version = 0;
  /** Users who sign in together wait here, and then reuse the first list instead of each fetching their own. */
  readonly fullListQueue = new PQueue({ concurrency: MAX_CONCURRENT_FULL_LISTS });
  /** Keeps the periodic lists of many users from taking every request slot. */
  readonly statusListQueue = new PQueue({ concurrency: MAX_CONCURRENT_STATUS_LISTS });
  private readonly clock: Clock;
  /** By namespace and then by name, because building a key for each lookup doubles the time to apply a list. */
  private readonly entriesByName = new Map<string, Map<string, FleetEntry[]>>();
  private readonly entries = new Set<FleetEntry>();
  private readonly freeIndexes: number[] = [];
  private sortedEntries: FleetEntry[] = [];
  private isSorted = true;
  private nextEntryId = 0;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  get size(): number {
    return this.entries.size;
  }

  /** Returns the app's entry in each project in which some user has seen it. */
  findEntries(app: AppId): readonly FleetEntry[] {
    return this.entriesByName.get(app.namespace)?.get(app.name) ?? [];
  }

  findEntry(app: AppId & { project?: string }): FleetEntry | undefined {
    return this.findEntries(app).find((entry) => entry.app.project === app.project);
  }

  /** Returns all entries, sorted by name and then by namespace. */
  listEntries(): readonly FleetEntry[] {
    if (!this.isSorted) {
      this.sortedEntries = [...this.entries].sort(({ app: a }, { app: b }) =>
        a.sortKey < b.sortKey ? -1 : Number(a.sortKey > b.sortKey),
      );
      this.isSorted = true;
    }
    return this.sortedEntries;
  }

  createEntry(app: FleetApp, changedAt: number): FleetEntry {
    const index = this.freeIndexes.pop() ?? this.size;
    const entry: FleetEntry = { app, id: this.nextEntryId++, index, readerCount: 0, changedAt, confirmedAt: 0 };
    this.setEntries(app, this.findEntries(app).concat(entry));
    this.entries.add(entry);
    this.isSorted = false;
    return entry;
  }

  /** Removes one reader. An entry without readers is deleted, so no data outlives the sessions that may read it. */
  releaseEntry(entry: FleetEntry): void {
    if (--entry.readerCount > 0) return;
    const otherEntries = this.findEntries(entry.app).filter((other) => other !== entry);
    this.setEntries(entry.app, otherEntries);
    this.entries.delete(entry);
    this.freeIndexes.push(entry.index);
    this.sortedEntries = [];
    this.isSorted = false;
  }

  private setEntries({ namespace, name }: AppId, entries: FleetEntry[]): void {
    const namespaceEntries = this.entriesByName.getOrInsertComputed(namespace, () => new Map());
    if (entries.length > 0) namespaceEntries.set(name, entries);
    else namespaceEntries.delete(name);
    if (namespaceEntries.size === 0) this.entriesByName.delete(namespace);
  }

  updateEntry(entry: FleetEntry, changes: Partial<FleetEntry>): void {
    Object.assign(entry, changes);
    this.version += 1;
  }

  /** Stores `result` in the entry of the project in which the scan found the app. */
  recordScan(result: ScanResult): void {
    const entry = this.findEntry(result.observation.app);
    if (!entry || (entry.report?.startedAt ?? 0) > result.startedAt) return;
    this.updateEntry(entry, { report: buildCompactReport(result, entry.report), scanFailure: undefined });
  }

  recordFailure(entry: FleetEntry, message: string): void {
    const count = (entry.scanFailure?.count ?? 0) + 1;
    this.updateEntry(entry, { scanFailure: { message, count, failedAt: this.clock.now() } });
  }
}
