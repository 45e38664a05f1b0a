import { findDifferences } from '#lib/json/structural-diff.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { formatResourceName, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource } from '#lib/model/observation.ts';
import { isDisruptiveEffect } from '#lib/model/sync-plan.ts';
import { createFieldIndex } from '#lib/sync/field-index.ts';
import { planDeclaredResource } from '#lib/sync/plan-resource.ts';
import type { LocalApp } from '../render/local-app.ts';
import { SkipError } from '../skip-error.ts';

/**
 * Plans the sync of one resource with `target` in place of `currentTarget`. Throws a `SkipError` if the edit makes
 * the sync fail or disrupt something. Unless the edit fixes a defect, the sync must also leave the edited fields and
 * those of `fixedFindings` as they are in the cluster.
 */
export function assertSafeTarget(
  app: LocalApp,
  ref: ResourceRef,
  { currentTarget, target }: { currentTarget: JsonObject; target: JsonObject },
  fixedFindings: Finding[],
): void {
  const { observation } = app;
  const resource = findObservedResource(observation, ref);
  const fixesDefect = fixedFindings.some(({ verdict }) => verdict === 'defect');
  if (!resource?.target || (!resource.live && !fixesDefect)) {
    // A hook has no state to compare. The plan of the whole app covers it.
    if (fixesDefect) return;
    throw new SkipError(`${formatResourceName(ref)} has no live state against which to verify the edit.`);
  }
  const findings = app.getFindings(ref);
  const planState = (manifest: JsonObject, live: JsonObject | null) =>
    planDeclaredResource(observation, { resource, live, target: manifest, findings });
  const [before, after] = [planState(currentTarget, resource.live), planState(target, resource.live)];

  const [failure] = after.failures;
  if (failure) throw new SkipError(`The sync would fail after the edit: ${failure.message}`);
  // Another field manager can supply a required field, which a new cluster lacks.
  const [createFailure] = planState(target, null).failures;
  if (createFailure && planState(currentTarget, null).failures.length === 0) {
    throw new SkipError(`The edited manifest would be invalid: ${createFailure.message}`);
  }
  const previousMessages = new Set(before.effects.map(({ message }) => message));
  const disruption = after.effects.find(
    (effect) => isDisruptiveEffect(effect) && !previousMessages.has(effect.message),
  );
  if (disruption) throw new SkipError(`The sync after the edit is disruptive: ${disruption.message}`);
  if (fixesDefect) return;

  const editedPaths = findDifferences(currentTarget, target).map(({ path }) => path);
  const editedFields = createFieldIndex(editedPaths);
  const realChange = findings.find(
    (finding) =>
      finding.verdict !== 'noise' &&
      finding.verdict !== 'defect' &&
      editedFields.covers(finding.field ?? []) &&
      !fixedFindings.includes(finding),
  );
  if (realChange)
    throw new SkipError(`The edit would hide a real change to ${realChange.path} in ${formatResourceName(ref)}.`);
  const protectedFields = createFieldIndex([
    ...fixedFindings.flatMap(({ field }) => (field ? [field] : [])),
    ...editedPaths,
  ]);
  const previousChanges = createFieldIndex(before.apply?.changes.map(({ path }) => path) ?? []);
  const change = after.apply?.changes.find(
    ({ path }) => protectedFields.overlaps(path) || !previousChanges.covers(path),
  );
  if (change) {
    throw new SkipError(
      `The sync after the edit would change the live value of ${formatFieldPath(change.path)} in ${formatResourceName(ref)}.`,
    );
  }
}
