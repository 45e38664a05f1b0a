import { predictAppDiff } from '#lib/diff/predict-app.ts';
import { getResourceKey, getResourceRef } from '#lib/kubernetes/resource.ts';
import type { AppRules } from '#lib/rules/application-set/render-rules.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { isDisruptiveEffect, type SyncEffect } from '#lib/model/sync-plan.ts';
import { isBlockingFailure } from '#lib/sync/app-failures.ts';
import { planSync } from '#lib/sync/plan-sync.ts';
import type { LocalApp } from '../render/local-app.ts';
import type { FixSession } from '../session.ts';
import type { WorkingTree } from '../working-tree.ts';

export interface AppChanges {
  /** Undefined if no manifest of the app was edited. */
  tree: WorkingTree | undefined;
  rules: AppRules | undefined;
  fixedFindings: Set<Finding>;
}

/**
 * Plans the sync of the whole app after every change. Returns why nothing may be written for the app: the sync would
 * fail, or would delete, scale or restart something that no remaining real change explains.
 */
export async function findUnsafeSyncReason(
  session: FixSession,
  app: LocalApp,
  changes: AppChanges,
): Promise<string | undefined> {
  const { findings } = app;
  const plan = planSync(await buildObservationAfter(session, app, changes), { findings });
  const failure = plan.failures.find((one) => !isBlockingFailure(one));
  if (failure) return `The next sync would still fail: ${failure.message}`;
  const openFindings = findings.filter((finding) => !changes.fixedFindings.has(finding));
  // The sync model does not predict the result of a hook or a webhook.
  const syncError = openFindings.find(({ verdict, message }) => verdict === 'defect' && message !== undefined);
  if (syncError && app.observation.app.operation?.phase !== 'Succeeded')
    return `The cause of the last failed sync remains: ${syncError.evidence}`;

  const isExplained = ({ resource, path }: SyncEffect) =>
    app
      .getFindings(resource)
      .some(
        (finding) =>
          finding.verdict !== 'noise' &&
          !changes.fixedFindings.has(finding) &&
          (path === null || (finding.path ?? path).startsWith(path)),
      );
  const disruption = plan.effects.find((effect) => isDisruptiveEffect(effect) && !isExplained(effect));
  return disruption && `The next sync would still be disruptive: ${disruption.message}`;
}

async function buildObservationAfter(
  session: FixSession,
  app: LocalApp,
  { tree, rules }: AppChanges,
): Promise<AppObservation> {
  const { observation } = app;
  const editedTargets = tree ? await app.renderEditedTargets(tree) : new Map<string, never>();
  const prediction =
    rules &&
    (await predictAppDiff(observation, { ...rules, overrides: observation.system.overrides }, session.environment.jq));
  const resources = observation.resources.map((resource, index) => {
    const { normalizedLive, predictedLive } = prediction?.resources[index]?.resourcePrediction?.states ?? resource;
    const target = editedTargets.get(getResourceKey(resource.ref));
    // The sync model plans no apply for a Synced resource.
    return { ...resource, normalizedLive, predictedLive, ...(target && { target, sync: 'OutOfSync' as const }) };
  });
  const { operation } = observation.app;
  const results = operation?.results.filter(({ ref }) => !editedTargets.has(app.resolveKey(ref))) ?? [];
  const rendered = observation.fetchedEvidence.rendered?.map(
    (manifest) => editedTargets.get(app.resolveKey(getResourceRef(manifest))) ?? manifest,
  );
  return {
    ...observation,
    app: { ...observation.app, ...rules, operation: operation && { ...operation, results } },
    resources,
    fetchedEvidence: { ...observation.fetchedEvidence, rendered },
  };
}
