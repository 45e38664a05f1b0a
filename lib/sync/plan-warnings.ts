import { isSameSourceVersion } from '#lib/diagnosis/evidence/source/source-state.ts';
import { formatResourceName } from '#lib/kubernetes/resource.ts';
import type { Observation } from '#lib/model/observation.ts';
import type { SyncConstraints } from '#lib/model/sync-constraints.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';
import type { DryRunResults } from './dry-run-result.ts';
import type { Hook } from './hooks.ts';
import { isPrunable, type ResourcePlan } from './plan-resource.ts';
import { findPreviousResults } from './previous-failure.ts';

/** A warning if Argo CD is about to sync without being asked, or has stopped trying to. */
export function describeAutomatedSync({ app }: Observation, hasPrunableResources: boolean): string | undefined {
  if (!app?.automated || app.sync !== 'OutOfSync') return undefined;
  const isAttempted = app.operation !== undefined && isSameSourceVersion(app.operation, app);
  if (isAttempted && (app.operation?.phase === 'Failed' || app.operation?.phase === 'Error')) {
    return 'Auto-sync failed on this revision and does not retry it.';
  }
  if (isAttempted && !app.automated.selfHeal) return undefined;
  const pruning = app.automated.prune && hasPrunableResources ? ', with prune' : '';
  return isAttempted
    ? `Self-heal is about to sync the OutOfSync resources anyway${pruning}, without hooks.`
    : `Auto-sync is about to run this sync anyway${pruning}.`;
}

/** The reasons for which a sync with no predicted failure is still not known to succeed. */
export function findUncertainties(observation: Observation, hooks: Hook[]): string[] {
  const { app, resources } = observation;
  const uncached = resources.filter(({ live, target, sync }) => !live && !target && sync === 'OutOfSync');
  const failedHooks = hooks.filter(({ ref }) =>
    findPreviousResults(observation, ref).some(
      ({ status, hookPhase }) => hookPhase === 'Failed' && status !== 'SyncFailed',
    ),
  );
  return [
    ...(app?.sync === 'Unknown' && app.conditions.length === 0 ? ['Argo CD has not compared the app.'] : []),
    ...(uncached.length > 0 ? [`Argo CD's cached diff lacks ${formatNames(uncached)}.`] : []),
    ...(failedHooks.length > 0
      ? [`The hook ${formatNames(failedHooks)} failed in the last sync and can fail again.`]
      : []),
  ];
}

export function describeProtectedResources(observation: Observation): string | undefined {
  const kept = observation.resources.filter(
    (resource) =>
      resource.live && !resource.target && resource.sync === 'OutOfSync' && !isPrunable(observation, resource),
  );
  return kept.length > 0 ? `Prune=false keeps ${formatNames(kept)}, which Git no longer has.` : undefined;
}

export function describeUnverifiedResources(plans: ResourcePlan[], dryRuns: DryRunResults | undefined): string[] {
  if (!dryRuns) return [];
  const byReason = Map.groupBy(
    plans.filter(({ isVerified }) => !isVerified),
    ({ apply }) =>
      apply?.dryRun?.status === 'skipped'
        ? apply.dryRun.reason
        : 'a server-side dry run differs from this apply method',
  );
  return [...byReason].map(([reason, unverified]) => `Static checks only for ${formatNames(unverified)}: ${reason}.`);
}

export function describeUnreadConstraints({ canSync, project }: SyncConstraints): string | undefined {
  if (canSync === undefined) return 'The sync windows could not be read, so they were not checked.';
  return project
    ? undefined
    : 'The project could not be read, which needs "projects, get", so its destinations were not checked.';
}

function formatNames(items: Pick<ResourcePlan, 'ref'>[]): string {
  return formatTruncatedList(items.map(({ ref }) => formatResourceName(ref)));
}
