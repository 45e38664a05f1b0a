import { isArgoCdError } from '#lib/importers/argocd/errors.ts';
import type { Jq } from '#lib/jq/types.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { isPinnedRevision, type ObservedApp } from '#lib/model/application.ts';
import type { SyncPlanSource } from '#lib/model/dry-run.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { buildPlanReport, type PlanReport } from '#lib/report/plan-report.ts';
import { redactResult } from '#lib/report/redaction/redact-result.ts';
import { applyRevision } from '#lib/sync/revision.ts';
import { buildVerifiedPlan, type PlanInput } from './plan-sync.ts';

export interface RevisionInput {
  revision: string;
  /** The branch that the revision is merged into. */
  base?: string;
}

/** Git's errors for a revision that the repository does not have. */
const UNKNOWN_REVISION_PATTERN =
  /unable to resolve '[^']*' to a commit|not our ref|couldn't find remote ref|reference is not a tree|unable to read tree|did not match any file|unadvertised object/i;

/** The Git repositories of the app's sources that a merge into `base` would move. */
function getTrackedRepositories({ sources }: ObservedApp, base: string | undefined): string[] {
  const tracked = sources.filter(({ chart, repoURL, targetRevision }) => {
    const branch = (targetRevision || 'HEAD').replace(/^refs\/heads\//, '');
    if (chart || repoURL.startsWith('oci://')) return false;
    return base ? branch === base || branch === 'HEAD' : !isPinnedRevision(branch);
  });
  return [...new Set(tracked.map(({ repoURL }) => repoURL))];
}

type Render = { manifests: JsonObject[] } | { error: string };

/** Undefined if the repository does not have the revision. */
async function renderRevision(
  source: SyncPlanSource,
  app: ObservedApp,
  repoURL: string,
  revision: string,
): Promise<Render | undefined> {
  try {
    return { manifests: await source.renderRevision(app, repoURL, revision) };
  } catch (error) {
    if (!isArgoCdError(error) || error.kind !== 'rejected') throw error;
    return UNKNOWN_REVISION_PATTERN.test(error.message) ? undefined : { error: error.message };
  }
}

/** The apps that track a repository that has the revision. It renders one app of each repository to find out. */
export async function selectRevisionApps(
  source: SyncPlanSource,
  apps: ObservedApp[],
  { revision, base }: RevisionInput,
) {
  const samples = new Map(
    apps.flatMap((app) => getTrackedRepositories(app, base).map((repoURL) => [repoURL, app] as const)),
  );
  const repositories = new Set<string>();
  await Promise.all(
    [...samples].map(async ([repoURL, app]) => {
      // After an error the repository is kept, so that each of its apps reports its own.
      if (await renderRevision(source, app, repoURL, revision).catch(() => true)) repositories.add(repoURL);
    }),
  );
  if (repositories.size === 0) throw createUnknownRevisionError(revision);
  return apps.filter((app) => getTrackedRepositories(app, base).some((repoURL) => repositories.has(repoURL)));
}

function createUnknownRevisionError(revision: string): Error {
  return new Error(
    `No Git repository whose branch the selected apps track has the revision "${revision}". Push it, and pass its full SHA or branch name.`,
  );
}

/** Plans the sync that follows a merge of the revision. Undefined if the revision does not change the app's manifests. */
export async function planRevisionSync(
  source: SyncPlanSource,
  observation: AppObservation,
  input: PlanInput & RevisionInput & { showSecrets?: boolean },
  jq: Jq,
): Promise<PlanReport | undefined> {
  const { app, fetchedEvidence } = observation;
  let render: Render | undefined;
  for (const repoURL of getTrackedRepositories(app, input.base)) {
    render ??= await renderRevision(source, app, repoURL, input.revision);
  }
  if (!render) throw createUnknownRevisionError(input.revision);
  const redactPlan = (report: PlanReport) => (input.showSecrets ? report : redactResult(observation, report, render));
  if ('error' in render) {
    const conditions = [{ type: 'ComparisonError', message: render.error }];
    const broken = {
      ...observation,
      app: { ...app, sync: 'Unknown' as const, conditions },
      resources: [],
      fetchedEvidence: {},
    };
    return redactPlan(buildPlanReport(observation, await buildVerifiedPlan(source, broken, input, []), [], []));
  }
  if (!fetchedEvidence.rendered) {
    throw new Error(
      `The current manifests of ${app.name} could not be rendered, so the revision cannot be compared with them.`,
    );
  }
  const { observation: proposed, findings, changes } = await applyRevision(observation, render.manifests, jq);
  if (changes.length === 0) return undefined;
  return redactPlan(
    buildPlanReport(observation, await buildVerifiedPlan(source, proposed, input, findings), findings, changes),
  );
}
