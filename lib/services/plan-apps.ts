import * as z from 'zod/mini';
import type { Jq } from '#lib/jq/types.ts';
import type { AppStatus } from '#lib/model/application.ts';
import type { AppFilter, ApplicationSource } from '#lib/model/application-source.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { shouldTriage } from '#lib/report/needs-triage.ts';
import type { PlanReport } from '#lib/report/plan-report.ts';
import { redactResult } from '#lib/report/redaction/redact-result.ts';
import { APP_SELECTION_SCHEMA, observeApps, type ObserveAppsResult, type ProgressListener } from './observe-apps.ts';
import { planRevisionSync, selectRevisionApps } from './plan-revision.ts';
import { PLAN_INPUT_SCHEMA, planAppSync } from './plan-sync.ts';

const PLAN_APPS_INPUT_SCHEMA = z.extend(APP_SELECTION_SCHEMA, {
  ...PLAN_INPUT_SCHEMA.shape,
  /** A commit or branch that is not merged yet. */
  revision: z.optional(z.string()),
  /** With `revision`, selects only the apps that track this branch. */
  base: z.optional(z.string()),
  showSecrets: z._default(z.boolean(), false),
});

/** Plans a sync of the named apps, of the apps that `revision` changes, or else of those that are not Synced. */
export async function planApps(
  source: ApplicationSource,
  input: z.input<typeof PLAN_APPS_INPUT_SCHEMA>,
  jq: Jq,
  onProgress?: ProgressListener,
): Promise<ObserveAppsResult<PlanReport>> {
  const { prune, dryRun, revision, base, showSecrets, ...selection } = PLAN_APPS_INPUT_SCHEMA.parse(input);
  if (base && !revision) throw new Error('--base needs --revision.');
  const scan = await observeApps(source, selection, {
    listApps: async (filter: AppFilter): Promise<AppStatus[]> =>
      revision
        ? selectRevisionApps(source, await source.listApps(filter), { revision, base })
        : source.listAppStatuses(filter),
    shouldInclude: revision ? undefined : shouldTriage,
    includeSyncedResources: true,
    processObservation: async (observation: AppObservation) => {
      if (revision) return planRevisionSync(source, observation, { prune, dryRun, revision, base, showSecrets }, jq);
      const report = await planAppSync(source, observation, { prune, dryRun });
      return showSecrets ? report : redactResult(observation, report);
    },
    onProgress,
  });
  return { ...scan, results: scan.results.filter((report) => report !== undefined) };
}
