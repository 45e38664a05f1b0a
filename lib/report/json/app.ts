import type { Finding, Fix } from '#lib/model/finding.ts';
import type { AppReport, CauseGroup, ResourceReport } from '../app-report.ts';
import { serializeAppId, serializeFindingReference, serializeResourceRef, serializeSnippet } from './common.ts';
import { serializeSyncPlan } from './plan.ts';
import type { AppJson, CauseGroupJson, FindingJson, FixJson, ResourceJson } from './schemas/app.ts';

/** `getAcceptEntry` returns the YAML that would accept a finding. */
export function serializeApp(report: AppReport, getAcceptEntry?: (finding: Finding) => string | undefined): AppJson {
  return {
    name: report.name,
    namespace: report.namespace,
    instance: report.instance,
    project: report.project,
    server: report.serverUrl,
    cluster: report.cluster,
    sync: report.sync,
    health: report.health,
    revisions: report.revisions,
    observedAt: report.observedAt,
    comparedAt: report.comparedAt,
    verdict: report.verdict,
    headline: report.headline,
    counts: {
      defect: report.counts.defect,
      drift: report.counts.drift,
      unknown: report.counts.unknown,
      pending: report.counts.pending,
      noise: report.counts.noise,
    },
    resources: report.resources.map(serializeResource),
    findings: report.findings.map((finding) => serializeFinding(finding, getAcceptEntry?.(finding))),
    plan: report.plans && serializeSyncPlan(report.plans.withoutPrune),
    gaps: report.evidenceWarnings,
  };
}

export function serializeCauseGroup(group: CauseGroup): CauseGroupJson {
  return {
    cause: group.cause,
    verdict: group.verdict,
    urgent: group.urgent,
    headline: group.headline,
    apps: group.apps.map(serializeAppId),
    findings: group.findings,
  };
}

function serializeResource(resource: ResourceReport): ResourceJson {
  return {
    ...serializeResourceRef(resource.ref),
    address: resource.address,
    sync: resource.sync,
    verdict: resource.verdict,
  };
}

function serializeFinding(finding: Finding, acceptEntry?: string): FindingJson {
  return {
    ...serializeFindingReference(finding),
    label: finding.label,
    evidence: finding.evidence,
    visibility: finding.visibility,
    urgent: finding.urgent ?? false,
    fieldManager: finding.fieldManager,
    message: finding.message,
    accepted: finding.acceptance && { reason: finding.acceptance.reason, expires: finding.acceptance.expires },
    acceptEntry,
    fixes: finding.fixes.map(serializeFix),
  };
}

function serializeFix(fix: Fix): FixJson {
  return { title: fix.title, steps: fix.steps, snippets: fix.snippets.map(serializeSnippet), nextSync: fix.nextSync };
}
