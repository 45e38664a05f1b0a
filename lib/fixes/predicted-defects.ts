import { CAUSES } from '#lib/diagnosis/cause-registry.ts';
import { getDiagnosis, type Diagnosis } from '#lib/diagnosis/diagnose.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { getResourceKey, groupByResource } from '#lib/kubernetes/resource.ts';
import { getUrgencyRank, type Finding } from '#lib/model/finding.ts';
import type { Observation } from '#lib/model/observation.ts';
import type { SyncFailure } from '#lib/model/sync-plan.ts';
import { getResourcePlans } from '#lib/sync/plan-sync.ts';

/** If false, `diagnoseWithPredictedDefects` does not plan a sync. */
export function canPredictDefects(observation: Observation): boolean {
  const { findings } = getDiagnosis(observation);
  return observation.capabilities.supportsIgnoreRules && findings.some(({ verdict }) => verdict === 'pending');
}

/** The diagnosis, with each pending change that the API server would reject turned into that defect. */
export function diagnoseWithPredictedDefects(observation: Observation): Diagnosis {
  const diagnosis = getDiagnosis(observation);
  if (!canPredictDefects(observation)) return diagnosis;
  const { context } = diagnosis;
  const fixes = new Map(diagnosis.fixes);
  const replacements = new Map<Finding, Finding>();
  const findingsByResource = groupByResource(diagnosis.findings);

  for (const { ref, failures } of getResourcePlans(observation).values()) {
    const findings = findingsByResource.get(getResourceKey(ref)) ?? [];
    // A sync has already failed with the error, or a cause has a more specific explanation.
    if (findings.some(({ verdict }) => verdict === 'defect')) continue;
    for (const failure of failures) {
      const cause = CAUSES.find(({ predictedFailure }) => predictedFailure?.type === failure.type);
      const finding = findResponsibleChange(findings, failure);
      if (!cause?.predictedFailure || !finding || replacements.has(finding)) continue;
      const message = `${ref.kind} is invalid: ${formatFieldPath(finding.field ?? []) || 'spec'}: ${cause.predictedFailure.error}`;
      const detection = cause.detectFailure?.({ stage: 'sync', message, resource: ref }, context);
      const evidence = `${finding.evidence} The next sync will fail: ${failure.message}`;
      const defect: Finding = {
        ...finding,
        verdict: 'defect',
        cause: cause.id,
        label: 'will be rejected',
        evidence,
      };
      replacements.set(finding, defect);
      fixes.set(defect, detection?.fixes ?? []);
    }
  }
  if (replacements.size === 0) return diagnosis;
  const findings = diagnosis.findings.map((finding) => replacements.get(finding) ?? finding);
  return { ...diagnosis, fixes, findings: findings.sort((a, b) => getUrgencyRank(a) - getUrgencyRank(b)) };
}

/** The pending change at, above or below the rejected field, or else one in the object that contains it. */
function findResponsibleChange(findings: Finding[], { path: rejectedPath }: SyncFailure): Finding | undefined {
  const pending = findings.filter(({ verdict }) => verdict === 'pending');
  const isWithin = (inner: string | null, outer: string | null) => `${inner ?? ''}/`.startsWith(`${outer ?? ''}/`);
  const parentPath = rejectedPath?.replace(/\/[^/]*$/, '') ?? null;
  return (
    pending.find(({ path }) => isWithin(path, rejectedPath) || isWithin(rejectedPath, path)) ??
    pending.find(({ path }) => isWithin(path, parentPath))
  );
}
