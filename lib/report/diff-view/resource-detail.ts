import { getResourceKey } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource, type Observation } from '#lib/model/observation.ts';
import type { AppReport } from '../app-report.ts';
import { getCauseTexts, type CauseTexts } from '../cause-texts.ts';
import { buildDiffView } from './diff-view.ts';
import { markKeptFields } from './kept-fields.ts';
import { selectSummaryFindings } from './summary-findings.ts';
import type { DiffOptions, DiffView } from './types.ts';

/** This many of the most severe findings are included even if their lines are folded. */
const MIN_INCLUDED_FINDINGS = 20;

/** A report whose `findings` are the app-level ones. Resource findings are in `ResourceDetail`. */
export interface ReportSummary extends AppReport {
  causes?: CauseTexts;
  /** The real changes that an ignore rule hides. `resource` is a resource key. */
  hidden?: { resource: string; title: string }[];
}

/** The diff and the findings of one resource. */
export interface ResourceDetail {
  /** The resource key. */
  key: string;
  /** Null if there are no states to compare, as for a hook. */
  diff: DiffView | null;
  /** Most severe first. In a long diff, findings whose lines are folded are omitted. */
  findings: Finding[];
  causes?: CauseTexts;
}

export function buildReportSummary(report: AppReport): ReportSummary {
  const { findings, hidden } = selectSummaryFindings(report.findings);
  return { ...report, findings, hidden, causes: getCauseTexts(findings, report.origin) };
}

/** A null `resourceKey` selects the resource with the most severe finding. Returns null if there is no such resource. */
export function buildResourceDetail(
  observation: Observation,
  report: AppReport,
  resourceKey: string | null,
  options: DiffOptions = {},
): ResourceDetail | null {
  const key = resourceKey ?? (report.resources[0] && getResourceKey(report.resources[0].ref));
  if (!key) return null;
  const resource = findObservedResource(observation, key);
  const allFindings = report.findings.filter((finding) => finding.resource && getResourceKey(finding.resource) === key);
  if (!resource && allFindings.length === 0) return null;

  let diff = resource ? buildDiffView(resource, allFindings, options) : null;
  if (resource && diff && report.plans) diff = markKeptFields(diff, observation, resource.ref);
  const visibleIds = new Set(diff?.fields.map(({ findingId }) => findingId));
  const findings = allFindings.filter(
    ({ id, field }, index) => index < MIN_INCLUDED_FINDINGS || !field || visibleIds.has(id),
  );
  return { key, diff, findings, causes: getCauseTexts(findings, report.origin) };
}
