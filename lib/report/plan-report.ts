import { formatFieldPath } from '#lib/json/path.ts';
import { formatResourceName } from '#lib/kubernetes/resource.ts';
import type { AppId } from '#lib/model/application.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import type { RevisionChange, SyncPlan } from '#lib/model/sync-plan.ts';

/** The plan of one app, from which every output of `plan` is rendered. */
export interface PlanReport extends AppId {
  serverUrl?: string;
  cluster?: string;
  plan: SyncPlan;
  /** Set if the plan is for a proposed revision. */
  revisionChanges?: RevisionChange[];
  /** The fields and resources whose change is already in Git and not yet deployed. */
  pendingChanges: string[];
  noiseCount: number;
}

export function buildPlanReport(
  { app, system }: AppObservation,
  plan: SyncPlan,
  findings: Finding[],
  revisionChanges?: RevisionChange[],
): PlanReport {
  return {
    name: app.name,
    namespace: app.namespace,
    serverUrl: system.serverUrl,
    cluster: app.destination.cluster || undefined,
    plan,
    revisionChanges,
    pendingChanges: findings
      .filter(({ verdict }) => verdict === 'pending')
      .map(({ resource, field }) => {
        const name = resource ? formatResourceName(resource) : 'The Application';
        return field ? `${formatFieldPath(field)} of ${name}` : name;
      }),
    noiseCount: findings.filter(({ verdict }) => verdict === 'noise').length,
  };
}
