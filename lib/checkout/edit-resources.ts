import { applyManifestEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import { getNestedArray, isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import { formatResourceName, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { Candidate, EditStrategy } from './locate/candidate.ts';
import { findCandidates } from './locate/find-candidates.ts';
import { removeEmptiedMetadata, translateEditPath } from './manifest-edits.ts';
import type { LocalApp } from './render/local-app.ts';
import type { FixSession } from './session.ts';
import { CheckoutError, SkipError } from './skip-error.ts';
import { verifyTree, type EditIntent, type ExpectedManifest } from './verify/verify-tree.ts';
import type { WorkingTree } from './working-tree.ts';

export interface ResourceEditRequest {
  ref: ResourceRef;
  /** The paths refer to the target manifest that Argo CD compared. */
  edits: FieldEdit[];
  findings: Finding[];
}

export interface AppEditRequest extends Pick<EditIntent, 'applicationRef'> {
  app: LocalApp;
  resources: ResourceEditRequest[];
  strategy: EditStrategy;
}

/**
 * Returns `tree` with a change that verifiably renders the edits, or throws a `SkipError`. Every candidate is tried for
 * a single resource. Several resources share one render, with the first candidate of each.
 */
export async function editResources(
  session: FixSession,
  tree: WorkingTree,
  request: AppEditRequest,
): Promise<WorkingTree> {
  const { app, resources, strategy, applicationRef } = request;
  const [originalRender, currentRender] = [await app.render(session.originalTree), await app.render(tree)];
  const manifests = new Map<string, ExpectedManifest>();
  let candidates: Candidate[] = [() => tree];
  for (const { ref, edits: targetEdits, findings } of resources) {
    const key = app.resolveKey(ref);
    const [original, rendered] = [originalRender.get(key), currentRender.get(key)];
    if (!original || !rendered) throw new SkipError(`No source in the checkout renders ${formatResourceName(ref)}.`);
    const edits = removeEmptiedMetadata(
      rendered.manifest,
      rebaseEdits(targetEdits, original.manifest, rendered.manifest),
    );
    const manifest = applyManifestEdits(rendered.manifest, edits);
    // An edit for another app has already changed a shared file.
    if (isJsonEqual(manifest, rendered.manifest)) continue;
    manifests.set(key, { manifest, findings });
    candidates = await findCandidates(session, { tree: candidates[0]?.() ?? tree, rendered, edits }, strategy);
    if (candidates.length === 0) break;
  }

  let firstError: SkipError | undefined;
  for (const candidate of manifests.size > 1 ? candidates.slice(0, 1) : candidates) {
    try {
      const editedTree = candidate();
      await verifyTree(session, tree, editedTree, { applicationRef, expected: { app, manifests } });
      return editedTree;
    } catch (error) {
      if (!(error instanceof SkipError) || error instanceof CheckoutError) throw error;
      firstError ??= error;
    }
  }
  throw firstError ?? new SkipError('No Helm value controls the field.');
}

/** Maps `edits` from `original` to `current`, and drops those that `current` already has. */
function rebaseEdits(edits: FieldEdit[], original: JsonObject, current: JsonObject): FieldEdit[] {
  return edits.flatMap(({ segments, value }) => {
    const path = translateEditPath(segments, original, current);
    if (!path && value !== undefined) throw new SkipError('Another fix removed the list item that this one edits.');
    if (!path || (value === undefined && path.depth < segments.length)) return [];
    const isAppended =
      segments.at(-1) === '-' &&
      getNestedArray(current, ...path.segments.slice(0, -1)).some((item) => isJsonEqual(item, value));
    return isAppended ? [] : { segments: path.segments, value };
  });
}
