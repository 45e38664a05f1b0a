import * as z from 'zod/mini';
import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import type { SyncPlanSource } from '#lib/model/dry-run.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import type { SyncPlan } from '#lib/model/sync-plan.ts';
import { buildPlanReport, type PlanReport } from '#lib/report/plan-report.ts';
import { runDryRuns } from '#lib/sync/dry-run.ts';
import { planSync } from '#lib/sync/plan-sync.ts';
import { getSecondRenderRevision } from '#lib/sync/regenerated-resources.ts';

export const PLAN_INPUT_SCHEMA = z.object({
  prune: z._default(z.boolean(), false),
  /** False runs the static checks only. */
  dryRun: z._default(z.boolean(), true),
});

export type PlanInput = z.output<typeof PLAN_INPUT_SCHEMA>;

/** Plans a sync that a user asked about. The dry run calls admission webhooks, so no background scan may call this. */
export async function planAppSync(
  source: SyncPlanSource,
  observation: AppObservation,
  input: PlanInput,
): Promise<PlanReport> {
  const plan = await buildVerifiedPlan(source, observation, input);
  return buildPlanReport(observation, plan, getDiagnosis(observation).findings);
}

/** `findings` is for an observation with hypothetical manifests. */
export async function buildVerifiedPlan(
  source: SyncPlanSource,
  observation: AppObservation,
  { prune, dryRun }: PlanInput,
  findings?: Finding[],
): Promise<SyncPlan> {
  const { app, fetchedEvidence } = observation;
  const [constraints, dryRuns, secondRender] = await Promise.all([
    fetchedEvidence.syncConstraints ?? source.getSyncConstraints(app, 'foreground'),
    dryRun ? runDryRuns(observation, (items) => source.dryRun(app, items), findings) : undefined,
    renderAgain(source, observation),
  ]);
  return planSync(observation, { prune, dryRuns, findings, constraints, secondRender });
}

/** The render only refines a prediction, so it may fail. */
async function renderAgain(source: SyncPlanSource, observation: AppObservation) {
  const { app } = observation;
  const [{ repoURL = '' } = {}] = app.sources;
  const revision = getSecondRenderRevision(observation);
  return revision ? source.renderRevision(app, repoURL, revision).catch(() => undefined) : undefined;
}
