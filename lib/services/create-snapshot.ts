import { getResourceKey, groupByResource, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { findObservedResource, type Observation } from '#lib/model/observation.ts';
import type { VerdictCounts } from '#lib/model/verdict.ts';
import type { AppReport, ResourceReport } from '#lib/report/app-report.ts';
import { getCauseTexts } from '#lib/report/cause-texts.ts';
import { markKeptFields } from '#lib/report/diff-view/kept-fields.ts';
import { buildResourceDetail } from '#lib/report/diff-view/resource-detail.ts';
import type { DiffView } from '#lib/report/diff-view/types.ts';
import { createRedactor } from '#lib/report/redaction/create-redactor.ts';
import { getReportMessages } from '#lib/report/redaction/redact-report.ts';
import { redactResource, redactResourceRef } from '#lib/report/redaction/redact-resource.ts';
import { containsRedaction, type Redactor } from '#lib/report/redaction/redactor.ts';
import type { Snapshot, StoredResource } from '#lib/snapshot/format-1.ts';
import { MAX_SNAPSHOT_BYTES, SNAPSHOT_TOO_LARGE_MESSAGE } from '#lib/snapshot/limits.ts';
import type { SnapshotOptions } from '#lib/snapshot/snapshot-options.ts';
import { toStoredDiff } from '#lib/snapshot/stored-diff.ts';
import { toStoredFinding } from '#lib/snapshot/stored-finding.ts';
import { copyResourceRef, toStoredPlans } from '#lib/snapshot/stored-plan.ts';
import { InputError } from '#lib/yaml/input-error.ts';

/** Copies the visible part of `report`, with credentials masked. The link, HTML and Markdown render the result. */
export function createSnapshot(observation: Observation, report: AppReport, options: SnapshotOptions): Snapshot {
  const selectedResource = report.resources.find(
    ({ ref }) => options.resource === null || getResourceKey(ref) === options.resource,
  );
  if (!selectedResource && options.resource !== null && options.scope === 'resource') {
    throw new InputError('The selected resource has no difference and no finding to share.');
  }
  const includedResources = report.resources.filter(
    (resource) => options.scope === 'all' || resource === selectedResource,
  );
  const redactor = createRedactor(observation, [...getReportMessages(report), options.rule?.text ?? '']);

  // A finding's id is a hash of its path, which can contain a credential, so its index replaces it.
  const storedIds = new Map(report.findings.map(({ id }, index) => [id, String(index)]));
  const selectedIds = options.fields.flatMap((id) => storedIds.get(id) ?? []);
  const findingsByResource = groupByResource(report.findings.map((finding, index) => ({ ...finding, id: `${index}` })));

  const toStoredResource = (resourceReport: ResourceReport): StoredResource => {
    const key = getResourceKey(resourceReport.ref);
    const { resource, findings } = redactResource(
      findObservedResource(observation, key),
      findingsByResource.get(key) ?? [],
      redactor,
    );
    const detail = buildResourceDetail(
      { ...observation, resources: resource ? [resource] : [] },
      { ...report, findings, plans: undefined },
      key,
      { focus: selectedIds, unfolded: resourceReport === selectedResource ? options.unfolded : undefined },
    );
    // Masked states have no last-applied, so the sync is planned on the original observation.
    const diff =
      detail?.diff && report.plans
        ? markUnmaskedKeptFields(detail.diff, observation, resourceReport.ref)
        : detail?.diff;
    const storedFindings = detail?.findings.map(toStoredFinding) ?? [];
    return {
      ref: copyResourceRef(redactResourceRef(resourceReport.ref, redactor)),
      address: resourceReport.address && redactor.redactName(resourceReport.address),
      sync: resourceReport.sync,
      presence: resourceReport.presence,
      counts: toStoredCounts(resourceReport.counts),
      findings: storedFindings,
      diff: diff ? toStoredDiff(diff, storedFindings) : undefined,
    };
  };

  const resources = includedResources.map(toStoredResource);
  const appFindings = redactResource(undefined, findingsByResource.get('') ?? [], redactor).findings;
  const causeTexts = getCauseTexts([...appFindings, ...resources.flatMap(({ findings }) => findings)], report.origin);
  const { name, namespace, project, sync, health, revisions } = report;
  const resourceKeys = options.scope === 'all' ? undefined : new Set(resources.map(({ ref }) => getResourceKey(ref)));
  const snapshot: Snapshot = {
    syncsiftSnapshot: 1,
    takenAt: new Date(report.observedAt).toISOString().replace(/\.\d+Z$/, 'Z'),
    origin: report.origin,
    app: { name: redactor.redactName(name), namespace, project, sync, health, revisions },
    server: report.serverUrl && redactor.redactName(report.serverUrl),
    cluster: report.cluster && redactor.redactName(report.cluster),
    headline: redactor.redactText(report.headline),
    counts: toStoredCounts(report.counts),
    gaps: redactor.redactMessages(report.evidenceWarnings),
    findings: appFindings.map(toStoredFinding),
    resources,
    resourcesLeftOut: report.resources.length - includedResources.length,
    causes: Object.entries(causeTexts).map(([id, { title, explanation }]) => ({ id, title, explanation })),
    chosen: { resource: selectedResource && includedResources.indexOf(selectedResource), findings: selectedIds },
    rule: options.rule && toStoredRule(options.rule, redactor),
    plans: report.plans && toStoredPlans(redactor.redactMessages(report.plans), { resourceKeys, storedIds }),
  };
  if (JSON.stringify(snapshot).length > MAX_SNAPSHOT_BYTES) throw new InputError(SNAPSHOT_TOO_LARGE_MESSAGE);
  return snapshot;
}

/** A path that contains a mask matches no planned change, so it would always appear to be kept. */
function markUnmaskedKeptFields(diff: DiffView, observation: Observation, ref: ResourceRef): DiffView {
  const { fields } = markKeptFields(diff, observation, ref);
  return {
    ...diff,
    fields: fields.map((field) => (containsRedaction(field.path) ? { ...field, isKept: undefined } : field)),
  };
}

function toStoredCounts(counts: VerdictCounts): Snapshot['counts'] {
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
}

function toStoredRule(rule: NonNullable<SnapshotOptions['rule']>, redactor: Redactor): Snapshot['rule'] {
  const { language, caption, text, notes } = rule;
  // A masked rule would look valid and match nothing.
  if (redactor.containsCredential(text)) {
    return { leftOut: 'The ignore rule is omitted because it contains a credential.' };
  }
  return { language, caption: redactor.redactText(caption), text, notes: redactor.redactMessages(notes) };
}
