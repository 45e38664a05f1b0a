import { OVERRIDES_HIDDEN_MESSAGE } from '#lib/diff/ignore/resource-overrides.ts';
import { toObservedApp } from '#lib/importers/argocd/convert-application.ts';
import { ArgoCdError, isArgoCdError, type ArgoCdErrorKind } from '#lib/importers/argocd/errors.ts';
import { parseManagedResourcesInTask } from '#lib/importers/argocd/managed-resources.ts';
import type { ArgoCdResponse } from '#lib/importers/argocd/response-schemas.ts';
import { createStateParser } from '#lib/importers/argocd/resource-states.ts';
import type { ObservedApp } from '#lib/model/application.ts';
import type { AppReader, EvidenceResponse, RequestPriority } from '#lib/model/application-source.ts';
import type { EvidenceKind, ObservedResource, SystemSettings } from '#lib/model/observation.ts';
import { parseGoBoolean } from '#lib/utils/go-boolean.ts';
import { runTaskInSlices } from '#lib/utils/task.ts';
import type { AppContext } from './app-context.ts';
import type { ArgoCdClient } from './client.ts';
import { EVIDENCE_FETCHERS } from './evidence-fetchers.ts';
import { fetchParentApp } from './parent-app.ts';
import type { RefreshGuard } from './refresh-guard.ts';

const PERMANENT_ERROR_KINDS: ArgoCdErrorKind[] = ['rejected', 'forbidden', 'not-found'];
const COMPARISON_ERROR_TYPES = ['ComparisonError', 'InvalidSpecError'];
const SKIP_RECONCILE_ANNOTATION = 'argocd.argoproj.io/skip-reconcile';

/** Without a `refreshGuard`, reading an expired diff refreshes the app. */
export function createAppReader(
  client: ArgoCdClient,
  application: ArgoCdResponse<'application'>,
  system: SystemSettings,
  { priority, refreshGuard }: { priority: RequestPriority; refreshGuard?: RefreshGuard },
): AppReader {
  const app = toObservedApp(application);
  const context: AppContext = { client, app, system, priority, parseStates: createStateParser() };
  return {
    app,
    system,
    priority,
    evidenceWarnings: system.areOverridesHidden ? [OVERRIDES_HIDDEN_MESSAGE] : [],
    canRenderTarget: app.sync !== 'Unknown' && !hasSkipReconcile(app),
    readResources: () => readResources(context, application, refreshGuard),
    findParentApp: () => fetchParentApp(context),
    // Argo CD serves each kind of evidence per app, so one response covers every resource.
    fetchEvidence: ({ kind }) => fetchEvidence(context, kind),
  };
}

function hasSkipReconcile({ annotations }: ObservedApp): boolean {
  return parseGoBoolean(annotations[SKIP_RECONCILE_ANNOTATION] ?? '') === true;
}

async function fetchEvidence(context: AppContext, kind: EvidenceKind): Promise<EvidenceResponse> {
  const { description, fetch } = EVIDENCE_FETCHERS[kind];
  try {
    return { evidence: { [kind]: await fetch(context) } };
  } catch (error) {
    if (!isArgoCdError(error)) throw error;
    // Argo CD passes on a cluster's 401 as its own, so the user's token may still be valid.
    if (error.kind === 'unauthenticated' || error.kind === 'forbidden') await context.client.verifyLogin();
    return {
      warning: `Could not read ${description}. ${error.message}`,
      transientError: PERMANENT_ERROR_KINDS.includes(error.kind) ? undefined : error,
    };
  }
}

async function readResources(
  { client, app, priority, parseStates }: AppContext,
  { status }: ArgoCdResponse<'application'>,
  refreshGuard: RefreshGuard | undefined,
): Promise<ObservedResource[]> {
  // A diff request for this app would block on a refresh that the controller never performs.
  if (hasSkipReconcile(app)) {
    throw new ArgoCdError(
      'not-reconciled',
      `Argo CD does not reconcile ${app.name}, because it has the annotation ${SKIP_RECONCILE_ANNOTATION}. Remove the annotation to scan the app.`,
    );
  }
  const statuses = status?.resources ?? [];
  const hasComparisonError = app.conditions.some(({ type }) => COMPARISON_ERROR_TYPES.includes(type));
  const readDiff = () => client.getManagedResources(app, priority);
  const readReconciledAt = async () => (await client.getApplication(app, priority)).status?.reconciledAt ?? undefined;
  try {
    // On a cache miss, Argo CD does not refresh an app that has a comparison error.
    const response = await (hasComparisonError || !refreshGuard
      ? readDiff()
      : refreshGuard.readDiff({ app, status, priority, readDiff, readReconciledAt }));
    const resources = await runTaskInSlices(parseManagedResourcesInTask(response, statuses, parseStates));
    const isEmpty = !resources.some(({ live, target }) => live ?? target);
    if (isEmpty && !hasComparisonError && statuses.some((resource) => resource.status && !resource.hook)) {
      throw new ArgoCdError(
        'not-cached',
        `Argo CD lists resources for ${app.name} but returned an empty diff. Try again.`,
      );
    }
    return resources;
  } catch (error) {
    if (!isArgoCdError(error)) throw error;
    // Argo CD returns the condition as the error of this request. The condition is reported as a finding instead.
    const quotesCondition = COMPARISON_ERROR_TYPES.some((type) => error.message.includes(type));
    if (hasComparisonError && (error.kind === 'rejected' || error.kind === 'not-cached' || quotesCondition)) return [];
    // A deleted app and an expired token under anonymous access both cause a 403. This throws the specific error.
    if (error.kind === 'forbidden' || error.kind === 'not-found') await client.getApplication(app, priority);
    throw error;
  }
}
