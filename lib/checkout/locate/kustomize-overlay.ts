import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import { buildPatchOperations } from '#lib/json/patch/patch-operations.ts';
import { getNestedString } from '#lib/json/json.ts';
import { getResourceRef } from '#lib/kubernetes/resource.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import { listSourceKustomizations } from '../render/kustomize.ts';
import type { Candidate, EditRequest } from './candidate.ts';
import { listDeclarationSites } from './kustomize-sites.ts';
import { findTransformerEdits } from './kustomize-transformers.ts';

/** Adds a JSON patch to the app's own kustomization, which leaves a shared or remote base unchanged. */
export function findKustomizeOverlayCandidates({ tree, rendered, edits }: EditRequest): Candidate[] {
  const { manifest, source } = rendered;
  const kustomizations = listSourceKustomizations(source, tree);
  const [overlay] = kustomizations;
  if (!overlay) return [];
  const { group, kind, name, namespace } = getResourceRef(manifest);

  // The overlay's `replicas` and `images` run after its patches, and its prefix and suffix do too.
  const transformerEdits = edits.flatMap((edit) => findTransformerEdits(overlay.value, manifest, edit));
  const patchEdits = edits.filter(
    (edit) => edit.value === undefined || findTransformerEdits(overlay.value, manifest, edit).length === 0,
  );
  const [prefix = '', suffix = ''] = ['namePrefix', 'nameSuffix'].map(
    (key) => getNestedString(source.source.settings, 'kustomize', key) ?? getNestedString(overlay.value, key),
  );
  const unprefixedName = name.replace(new RegExp(`^${RegExp.escape(prefix)}(.+)${RegExp.escape(suffix)}$`), '$1');
  const declaredNames = listDeclarationSites(tree, kustomizations, getResourceRef(manifest)).map((site) => site.name);
  const targets = [...new Set([unprefixedName, name, ...declaredNames])]
    .filter(Boolean)
    .map((targetName) => ({ ...(group && { group }), kind, name: targetName }))
    .flatMap((target) => (namespace ? [target, { ...target, namespace }] : [target]));

  const patch = toYaml(buildPatchOperations(manifest, patchEdits)).trimEnd();
  return targets.map((target) => () => {
    const patches = patchEdits.length > 0 ? [{ segments: ['patches', '-'], value: { target, patch } }] : [];
    return tree.updateDocument(overlay, (document) => applyManifestEdits(document, [...transformerEdits, ...patches]));
  });
}
