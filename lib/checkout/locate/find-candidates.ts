import { applyFieldEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import type { RenderedManifest } from '../render/renderer.ts';
import type { FixSession } from '../session.ts';
import type { WorkingTree } from '../working-tree.ts';
import type { Candidate, EditRequest, EditStrategy } from './candidate.ts';
import { findHelmValueCandidates } from './helm-values.ts';
import { findKustomizeDeclarationCandidates } from './kustomize-declarations.ts';
import { findKustomizeOverlayCandidates } from './kustomize-overlay.ts';

/** The changes that could produce `request.edits`, smallest first. */
export async function findCandidates(
  session: FixSession,
  request: EditRequest,
  strategy: EditStrategy,
): Promise<Candidate[]> {
  const { tree, rendered, edits } = request;
  const { location, source } = rendered;
  if (strategy === 'override') return source.type === 'Kustomize' ? findKustomizeOverlayCandidates(request) : [];
  if (location) return [() => editManifestInPlace(tree, location, edits)];
  if (source.type === 'Helm') return findHelmValueCandidates(session, request);
  return findKustomizeDeclarationCandidates(session, request);
}

function editManifestInPlace(
  tree: WorkingTree,
  location: NonNullable<RenderedManifest['location']>,
  edits: FieldEdit[],
) {
  const prefix = location.itemIndex === undefined ? [] : ['items', location.itemIndex];
  const documentEdits = edits.map(({ segments, value }) => ({ segments: [...prefix, ...segments], value }));
  return tree.updateDocument(location, (document) => applyFieldEdits(document, documentEdits) ?? null);
}
