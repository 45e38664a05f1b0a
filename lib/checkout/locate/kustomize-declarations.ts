import { applyManifestEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import { hasPathPrefix } from '#lib/json/path.ts';
import { getNestedField, getNestedObject, type JsonObject } from '#lib/json/json.ts';
import { getResourceRef } from '#lib/kubernetes/resource.ts';
import { translateEditPath } from '../manifest-edits.ts';
import type { Kustomization } from '../render/kustomization-graph.ts';
import { listSourceKustomizations } from '../render/kustomize.ts';
import type { FixSession } from '../session.ts';
import { SkipError } from '../skip-error.ts';
import type { WorkingTree } from '../working-tree.ts';
import { editSourceSettings } from './application-manifest.ts';
import type { Candidate, EditRequest } from './candidate.ts';
import { listDeclarationSites, type DeclarationSite } from './kustomize-sites.ts';
import { findTransformerEdits } from './kustomize-transformers.ts';

/** Limits the renders when several resources have a name that the rendered name contains. */
const MAX_BASE_MANIFESTS = 4;

/** Edits each field in the outermost layer that declares it. A removal applies to every layer. */
export function findKustomizeDeclarationCandidates(session: FixSession, request: EditRequest): Candidate[] {
  const { tree, rendered } = request;
  const kustomizations = listSourceKustomizations(rendered.source, tree);
  const sites = listDeclarationSites(tree, kustomizations, getResourceRef(rendered.manifest));
  const bases = sites.filter(({ isPatch }) => !isPatch).sort((left, right) => right.name.length - left.name.length);
  // A resource from a remote base or a generator has no manifest in the checkout.
  return (bases.length > 0 ? bases.slice(0, MAX_BASE_MANIFESTS) : [undefined]).map((base) => () => {
    const relatedSites = sites.filter((site) =>
      site.isPatch ? site.name === '' || site.name.includes(base?.name ?? '') : site === base,
    );
    return editDeclarations(session, request, kustomizations, relatedSites);
  });
}

function editDeclarations(
  session: FixSession,
  request: EditRequest,
  kustomizations: Kustomization[],
  sites: DeclarationSite[],
) {
  const { manifest, source } = request.rendered;
  const applicationOptions = getNestedObject(source.source.settings, 'kustomize');
  const applicationEdits: FieldEdit[] = [];
  const editsByKustomization = new Map<Kustomization, FieldEdit[]>();
  const editsBySite = new Map<DeclarationSite, FieldEdit[]>();

  for (const edit of request.edits) {
    const transformers = [
      { edits: findTransformerEdits(applicationOptions, manifest, edit), getPendingEdits: () => applicationEdits },
      ...kustomizations.map((kustomization) => ({
        edits: findTransformerEdits(kustomization.value, manifest, edit),
        getPendingEdits: () => editsByKustomization.getOrInsert(kustomization, []),
      })),
    ].filter(({ edits }) => edits.length > 0);
    const declarations = [
      ...transformers,
      ...findDeclaringSites(sites, manifest, edit).map(({ site, siteEdit }) => ({
        edits: [siteEdit],
        getPendingEdits: () => editsBySite.getOrInsert(site, []),
      })),
    ];
    if (declarations.length === 0) throw new SkipError('No file in the checkout declares the field.');
    for (const { edits, getPendingEdits } of edit.value === undefined ? declarations : declarations.slice(0, 1)) {
      getPendingEdits().push(...edits);
    }
  }

  let tree: WorkingTree = request.tree;
  for (const [site, edits] of editsBySite) tree = site.applyEdits(tree, edits);
  for (const [kustomization, edits] of editsByKustomization) {
    tree = tree.updateDocument(kustomization, (document) => applyManifestEdits(document, edits));
  }
  const settingsEdits = applicationEdits.map(({ segments, value }) => ({
    segments: ['kustomize', ...segments],
    value,
  }));
  return settingsEdits.length > 0 ? editSourceSettings(session, tree, source, settingsEdits) : tree;
}

/** The sites that declare the field of `edit`, or else the one site to which the field is added. */
function findDeclaringSites(sites: DeclarationSite[], manifest: JsonObject, { segments, value }: FieldEdit) {
  const matches = sites.flatMap((site) => {
    const { mountPath } = site;
    if (!hasPathPrefix(segments, mountPath)) return [];
    const path = translateEditPath(
      segments.slice(mountPath.length),
      getNestedField(manifest, ...mountPath),
      site.value,
    );
    return path ? { site, siteEdit: { segments: path.segments, value }, depth: mountPath.length + path.depth } : [];
  });
  const exactMatches = matches.filter(({ depth }) => depth === segments.length);
  if (exactMatches.length > 0 || value === undefined) return exactMatches;
  const maxDepth = Math.max(...matches.map(({ depth }) => depth));
  const deepestMatches = matches.filter(({ depth }) => depth === maxDepth);
  // A patch replaces a list without a merge key, so a field in a list item goes into the outermost copy of that list.
  return segments.some((step) => typeof step === 'number') ? deepestMatches.slice(0, 1) : deepestMatches.slice(-1);
}
