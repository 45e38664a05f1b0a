import { diagnoseWithFixes } from '#lib/fixes/root-fixes.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource, type Observation, type ObservedResource } from '#lib/model/observation.ts';
import { buildHeadline } from '#lib/report/headline.ts';
import { formatCount, formatTruncatedList, joinSentences } from '#lib/utils/format.ts';
import { sortBySeverity } from '../create-finding.ts';
import { createFileObservation, type ImportResult } from '../import-result.ts';
import { createLocationResolver, type PlanFinding } from './config-locations.ts';
import { explainFinding, isActionFinding } from './explain-finding.ts';
import { buildTerraformFixes, createDestructionFix } from './fixes.ts';
import { observePlan } from './observe-plan.ts';
import type { PlannedResource, TerraformPlan } from './plan.ts';

const TEXT_PLAN_WARNING =
  'A text plan does not distinguish drift from a configuration change. A JSON plan does: terraform plan -out=tfplan && terraform show -json tfplan';
const PARTIAL_PLAN_WARNING = 'The text is only a part of the plan, so there may be more changes.';
const COMPLETENESS_WARNINGS = {
  complete: [],
  excerpt: [PARTIAL_PLAN_WARNING],
  truncated: [PARTIAL_PLAN_WARNING],
  failed: ['Planning stopped with an error, so the plan may omit changes.'],
};

/** Diagnoses `plan`, with messages in Terraform's terms and fixes in HCL. */
export function importTerraformPlan(plan: TerraformPlan): ImportResult {
  const plannedResources = observePlan(plan);
  const observation = createFileObservation('terraform', [...plannedResources.keys()]);
  const findings = diagnosePlan(plan, observation, plannedResources);
  const hasUnknownOrigin = findings.some(
    ({ verdict, resource }) => verdict === 'unknown' && !findObservedResource(observation, resource)?.deployed,
  );
  const completenessWarnings = COMPLETENESS_WARNINGS[plan.completeness];
  const evidenceWarnings = [...completenessWarnings, ...(hasUnknownOrigin ? [TEXT_PLAN_WARNING] : [])];
  const isUsable = plan.completeness === 'complete' || (plan.completeness === 'excerpt' && plannedResources.size > 0);
  const otherCount = formatCount(plan.otherProviderChangeCount, 'resource');
  const notes =
    plan.otherProviderChangeCount > 0 ? [`The plan changes ${otherCount} of other providers, not analyzed here.`] : [];
  const summary =
    findings.length > 0
      ? buildHeadline(findings, observation)
      : joinSentences(
          `${plan.completeness === 'complete' ? 'The plan' : 'This part of the plan'} changes no Kubernetes resource or Helm release.`,
          ...notes,
        );
  return {
    observation: { ...observation, evidenceWarnings },
    findings,
    headline: joinSentences(describeDestruction([...plannedResources.values()]), summary),
    notes,
    incompleteReason: isUsable ? undefined : completenessWarnings[0],
  };
}

function diagnosePlan(
  plan: TerraformPlan,
  observation: Observation,
  plannedResources: Map<ObservedResource, PlannedResource>,
): Finding[] {
  const getNameKey = ({ ref }: ObservedResource) => `${ref.namespace}/${ref.name}`;
  const autoscalers = observation.resources.filter(({ sync }) => sync === 'Synced' && plan.format === 'text');
  const autoscalerAddresses = new Map(autoscalers.map((resource) => [getNameKey(resource), resource.address]));
  const subject = plan.isRefreshOnly ? 'Restoring the state' : 'The plan';

  const unchangedFindings: Finding[] = [];
  const planFindings: PlanFinding[] = [];
  for (const finding of diagnoseWithFixes(observation)) {
    const resource = findObservedResource(observation, finding.resource);
    const planned = resource && plannedResources.get(resource);
    if (!planned || finding.verdict === 'defect') {
      unchangedFindings.push(finding);
      continue;
    }
    const autoscalerAddress =
      finding.path === '/spec/replicas' ? autoscalerAddresses.get(getNameKey(resource)) : undefined;
    const explained = explainFinding(finding, { resource, planned, subject, autoscalerAddress });
    planFindings.push({ finding: explained, resource, planned });
  }

  const resolveLocation = createLocationResolver(planFindings);
  const isReplacement = ({ finding, planned }: PlanFinding) =>
    Number(planned.action === 'replace' && isActionFinding(finding));
  const findings = planFindings
    .toSorted((a, b) => isReplacement(b) - isReplacement(a))
    .map((planFinding) => {
      const { finding, resource, planned } = planFinding;
      // No finding may advise applying a plan that destroys its resource without saying so.
      if (finding.verdict !== 'noise' && (planned.action === 'replace' || planned.action === 'delete')) {
        return { ...finding, fixes: [createDestructionFix(resource.ref.kind, planned.action), ...finding.fixes] };
      }
      if (finding.fixes.length > 0) return finding;
      return { ...finding, fixes: buildTerraformFixes(finding, resolveLocation(planFinding)) };
    });
  return sortBySeverity([...unchangedFindings, ...findings]);
}

function describeDestruction(plannedResources: PlannedResource[]): string {
  const listAddresses = (action: PlannedResource['action']) =>
    formatTruncatedList(plannedResources.filter((planned) => planned.action === action).map(({ address }) => address));
  const [replaced, deleted] = [listAddresses('replace'), listAddresses('delete')];
  return joinSentences(
    replaced && `The plan destroys and recreates ${replaced}.`,
    deleted && `The plan destroys ${deleted}.`,
  );
}
