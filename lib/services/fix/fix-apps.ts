import * as z from 'zod/mini';
import type { FixResult } from '#lib/checkout/result.ts';
import type { FixEnvironment } from '#lib/checkout/session.ts';
import { getAppKey, type AppId } from '#lib/model/application.ts';
import type { ApplicationSetListing } from '#lib/model/application-set.ts';
import type { ApplicationSource } from '#lib/model/application-source.ts';
import { shouldTriage } from '#lib/report/needs-triage.ts';
import { requestRecurrenceEvidence } from '#lib/rules/generate/recurring-fields.ts';
import { observeApp } from '../observe-app.ts';
import { findApplicationSet } from '../observe-application-set.ts';
import { APP_SELECTION_SCHEMA, observeApps, type ProgressListener } from '../observe-apps.ts';
import type { ReportedError } from '../reported-error.ts';
import { computeFixes } from './compute-fixes.ts';

const FIX_APPS_INPUT_SCHEMA = z.extend(APP_SELECTION_SCHEMA, {
  /** Also selects the listed apps that are Synced. */
  includeSynced: z._default(z.boolean(), false),
  adopt: z._default(z.boolean(), false),
  showSecrets: z._default(z.boolean(), false),
});

const OBSERVE_OPTIONS = { includeSyncedResources: true, requestEvidence: requestRecurrenceEvidence };

type FixTools = Pick<FixEnvironment, 'checkouts' | 'renderer' | 'jq'>;

/** Computes the changes to the checkouts that fix the selected apps. The caller writes them. */
export async function fixApps(
  source: ApplicationSource,
  input: z.input<typeof FIX_APPS_INPUT_SCHEMA>,
  tools: FixTools,
  onProgress?: ProgressListener,
): Promise<FixResult & { errors: ReportedError[] }> {
  const { includeSynced, adopt, showSecrets, ...selection } = FIX_APPS_INPUT_SCHEMA.parse(input);
  const allApps = await source.listApps();
  const apps = await expandSetNames(source, selection.apps, allApps);
  const { results: observations, errors } = await observeApps(
    source,
    { ...selection, apps },
    {
      listApps: (filter) => source.listAppStatuses(filter),
      shouldInclude: (app) => includeSynced || shouldTriage(app),
      ...OBSERVE_OPTIONS,
      processObservation: (observation) => observation,
      onProgress,
    },
  );
  const environment: FixEnvironment = {
    ...tools,
    apps: allApps,
    observeApp: (id) => observeApp(source, id, OBSERVE_OPTIONS),
  };
  const sets = new Map<string, ApplicationSetListing>();
  for (const { owner } of observations.map(({ app }) => app)) {
    if (owner?.kind === 'ApplicationSet' && !sets.has(getAppKey(owner)))
      sets.set(getAppKey(owner), await source.getApplicationSet(owner));
  }
  const result = await computeFixes(environment, { observations, sets }, { adopt, showSecrets });
  const checkoutErrors = new Map(
    result.skipped
      .filter(({ type }) => type === 'error')
      .map(({ app, reason }) => [
        `${app.namespace}/${app.name} ${reason}`,
        { app: `${app.namespace}/${app.name}`, message: reason },
      ]),
  );
  return { ...result, errors: [...errors, ...checkoutErrors.values()] };
}

/** Replaces the name of an ApplicationSet with those of its apps, unless an app has that name. */
async function expandSetNames(source: ApplicationSource, names: string[], apps: AppId[]): Promise<string[]> {
  const appNames = new Set(apps.flatMap((app) => [app.name, getAppKey(app)]));
  const expanded = await Array.fromAsync(names, async (name) =>
    appNames.has(name) ? [name] : ((await findApplicationSet(source, name))?.apps.map(getAppKey) ?? [name]),
  );
  return expanded.flat();
}
