import { getNestedArray, getNestedObject, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import { getAppKey } from '#lib/model/application.ts';
import { joinPaths, type CheckoutFile } from '../checkout.ts';
import { mergeValues } from '../manifest-edits.ts';
import type { WorkingTree } from '../working-tree.ts';
import type { LocalSource, RenderableApp } from './renderer.ts';

export const KUSTOMIZATION_FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** The first of `names` that is a file in `directory`. */
export function findFile({ checkout, path: directory }: CheckoutFile, ...names: string[]): CheckoutFile | undefined {
  const path = names
    .map((name) => joinPaths(directory, name))
    .find((candidate) => checkout.resolvePath(candidate)?.isDirectory === false);
  return path === undefined ? undefined : { checkout, path };
}

/** The document of a configuration file, which may follow a comment and a `---` line. */
export function readConfiguration(tree: WorkingTree, file: CheckoutFile) {
  const documents = tree.readDocuments(file);
  const documentIndex = documents.some(isObject) ? documents.findIndex(isObject) : documents.length - 1;
  return { file, documentIndex, value: getNestedObject(documents[documentIndex]) };
}

/** The sources that produce manifests and that are in a checkout or in a Helm repository. */
export function resolveLocalSources(
  tree: WorkingTree,
  app: RenderableApp,
  findCheckout: LocalSource['findCheckout'],
): LocalSource[] {
  return (tree.getEditedSources(getAppKey(app)) ?? app.sources).flatMap((source, sourceIndex): LocalSource[] => {
    const common = { app, sourceIndex, findCheckout };
    if (source.chart) return [{ ...common, source, type: 'Helm', root: undefined }];
    const checkout = findCheckout(source);
    if (!checkout || (source.ref && !source.path)) return [];
    const root = { checkout, path: joinPaths(source.path ?? '') };
    const settings = ['.argocd-source.yaml', `.argocd-source-${app.name}.yaml`]
      .flatMap((name) => findFile(root, name) ?? [])
      .reduce((merged, file) => mergeValues(merged, readConfiguration(tree, file).value), source.settings);
    return [{ ...common, source: { ...source, settings }, type: detectSourceType(root, settings), root }];
  });
}

function detectSourceType(root: CheckoutFile, settings: JsonObject): LocalSource['type'] {
  const explicitType = (['Plugin', 'Helm', 'Kustomize', 'Directory'] as const).find(
    (type) => settings[type.toLowerCase()],
  );
  if (explicitType) return explicitType;
  if (findFile(root, ...KUSTOMIZATION_FILE_NAMES)) return 'Kustomize';
  return findFile(root, 'Chart.yaml') ? 'Helm' : 'Directory';
}

/** Substitutes Argo CD's build environment. An unknown variable is empty, and `$$` is a dollar sign. */
export function substituteBuildEnvironment(text: string, { app, source, sourceIndex }: LocalSource): string {
  const revision = app.revisions?.[sourceIndex] ?? '';
  const variables = new Map([
    ['$', '$'],
    ['ARGOCD_APP_NAME', app.name],
    ['ARGOCD_APP_NAMESPACE', app.destination.namespace],
    ['ARGOCD_APP_PROJECT_NAME', app.project],
    ['ARGOCD_APP_REVISION', revision],
    ['ARGOCD_APP_REVISION_SHORT', revision.slice(0, 7)],
    ['ARGOCD_APP_REVISION_SHORT_8', revision.slice(0, 8)],
    ['ARGOCD_APP_SOURCE_REPO_URL', source.repoURL],
    ['ARGOCD_APP_SOURCE_PATH', source.path],
    ['ARGOCD_APP_SOURCE_TARGET_REVISION', source.targetRevision],
  ]);
  return text.replace(
    /\$(?:\{(\w+)\}|(\w+|\$))/g,
    (_, braced?: string, bare?: string) => variables.get(braced ?? bare ?? '') ?? '',
  );
}

export function getStrings(value: Json | undefined, ...path: string[]): string[] {
  return getNestedArray(value, ...path).filter((item) => typeof item === 'string');
}

/** The objects in a document, with a `List` replaced by its items. */
export function listManifests(document: Json): { manifest: JsonObject; itemIndex?: number }[] {
  if (!isObject(document) || typeof document.kind !== 'string') return [];
  if (!Array.isArray(document.items)) return [{ manifest: document }];
  return document.items.flatMap((manifest, itemIndex) => (isObject(manifest) ? { manifest, itemIndex } : []));
}
