import type { AppObservation } from '#lib/model/observation.ts';
import type { AppReport } from '#lib/report/app-report.ts';
import { buildReportSummary, buildResourceDetail } from '#lib/report/diff-view/resource-detail.ts';
import type { DiffOptions } from '#lib/report/diff-view/types.ts';
import { buildFixCommands } from '#lib/services/fix/fix-commands.ts';
import type { AppState } from '../responses/app.ts';

export interface ScannedApp extends Pick<AppState, 'staleReason'> {
  observation: AppObservation;
  report: AppReport;
}

export function buildScannedAppState(
  { observation, report, staleReason }: ScannedApp,
  resourceKey: string | null,
  options: DiffOptions,
): AppState {
  const detail = buildResourceDetail(observation, report, resourceKey, options);
  return {
    summary: buildReportSummary(report),
    detail,
    fixCommands: buildFixCommands(observation, detail?.findings.map(({ id }) => id) ?? []),
    destination: observation.app.destination,
    ruleCount: observation.app.ignoreDifferences.length,
    staleReason,
  };
}
