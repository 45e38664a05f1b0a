import { hash } from 'node:crypto';
import { getAppKey, type AppId, type AppStatus } from '#lib/model/application.ts';
import { shouldTriage } from '#lib/report/needs-triage.ts';
import type { Clock } from '#lib/utils/clock.ts';
import type { FleetApp } from './fleet-app.ts';
import type { FleetEntry } from './fleet-entry.ts';
import type { SharedFleet } from './shared-fleet.ts';

/**
 * The entries of a `SharedFleet` that one user can read. An entry becomes a member only if Argo CD returned its
 * project, namespace and name to that user's own token. Does no I/O.
 */
export class FleetStore {
  readonly fleet: SharedFleet;
  size = 0;
  private readonly id = crypto.randomUUID();
  private readonly clock: Clock;
  /** 1 at the `index` of each member. A set of entries would take about 30 times the memory. */
  private membership = new Uint8Array();
  private readonly removalTimes = new Map<string, number>();
  /** By app key, when this user's watch last reported an app during the pending list. A later event takes precedence. */
  private eventTimes?: Map<string, number>;
  private sortedEntries?: FleetEntry[];
  private membershipHash?: string;
  private hasInitialList = false;

  constructor(fleet: SharedFleet, clock: Clock) {
    this.fleet = fleet;
    this.clock = clock;
  }

  /** True if the entries of other users may make a full list unnecessary. */
  get canShareList(): boolean {
    if (!this.hasInitialList) return this.fleet.size > 0 || this.fleet.fullListQueue.pending > 0;
    return this.listEntries().some(({ readerCount }) => readerCount > 1);
  }

  /** Equal for two stores only if they have the same members. */
  getMembershipHash(): string {
    return (this.membershipHash ??= hash(
      'sha256',
      Float64Array.from(this.listEntries(), ({ id }) => id),
    ));
  }

  hasEntry(entry: FleetEntry): boolean {
    return entry.readerCount > 0 && this.membership[entry.index] === 1;
  }

  getEntry(app: AppId): FleetEntry | undefined {
    return this.fleet.findEntries(app).find((entry) => this.hasEntry(entry));
  }

  /** Returns all members, sorted by name and then by namespace. */
  listEntries(): readonly FleetEntry[] {
    return (this.sortedEntries ??= this.fleet.listEntries().filter((entry) => this.hasEntry(entry)));
  }

  getChangeTime(app: AppId): number {
    return this.getEntry(app)?.changedAt ?? this.removalTimes.get(getAppKey(app)) ?? 0;
  }

  /** Applies a watch event. Every reader's watch delivers it, and only the first delivery counts as a change. */
  upsertApp(app: FleetApp, eventFingerprint: string): FleetEntry {
    const now = this.clock.now();
    const entry = this.fleet.findEntry(app) ?? this.fleet.createEntry(app, now);
    this.eventTimes?.set(getAppKey(app), this.clock.now());
    this.addEntry(entry);
    if (entry.lastEvent?.fingerprint !== eventFingerprint || entry.lastEvent.storeId === this.id) {
      const lastEvent = { fingerprint: eventFingerprint, storeId: this.id };
      this.fleet.updateEntry(entry, { app, changedAt: now, confirmedAt: now, lastEvent });
    }
    return entry;
  }

  removeApp(app: AppId): void {
    this.eventTimes?.set(getAppKey(app), this.clock.now());
    this.removalTimes.set(getAppKey(app), this.clock.now());
    const entry = this.getEntry(app);
    if (entry) this.removeEntry(entry);
  }

  /** Releases all members. */
  clear(): void {
    for (const entry of this.listEntries()) this.removeEntry(entry);
  }

  /** Runs `list`, which applies its response with `replaceApps` or `adoptEntries`. */
  async trackEventsDuring<Result>(list: () => Promise<Result>): Promise<Result> {
    this.eventTimes = new Map();
    try {
      return await list();
    } finally {
      this.eventTimes = undefined;
    }
  }

  /** Applies a full list that was requested at `listStartedAt`. */
  replaceApps(apps: FleetApp[], listStartedAt: number): void {
    const changedAt = listStartedAt - 1;
    const entries = apps
      .filter((app) => !this.hasEventSince(app, listStartedAt))
      .map((app) => {
        const entry = this.fleet.findEntry(app) ?? this.fleet.createEntry(app, this.hasInitialList ? changedAt : 0);
        // Another user's list or watch may have delivered a later version.
        if (entry.confirmedAt > listStartedAt) return entry;
        entry.confirmedAt = listStartedAt;
        if (entry.app.fingerprint !== app.fingerprint) {
          this.fleet.updateEntry(entry, { app, changedAt, lastEvent: undefined });
        }
        return entry;
      });
    this.replaceMembers(entries, listStartedAt);
  }

  /**
   * Applies a list of statuses, using the entries that other users have fetched. Returns false, and changes nothing,
   * if an entry is missing, disagrees with its status or was last confirmed before `minConfirmedAt`.
   */
  adoptEntries(statuses: AppStatus[], listStartedAt: number, minConfirmedAt: number): boolean {
    const entries: FleetEntry[] = [];
    for (const status of statuses) {
      if (this.hasEventSince(status, listStartedAt)) continue;
      const entry = this.fleet.findEntry(status);
      if (!entry || entry.confirmedAt < minConfirmedAt) return false;
      const isEqual = entry.app.sync === status.sync && entry.app.needsTriage === shouldTriage(status);
      if (!isEqual && entry.confirmedAt <= listStartedAt) return false;
      entries.push(entry);
    }
    this.replaceMembers(entries, listStartedAt);
    return true;
  }

  private hasEventSince(app: AppId, time: number): boolean {
    return Boolean(this.eventTimes?.size) && (this.eventTimes?.get(getAppKey(app)) ?? 0) >= time;
  }

  private replaceMembers(entries: FleetEntry[], listStartedAt: number): void {
    this.hasInitialList = true;
    for (const [key, removedAt] of this.removalTimes) if (removedAt < listStartedAt) this.removalTimes.delete(key);
    const previousEntries = this.size > 0 ? this.listEntries() : [];
    for (const entry of entries) this.addEntry(entry);
    const listedEntries = new Set(previousEntries.length > 0 ? entries : []);
    for (const entry of previousEntries) {
      const isUnlisted = !listedEntries.has(entry) && !this.hasEventSince(entry.app, listStartedAt);
      if (isUnlisted && this.hasEntry(entry)) this.removeApp(entry.app);
    }
  }

  private addEntry(entry: FleetEntry): void {
    if (this.hasEntry(entry)) return;
    const entryInOtherProject = this.getEntry(entry.app);
    if (entryInOtherProject) this.removeEntry(entryInOtherProject);
    if (entry.index >= this.membership.length) {
      const membership = new Uint8Array(2 * (entry.index + 1));
      membership.set(this.membership);
      this.membership = membership;
    }
    entry.readerCount += 1;
    this.setMembership(entry, true);
  }

  private removeEntry(entry: FleetEntry): void {
    this.setMembership(entry, false);
    this.fleet.releaseEntry(entry);
  }

  private setMembership({ index }: FleetEntry, isMember: boolean): void {
    this.membership[index] = Number(isMember);
    this.size += isMember ? 1 : -1;
    this.sortedEntries = this.membershipHash = undefined;
  }
}
