import { formatFieldPath } from '#lib/json/path.ts';
import type { Finding, Fix } from '#lib/model/finding.ts';
import { getSourceCapabilities } from '#lib/model/source-profiles.ts';
import { getStaleComparisonWarning, type AppReport } from '#lib/report/app-report.ts';
import { escapeControlCharacters } from '#lib/utils/escape.ts';
import { formatPlanSummary } from './plan.ts';
import { applyStyle, formatAppLabel, formatLocation, formatVerdictLabel, INDENT, toSingleLine } from './terminal.ts';

const MAX_FINDING_GROUPS = 20;
const MAX_EXTRA_FIELDS_PER_GROUP = 7;
const MAX_MESSAGE_LENGTH = 600;
const MAX_SECONDARY_SNIPPET_LINES = 25;

/** Formats each finding with its evidence and its best fix. A fix that several findings share is printed once. */
export function formatAppReport(report: AppReport): string {
  const { name, sync, serverUrl, cluster, headline, findings, evidenceWarnings } = report;
  const hasSyncStatus = getSourceCapabilities(report.origin).supportsIgnoreRules;
  const lines = [
    applyStyle('bold', toSingleLine(formatAppLabel(name, report.instance))) + (hasSyncStatus ? `  ${sync}` : ''),
  ];
  if (serverUrl) lines.push(applyStyle('dim', formatLocation(serverUrl, cluster)));
  lines.push(toSingleLine(headline));
  if (report.plans && findings.length > 0) lines.push(...formatPlanSummary(report.plans.withoutPrune));
  const comparisonAge = getStaleComparisonWarning(report);
  if (comparisonAge) lines.push(`Argo CD last reconciled this app ${comparisonAge}.`);

  const groups = groupSimilarFindings(findings);
  const printedFixes = new Set<string>();
  for (const group of groups.slice(0, MAX_FINDING_GROUPS)) {
    lines.push('', ...formatFindingGroup(group, printedFixes));
  }
  const omittedCount = groups.slice(MAX_FINDING_GROUPS).flat().length;
  if (omittedCount > 0) lines.push('', `  ${omittedCount} more, none of them more severe. --json lists them all.`);
  if (evidenceWarnings.length > 0) {
    lines.push('', ...evidenceWarnings.map((warning) => `  Missing evidence: ${toSingleLine(warning)}`));
  }
  return lines.join('\n');
}

/** Groups the findings of a resource that differ only in their field. */
function groupSimilarFindings(findings: Finding[]): Finding[][] {
  const getGroupKey = ({ resource, cause, evidence, message, acceptance }: Finding) =>
    JSON.stringify([resource, cause, evidence, message, acceptance]);
  return [...Map.groupBy(findings, getGroupKey).values()];
}

function formatFindingGroup([finding, ...others]: Finding[], printedFixes: Set<string>): string[] {
  if (!finding) return [];
  const lines = [
    `  ${formatVerdictLabel(finding.verdict)}  ${formatFindingTarget(finding)}  ${applyStyle('dim', `(${finding.cause})`)}`,
    ...others.slice(0, MAX_EXTRA_FIELDS_PER_GROUP).map((other) => INDENT + formatFindingTarget(other)),
  ];
  const omittedCount = others.length - MAX_EXTRA_FIELDS_PER_GROUP;
  if (omittedCount > 0) lines.push(`${INDENT}and ${omittedCount} more fields`);
  if (finding.acceptance) {
    const { expires, reason } = finding.acceptance;
    lines.push(`${INDENT}${applyStyle('green', `Accepted until ${expires}:`)} ${toSingleLine(reason)}`);
  }
  lines.push(INDENT + toSingleLine(finding.evidence));
  if (finding.message) lines.push(INDENT + formatErrorMessage(finding.message));

  const formatBestFix = ({ fixes: [bestFix] }: Finding) => (bestFix ? formatFix(bestFix) : '');
  const fixText = formatBestFix(finding);
  if (fixText && !printedFixes.has(fixText)) lines.push(fixText.replace(/^(?=.)/gm, INDENT));
  printedFixes.add(fixText);
  if (others.some((other) => formatBestFix(other) !== fixText)) {
    lines.push(`${INDENT}This fix is for the first field. --json has a fix for each.`);
  }
  return lines;
}

function formatFindingTarget({ resource, field, path }: Finding): string {
  if (!resource) return 'Application';
  return toSingleLine(`${resource.kind}/${resource.name} ${field ? formatFieldPath(field) : (path ?? '')}`);
}

/** Truncates at the start, because a wrapped Go error ends with its root cause. */
function formatErrorMessage(message: string): string {
  const text = toSingleLine(message);
  return text.length > MAX_MESSAGE_LENGTH
    ? `Message (truncated; see --json): …${text.slice(-MAX_MESSAGE_LENGTH)}`
    : `Message: ${text}`;
}

function formatFix({ title, steps, snippets, nextSync }: Fix): string {
  const snippetTexts = snippets.map(({ caption, text }, index) =>
    // A secondary snippet can be a required step, so its caption is always printed.
    index > 0 && text.split('\n').length > MAX_SECONDARY_SNIPPET_LINES
      ? `  ${toSingleLine(caption)}: too long to print; see --json.`
      : `  ${toSingleLine(caption)}:\n${escapeControlCharacters(text.trimEnd()).replace(/^/gm, '    ')}`,
  );
  return [
    `${applyStyle('bold', 'Fix:')} ${toSingleLine(title)}`,
    ...steps.map((step, index) => `  ${steps.length > 1 ? `${index + 1}. ` : ''}${toSingleLine(step)}`),
    ...snippetTexts,
    ...(nextSync ? [`  After this fix: ${toSingleLine(nextSync)}`] : []),
  ].join('\n');
}
