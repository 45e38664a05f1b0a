import { isOciSource } from '#lib/diagnosis/evidence/source/source-state.ts';
import { applyManifestEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import { toCanonicalJson, type JsonObject } from '#lib/json/json.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { formatResourceName, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { removeEmptiedMetadata } from '../manifest-edits.ts';
import { hasJsonnetFiles } from '../render/directory.ts';
import type { LocalApp } from '../render/local-app.ts';
import { ALREADY_FIXED_REASON, type Skip } from '../result.ts';
import type { FixSession } from '../session.ts';
import { SkipError } from '../skip-error.ts';

/** Describes the first difference between the checkout's render of `ref` and what Argo CD compared, if there is one. */
export async function findStaleField(session: FixSession, app: LocalApp, ref: ResourceRef) {
  const [local, target] = [await app.renderTarget(session.originalTree, ref), app.getTarget(ref)];
  if (local === target) return undefined;
  const differences = local ? findDifferences(target, local) : [];
  const field = differences[0] ? `${formatFieldPath(differences[0].path)} of ` : '';
  const message = `The checkout does not render ${field}${formatResourceName(ref)} as Argo CD compared it for ${app.observation.app.name}. Check out the revision that Argo CD compared, or push your changes and refresh the app.`;
  return { message, local };
}

/** Returns a skip for every finding of `ref` unless the checkout renders what Argo CD compared. */
export async function checkRender(
  session: FixSession,
  app: LocalApp,
  ref: ResourceRef,
  edits: FieldEdit[],
): Promise<Skip | undefined> {
  const { sources, isHydrated } = app.observation.app;
  if (isHydrated) throw new SkipError('The source hydrator generates the manifests, and overwrites an edit to them.');
  const stale = await findStaleField(session, app, ref);
  if (!stale) return undefined;
  if (!stale.local) {
    const missingSource = sources.find((source) => !source.chart && !session.findCheckout(source));
    if (missingSource && isOciSource(missingSource))
      throw new SkipError(`${missingSource.repoURL} is an OCI artifact, which cannot be edited in a checkout.`);
    if (missingSource) throw new SkipError(`No checkout of ${missingSource.repoURL} was passed with --repo.`);
    if (app.listSources(session.originalTree).some(hasJsonnetFiles))
      throw new SkipError('A manifest that Jsonnet generates cannot be edited.');
    return { type: 'error', reason: stale.message };
  }
  // Every difference is in the manifest that the fixes produce, so an earlier run made it.
  const target = app.getTarget(ref) ?? {};
  const fixedTarget = applyManifestEdits(target, removeEmptiedMetadata(target, edits));
  const listChanges = (manifest: JsonObject) =>
    findDifferences(target, manifest).map(
      ({ path, desired }) => `${formatFieldPath(path)} ${toCanonicalJson(desired ?? null)}`,
    );
  const isFixed = new Set(listChanges(stale.local)).isSubsetOf(new Set(listChanges(fixedTarget)));
  return isFixed ? { type: 'already-fixed', reason: ALREADY_FIXED_REASON } : { type: 'error', reason: stale.message };
}
