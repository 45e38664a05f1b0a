import type { Snippet } from '#lib/model/finding.ts';
import { getSourceTerms } from '#lib/model/source-profiles.ts';
import { formatCount, upperFirst } from '#lib/utils/format.ts';
import type { Snapshot, StoredDiff, StoredFinding, StoredResource } from '../format-1.ts';
import { MAX_MARKDOWN_LENGTH } from '../limits.ts';
import {
  describeOmissions,
  describePlans,
  formatAppSummary,
  formatFieldTitle,
  formatFoldLabel,
  formatProvenance,
  formatResourceTitle,
  KEPT_MESSAGE,
  VISIBILITY_MESSAGES,
  type SnapshotPlanSection,
} from '../messages.ts';
import { KEPT_LINE_PREFIXES } from '../stored-diff.ts';
import { escapeMarkdown, formatCodeBlock, formatInlineCode } from '#lib/utils/markdown-escape.ts';

const MAX_DIFF_LINES = 60;
const MAX_FINDINGS = 15;
const MAX_EVIDENCE_WARNINGS = 3;
const MAX_PLAN_LINES = 15;
const MAX_RULE_NOTES = 6;
const MAX_LINE_LENGTH = 500;
const MAX_TEXT_LENGTH = 1500;
const MAX_SNIPPET_LENGTH = 12_000;
const TRUNCATION_HINT = 'The HTML file has the rest.';

/** Renders the findings, a short diff and each first fix. Omits whole blocks to fit in a GitHub comment. */
export function toMarkdown(snapshot: Snapshot): string {
  const { app, headline, gaps, findings, resources, rule } = snapshot;
  const renderedFixes = new Set<string>();
  const header = [
    `<!-- syncsift snapshot, format ${snapshot.syncsiftSnapshot} -->`,
    `### ${renderText(app.name)}: ${renderText(headline)}`,
    `> **Snapshot, not live state.** ${renderText([formatProvenance(snapshot), ...describeOmissions(snapshot)].join(' '))}`,
    renderText(formatAppSummary(snapshot)),
    ...gaps.slice(0, MAX_EVIDENCE_WARNINGS).map((warning) => `Incomplete evidence: ${renderText(warning)}`),
  ];
  const body = [
    ...describePlans(snapshot).flatMap(renderPlan),
    ...renderFindings(findings, snapshot, renderedFixes),
    ...resources.flatMap((resource) => renderResource(resource, snapshot, renderedFixes)),
  ];
  const footer = rule ? renderRule(rule) : [];

  const truncationNote = `_Truncated to fit in a comment. ${TRUNCATION_HINT}_`;
  let remainingLength = MAX_MARKDOWN_LENGTH - joinBlocks([...header, truncationNote, ...footer]).length;
  const includedBlocks = body.filter((block) => (remainingLength -= block.length + 2) >= 0);
  const isTruncated = includedBlocks.length < body.length;
  return joinBlocks([...header, ...includedBlocks, isTruncated ? truncationNote : '', ...footer]);
}

function renderPlan({ title, summary, lines }: SnapshotPlanSection): string[] {
  const omittedCount = lines.length - MAX_PLAN_LINES;
  return [
    `**${title}:** ${renderText(summary)}`,
    renderList(lines.slice(0, MAX_PLAN_LINES), '-'),
    omittedCount > 0 ? `_${formatCount(omittedCount, 'more line')}. ${TRUNCATION_HINT}_` : '',
  ];
}

function renderRule(rule: NonNullable<Snapshot['rule']>): string[] {
  const blocks =
    'leftOut' in rule
      ? [renderText(rule.leftOut)]
      : [renderSnippet(rule), renderList(rule.notes.slice(0, MAX_RULE_NOTES), '-')];
  return ['#### Ignore rule', ...blocks];
}

function renderResource(resource: StoredResource, snapshot: Snapshot, renderedFixes: Set<string>): string[] {
  const [left, right] = getSourceTerms(snapshot.origin).sideNames;
  const lines = resource.diff ? renderDiffLines(resource.diff, resource.findings) : [];
  return [
    `#### ${renderText(formatResourceTitle(resource, snapshot))}`,
    ...(lines.length > 0 ? [formatCodeBlock('diff', [`--- ${left}`, `+++ ${right}`, ...lines].join('\n'))] : []),
    ...renderFindings(resource.findings, snapshot, renderedFixes),
  ];
}

/** If the diff exceeds `MAX_DIFF_LINES`, hunks that are only noise are omitted first. */
function renderDiffLines({ blocks, fields }: StoredDiff, findings: StoredFinding[]): string[] {
  const verdictsById = new Map<string | undefined, string>(findings.map(({ id, verdict }) => [id, verdict]));
  const hunks = blocks.flatMap((block) => {
    if ('folded' in block)
      return block.changed > 0 ? [{ lines: [`@@ ${formatFoldLabel(block)} @@`], isNoise: false }] : [];
    const findingIds = block.lines.flatMap(([, field]) => (field === undefined ? [] : [fields[field]?.finding]));
    const verdicts = [...new Set(findingIds.map((id) => verdictsById.get(id) ?? 'unknown'))];
    const isKept = (field: number | undefined) => Boolean(fields[field ?? -1]?.kept);
    const labels = [
      ...verdicts.map(upperFirst),
      ...(block.lines.some(([, field]) => isKept(field)) ? [`= ${KEPT_MESSAGE}`] : []),
    ];
    const lines = [
      `@@ ${block.title} @@ ${labels.join(', ')}`,
      ...block.lines.map(([text, field]) =>
        isKept(field) ? text.replace(/^-/, KEPT_LINE_PREFIXES.live).replace(/^\+/, KEPT_LINE_PREFIXES.desired) : text,
      ),
    ];
    return {
      lines: lines.map((line) => truncateText(line.replaceAll('\n', '\\n'), MAX_LINE_LENGTH)),
      isNoise: verdicts.join() === 'noise',
    };
  });
  const allLines = hunks.flatMap(({ lines }) => lines);
  if (allLines.length <= MAX_DIFF_LINES) return allLines;
  const sortedLines = hunks.toSorted((a, b) => Number(a.isNoise) - Number(b.isNoise)).flatMap(({ lines }) => lines);
  return [
    ...sortedLines.slice(0, MAX_DIFF_LINES),
    `@@ ${formatCount(allLines.length - MAX_DIFF_LINES, 'more line')}. ${TRUNCATION_HINT} @@`,
  ];
}

function renderFindings(findings: StoredFinding[], { causes, chosen }: Snapshot, renderedFixes: Set<string>): string[] {
  const visibleFindings = findings.filter(({ id }, index) => index < MAX_FINDINGS || chosen.findings.includes(id));
  const blocks = visibleFindings.flatMap((finding) => {
    const { verdict, evidence, outside, message, fixes } = finding;
    const title = causes.find(({ id }) => id === finding.cause)?.title ?? finding.cause;
    const fieldTitle = truncateText(formatFieldTitle(finding), MAX_LINE_LENGTH);
    const location = fieldTitle && ` at ${formatInlineCode(fieldTitle)}`;
    const explanation = renderText(`${evidence} ${outside ? VISIBILITY_MESSAGES[outside] : ''}`);
    return [
      `**${upperFirst(verdict)}** · ${renderText(title)}${location}. ${explanation}`,
      ...(message ? [formatCodeBlock('text', truncateText(message, MAX_TEXT_LENGTH))] : []),
      ...renderFixOnce(fixes[0], renderedFixes),
    ];
  });
  const omittedCount = findings.length - visibleFindings.length;
  return omittedCount > 0 ? [...blocks, `_${formatCount(omittedCount, 'more finding')}. ${TRUNCATION_HINT}_`] : blocks;
}

function renderFixOnce(fix: StoredFinding['fixes'][number] | undefined, renderedFixes: Set<string>): string[] {
  const key = JSON.stringify(fix);
  if (!fix || renderedFixes.has(key)) return [];
  renderedFixes.add(key);
  return [
    `**Fix:** ${renderText(fix.title)}`,
    renderList(fix.steps, '1.'),
    ...fix.snippets.map(renderSnippet),
    fix.nextSync && `After this fix: ${renderText(fix.nextSync)}`,
  ];
}

/** A truncated patch is unsafe to apply, so a long snippet is omitted entirely. */
function renderSnippet({ language, caption, text }: Snippet): string {
  const block = formatCodeBlock(language, text);
  return `${renderText(caption)}\n\n${block.length > MAX_SNIPPET_LENGTH ? `_Too long for a comment. ${TRUNCATION_HINT}_` : block}`;
}

/** Escaping can multiply the length of `text`, so `maxLength` is halved until the result fits. */
function renderText(text: string, maxLength = MAX_TEXT_LENGTH): string {
  const escaped = escapeMarkdown(truncateText(text, maxLength));
  return escaped.length > 2 * MAX_TEXT_LENGTH ? renderText(text, maxLength >> 1) : escaped;
}

function renderList(items: string[], marker: string): string {
  return items.map((item) => `${marker} ${renderText(item)}`).join('\n');
}

function truncateText(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
}

function joinBlocks(blocks: string[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
