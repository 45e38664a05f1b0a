import { applyFieldEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import { getNestedArray, getNestedField, getNestedString, isObject, type Json } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { parsePointer } from '#lib/json/pointer.ts';
import { getResourceRef, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Kustomization } from '../render/kustomization-graph.ts';
import { findFile, getStrings, listManifests } from '../render/local-source.ts';
import type { WorkingTree } from '../working-tree.ts';

/** Text that declares part of a resource: its manifest, a strategic merge patch, or a JSON patch operation. */
export interface DeclarationSite {
  kustomization: Kustomization;
  isPatch: boolean;
  /** The name of the resource at this layer, before outer prefixes and suffixes. */
  name: string;
  /** The path in the resource of `value`. Empty except for a JSON patch operation. */
  mountPath: PathSegments;
  value: Json;
  /** `edits` are relative to `value`. */
  applyEdits(tree: WorkingTree, edits: FieldEdit[]): WorkingTree;
}

interface SourceDocument {
  value: Json;
  applyEdits: DeclarationSite['applyEdits'];
}

/** The sites that may declare `ref`, each before the ones that it overrides. A prefix or suffix may hide the name. */
export function listDeclarationSites(
  tree: WorkingTree,
  kustomizations: Kustomization[],
  ref: ResourceRef,
): DeclarationSite[] {
  return kustomizations.flatMap((kustomization) => {
    const { value } = kustomization;
    const patches = ['patchesStrategicMerge', 'patches', 'patchesJson6902'].flatMap((field) =>
      getNestedArray(value, field).flatMap((entry, index) =>
        readPatchDocuments(tree, kustomization, [field, index], entry).flatMap((document) =>
          toSites(document, getNestedField(entry, 'target'), ref),
        ),
      ),
    );
    const resources = getStrings(value, 'resources')
      .flatMap((path) => readFileDocuments(tree, kustomization, path))
      .flatMap((document) => toSites(document, undefined, ref));
    return [
      ...patches.reverse().map((site) => ({ ...site, kustomization, isPatch: true })),
      ...resources.map((site) => ({ ...site, kustomization, isPatch: false })),
    ];
  });
}

function readFileDocuments(tree: WorkingTree, { directory }: Kustomization, path: string): SourceDocument[] {
  const file = findFile(directory, path);
  if (!file) return [];
  return tree.readDocuments(file).map((value, documentIndex) => ({
    value,
    applyEdits: (current, edits) =>
      current.updateDocument({ file, documentIndex }, (document) => applyFieldEdits(document, edits) ?? null),
  }));
}

function readPatchDocuments(
  tree: WorkingTree,
  kustomization: Kustomization,
  entryPath: PathSegments,
  entry: Json,
): SourceDocument[] {
  const inlineText = getNestedString(entry, 'patch');
  if (inlineText === undefined)
    return readFileDocuments(tree, kustomization, getNestedString(entry) ?? getNestedString(entry, 'path') ?? '');
  const segments = [...entryPath, 'patch'];
  return tree.parseDocuments(inlineText).map((value, documentIndex) => ({
    value,
    applyEdits: (current, edits) =>
      current.updateDocument(kustomization, (document) => {
        const text = current.updateText(
          getNestedString(document, ...segments) ?? '',
          documentIndex,
          (patch) => applyFieldEdits(patch, edits) ?? null,
        );
        return applyFieldEdits(document, [{ segments, value: text }]) ?? null;
      }),
  }));
}

function toSites({ value, applyEdits }: SourceDocument, target: Json | undefined, ref: ResourceRef) {
  const mount = (prefix: PathSegments) => (tree: WorkingTree, edits: FieldEdit[]) =>
    applyEdits(
      tree,
      edits.map((edit) => ({ ...edit, segments: [...prefix, ...edit.segments] })),
    );
  const isMatch = (kind: string, name: string) => kind === ref.kind && ref.name.includes(name);
  const targetName = getNestedString(target, 'name') ?? '';
  if (isObject(target) && !isMatch(getNestedString(target, 'kind') ?? ref.kind, targetName)) return [];

  if (!Array.isArray(value)) {
    return listManifests(value).flatMap(({ manifest, itemIndex }) => {
      const { kind, name } = getResourceRef(manifest);
      if (!isObject(target) && !isMatch(kind, name)) return [];
      const prefix = itemIndex === undefined ? [] : ['items', itemIndex];
      return {
        name: isObject(target) ? targetName : name,
        mountPath: [],
        value: manifest as Json,
        applyEdits: mount(prefix),
      };
    });
  }
  return value.flatMap((operation, index) => {
    const operand = getNestedField(operation, 'value');
    if (operand === undefined || getNestedString(operation, 'op') === 'test') return [];
    const mountPath = parsePointer(getNestedString(operation, 'path') ?? '').map((key) =>
      /^\d+$/.test(key) ? Number(key) : key,
    );
    return {
      name: targetName,
      mountPath,
      value: operand,
      applyEdits: (tree: WorkingTree, edits: FieldEdit[]) =>
        applyFieldEdits(operand, edits) === undefined
          ? applyEdits(tree, [{ segments: [index] }])
          : mount([index, 'value'])(tree, edits),
    };
  });
}
