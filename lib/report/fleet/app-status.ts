import { countVerdicts, getWorstVerdict, type Verdict } from '#lib/model/verdict.ts';
import type { AppSummary } from './fleet-summary.ts';

/** The results of a scan that found something or failed. Most urgent first. */
export const REPORTED_STATUSES = ['defect', 'drift', 'unknown', 'pending', 'unreadable', 'accepted', 'noise'] as const;
/** An app's worst verdict among the findings that are not accepted, or why it has none. */
export const APP_STATUSES = [...REPORTED_STATUSES, 'clean', 'unscanned'] as const;
export type AppStatusName = (typeof APP_STATUSES)[number];

export function getAppStatus({ scanState, findings, hasEvidenceWarnings }: AppSummary): AppStatusName {
  if (scanState === 'unreadable') return 'unreadable';
  const verdict = getWorstVerdict(countVerdicts(findings.filter(({ isAccepted }) => !isAccepted)));
  const hasAcceptedFindings = findings.some(({ isAccepted }) => isAccepted);
  const isCurrent = scanState === 'scanned';
  return getScanStatus({ verdict, isCurrent, hasAcceptedFindings, hasEvidenceWarnings }) ?? 'unscanned';
}

interface ScanResult {
  /** The worst verdict among the findings that are not accepted. */
  verdict: Verdict | null | undefined;
  /** False if the app has changed since the scan. */
  isCurrent: boolean;
  hasAcceptedFindings: boolean;
  hasEvidenceWarnings?: boolean;
}

/** Undefined if an outdated scan would give an all-clear. */
export function getScanStatus({ verdict, isCurrent, hasAcceptedFindings, hasEvidenceWarnings }: ScanResult) {
  if (verdict && verdict !== 'noise') return verdict;
  if (!isCurrent) return undefined;
  if (hasAcceptedFindings) return 'accepted';
  return verdict ?? (hasEvidenceWarnings ? 'unknown' : 'clean');
}
