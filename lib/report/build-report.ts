import { canPredictDefects, diagnoseWithPredictedDefects } from '#lib/fixes/predicted-defects.ts';
import { diagnoseWithFixesInTask } from '#lib/fixes/root-fixes.ts';
import { getResourceKey, groupByResource } from '#lib/kubernetes/resource.ts';
import type { Finding, Fix } from '#lib/model/finding.ts';
import {
  findObservedResource,
  getSyncStatus,
  type Observation,
  type ObservedResource,
} from '#lib/model/observation.ts';
import { getSourceTerms } from '#lib/model/source-profiles.ts';
import { countVerdicts, getWorstVerdict } from '#lib/model/verdict.ts';
import { getResourcePlansInTask, getSyncPlans } from '#lib/sync/plan-sync.ts';
import { runTask, type Task } from '#lib/utils/task.ts';
import type { AppReport, ResourceReport } from './app-report.ts';
import { buildHeadline } from './headline.ts';

export function buildAppReport(observation: Observation): AppReport {
  return runTask(buildAppReportInTask(observation));
}

export function* buildAppReportInTask(observation: Observation): Task<AppReport> {
  if (observation.capabilities.supportsIgnoreRules) yield* getResourcePlansInTask(observation);
  return assembleAppReport(observation, yield* diagnoseWithFixesInTask(observation));
}

/** Like `buildAppReportInTask`, without the fixes and sync plans, which take as long as the diagnosis. */
export function* buildSummaryReportInTask(observation: Observation): Task<AppReport> {
  if (canPredictDefects(observation)) yield* getResourcePlansInTask(observation);
  return assembleSummaryReport(observation, diagnoseWithPredictedDefects(observation).findings);
}

/** Builds a report from `findings`, which must be sorted by severity. */
export function assembleAppReport(observation: Observation, findings: Finding[], headline?: string): AppReport {
  const plans = observation.capabilities.supportsIgnoreRules ? getSyncPlans(observation) : undefined;
  return { ...assembleSummaryReport(observation, findings, headline), plans };
}

function assembleSummaryReport(
  observation: Observation,
  findings: Finding[],
  headline = buildHeadline(findings, observation),
): AppReport {
  const { app, origin, observedAt, evidenceWarnings } = observation;
  const counts = countVerdicts(findings);
  return {
    name: app?.name ?? getSourceTerms(origin).defaultAppName,
    namespace: app?.namespace ?? '',
    origin,
    serverUrl: observation.system.serverUrl,
    cluster: app?.destination.cluster || undefined,
    project: app?.project ?? '',
    sync: getSyncStatus(observation),
    health: app?.health ?? 'Unknown',
    revisions: app?.revisions ?? [],
    observedAt,
    comparedAt: app?.comparedAt,
    headline,
    verdict: getWorstVerdict(counts),
    counts,
    resources: buildResourceReports(observation, findings),
    findings: omitFixEdits(findings),
    evidenceWarnings,
  };
}

/** A report is serialized to `--json`, snapshots and HTTP responses, none of which may contain `Fix.edits`. */
function omitFixEdits(findings: Finding[]): Finding[] {
  // Findings of one batch share a `fixes` array, so they share its copy too.
  const copies = new Map<Fix[], Fix[]>();
  return findings.map((finding) => ({
    ...finding,
    fixes: copies.getOrInsertComputed(finding.fixes, (fixes) =>
      fixes.map(({ title, steps, snippets, nextSync }) => ({ title, steps, snippets, nextSync })),
    ),
  }));
}

function buildResourceReports(observation: Observation, findings: Finding[]): ResourceReport[] {
  const findingsByResource = groupByResource(findings);
  const resourcesWithoutFindings = observation.resources.filter(
    ({ ref, sync }) => sync === 'OutOfSync' && !findingsByResource.has(getResourceKey(ref)),
  );
  // `findings` is sorted by severity, and grouping preserves that order.
  const refs = [
    ...findingsByResource.values().flatMap(([first]) => (first?.resource ? [first.resource] : [])),
    ...resourcesWithoutFindings.map(({ ref }) => ref),
  ];
  return refs.map((ref) => {
    const resource = findObservedResource(observation, ref);
    const counts = countVerdicts(findingsByResource.get(getResourceKey(ref)) ?? []);
    return {
      ref,
      address: resource?.address,
      sync: resource?.sync,
      presence: getPresence(resource),
      verdict: getWorstVerdict(counts),
      counts,
    };
  });
}

function getPresence(resource: ObservedResource | undefined): ResourceReport['presence'] {
  if (resource?.live) return resource.target ? 'both' : 'extra';
  return resource?.target ? 'missing' : 'unlisted';
}
