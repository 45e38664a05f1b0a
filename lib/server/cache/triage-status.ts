import type { TriageStatus } from '#lib/api/fleet-query.ts';
import { getScanStatus } from '#lib/report/fleet/app-status.ts';
import type { FleetEntry } from './fleet-entry.ts';
import { shouldScan } from './scan-priority.ts';

/** Keeps the status of a frequently changing app, and so its table position, stable during a normal rescan. */
const RESCAN_GRACE_PERIOD_MS = 2000;

/**
 * Returns `unreadable` if the last scan failed, and `waiting` instead of `noise` or `clean` if `changedAt` is later
 * than the last scan.
 */
export function getTriageStatus(entry: FleetEntry, now: number): TriageStatus {
  const { app, report, scanFailure, changedAt } = entry;
  if (scanFailure) return 'unreadable';
  if (!report) return shouldScan(entry) ? 'waiting' : 'unexamined';
  const { verdict, acceptedFindings, hasEvidenceWarnings } = report;
  const isCurrent = now - changedAt <= RESCAN_GRACE_PERIOD_MS || changedAt <= report.startedAt;
  const status = getScanStatus({ verdict, isCurrent, hasAcceptedFindings: !!acceptedFindings, hasEvidenceWarnings });
  // A scan without findings does not explain why an app is not Synced.
  if (status && !verdict && !acceptedFindings && app.sync !== 'Synced')
    return report.sync === 'Synced' ? 'waiting' : 'unknown';
  return status ?? 'waiting';
}
