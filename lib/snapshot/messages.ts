import { formatCount, abbreviateRevision, upperFirst } from '#lib/utils/format.ts';
import { VERDICTS } from '#lib/model/verdict.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { getSourceCapabilities, getSourceTerms } from '#lib/model/source-profiles.ts';
import type { Snapshot, StoredFinding, StoredPlan, StoredResource } from './format-1.ts';

// Messages shared by the snapshot page, the HTML file and the Markdown.

export const VISIBILITY_MESSAGES = {
  'hidden-by-rule': 'An ignore rule hides this field from Argo CD’s diff.',
  unseen: 'Argo CD does not compare this field.',
};

export const KEPT_MESSAGE = 'a sync keeps the live value';

export function formatProvenance({ takenAt, origin, app, server, cluster }: Snapshot): string {
  const time = new Date(takenAt).toISOString().slice(0, 16).replace('T', ' ');
  const revisions = app.revisions.filter(Boolean).map(abbreviateRevision);
  const revisionText = revisions.length > 0 ? ` at revision ${revisions.join(', ')}` : '';
  const location = server ? ` (${server}${cluster ? `, cluster ${cluster}` : ''})` : '';
  return `Taken from ${getSourceTerms(origin).sourceName}${location} on ${time} UTC${revisionText}.`;
}

/** Describes the resources and values that `snapshot` omits. */
export function describeOmissions(snapshot: Snapshot): string[] {
  const maskedCount = countMaskedValues(snapshot);
  return [
    snapshot.resourcesLeftOut > 0 && `${formatCount(snapshot.resourcesLeftOut, 'other resource')} omitted.`,
    maskedCount > 0 && `${formatCount(maskedCount, 'value')} masked; equal numbers mean equal values.`,
  ].filter((message) => message !== false);
}

export function countMaskedValues(snapshot: Snapshot): number {
  return new Set(JSON.stringify(snapshot).match(/\[masked-\d+\]/g)).size;
}

export function formatAppSummary({ origin, app, counts }: Snapshot): string {
  const status = getSourceCapabilities(origin).hasApplication
    ? [app.sync, app.health, `project ${app.project}`, `Application in ${app.namespace}`]
    : [];
  const verdicts = VERDICTS.flatMap((verdict) =>
    counts[verdict] ? [`${counts[verdict]} ${upperFirst(verdict)}`] : [],
  );
  return [...status, verdicts.join(', ')].filter(Boolean).join(' · ');
}

export function formatResourceTitle({ ref, address, presence }: StoredResource, { origin }: Snapshot): string {
  const [left, right] = getSourceTerms(origin).sideNames;
  const name = address ?? `${ref.kind} ${ref.namespace && `${ref.namespace}/`}${ref.name}`;
  return name + { both: '', unlisted: '', missing: ` (only in ${right})`, extra: ` (only in ${left})` }[presence];
}

export function formatFieldTitle({ field, path }: StoredFinding): string {
  return field ? formatFieldPath(field) : (path ?? '');
}

export function formatFoldLabel({ folded, changed }: { folded: number; changed: number }): string {
  return changed > 0
    ? `${formatCount(folded, 'line')} not in the snapshot, ${changed} of them changed`
    : formatCount(folded, 'unchanged line');
}

export interface SnapshotPlanSection {
  title: string;
  summary: string;
  /** Failures first, then effects by severity, then warnings. */
  lines: string[];
}

/** Returns the plan without prune, then what pruning adds to it. */
export function describePlans({ plans }: Snapshot): SnapshotPlanSection[] {
  if (!plans) return [];
  const { withoutPrune, withPrune } = plans;
  const lines = describePlan(withoutPrune);
  const section = { title: 'A sync at that time', summary: withoutPrune.summary, lines };
  if (!withPrune) return [section];
  const pruneLines = new Set(describePlan(withPrune)).difference(new Set(lines));
  return [section, { title: 'With prune', summary: withPrune.summary, lines: [...pruneLines] }];
}

function describePlan({ failures, effects, warnings }: StoredPlan): string[] {
  return [
    ...failures.map(({ message }) => `Failure: ${message}`),
    ...effects.map(({ dataLoss, message }) => (dataLoss ? `Data loss: ${message}` : message)),
    ...warnings,
  ];
}
