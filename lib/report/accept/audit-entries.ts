import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import { getAppKey } from '#lib/model/application.ts';
import type { InstanceSummary } from '../fleet/fleet-summary.ts';
import { getIdentityKey, getLocationKey, isExpired, type AcceptEntry, type AcceptList } from './accept-list.ts';

/**
 * - `active`: matches a finding.
 * - `expired`: its last day has passed.
 * - `changed`: a finding is at the same field, but its value or its cause differs.
 * - `unused`: matches nothing.
 * - `unchecked`: its app was not read in full, or was not selected.
 */
export const ENTRY_STATES = ['active', 'expired', 'changed', 'unused', 'unchecked'] as const;
export type EntryState = (typeof ENTRY_STATES)[number];

export interface AuditedEntry extends AcceptEntry {
  state: EntryState;
}

interface AuditScope {
  instances: InstanceSummary[];
  /** True if `instances` has every app, so that an app that it lacks does not exist. */
  hasAllApps: boolean;
  nowMs: number;
}

export function auditEntries(list: AcceptList, { instances, hasAllApps, nowMs }: AuditScope): AuditedEntry[] {
  const apps = instances.flatMap((instance) => instance.apps);
  const appsByName = Map.groupBy(apps, getAppKey);
  const identities = apps.flatMap(({ findings }) => findings.flatMap(({ identity }) => identity ?? []));
  const identityKeys = new Set(identities.map(getIdentityKey));
  const locationKeys = new Set(identities.map(getLocationKey));
  const areInstancesUp = instances.every(({ isUp }) => isUp);

  function getState(entry: AcceptEntry): EntryState {
    if (isExpired(entry, nowMs)) return 'expired';
    if (identityKeys.has(getIdentityKey(entry))) return 'active';
    const isChecked =
      appsByName
        .get(entry.app)
        ?.every(
          ({ scanState, hasEvidenceWarnings, includeSyncedResources }) =>
            scanState === 'scanned' &&
            !hasEvidenceWarnings &&
            (includeSyncedResources || !getCauseById(entry.cause)?.requiresFullScan),
        ) ?? hasAllApps;
    if (!isChecked || !areInstancesUp) return 'unchecked';
    return locationKeys.has(getLocationKey(entry)) ? 'changed' : 'unused';
  }

  return list.entries.map((entry) => ({ ...entry, state: getState(entry) }));
}

/** Returns one sentence for each entry that needs to be renewed, replaced or removed. */
export function describeStaleEntries(entries: AuditedEntry[]): string[] {
  return entries.flatMap(({ state, line, app, resource, field, expires }) => {
    const subject = `The accept entry on line ${line} (${[app, resource, field].filter(Boolean).join(' ')})`;
    if (state === 'expired') return `${subject} expired on ${expires}.`;
    if (state === 'changed') return `${subject} no longer matches, because the value or the cause has changed.`;
    return state === 'unused' ? `${subject} is unused: no finding matches it.` : [];
  });
}
