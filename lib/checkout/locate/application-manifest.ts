import { applyManifestEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import {
  getNestedArray,
  getNestedField,
  getNestedObject,
  getNestedString,
  isJsonEqual,
  type JsonObject,
} from '#lib/json/json.ts';
import { getResourceRef, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { getAppKey, type AppId } from '#lib/model/application.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';
import type { Checkout } from '../checkout.ts';
import type { LocalSource, RenderableApp } from '../render/renderer.ts';
import type { FixSession } from '../session.ts';
import { SkipError } from '../skip-error.ts';
import type { DocumentLocation, WorkingTree } from '../working-tree.ts';

type ArgoCdKind = 'Application' | 'ApplicationSet';

export function getApplicationRef({ name, namespace }: AppId, kind: ArgoCdKind = 'Application'): ResourceRef {
  return { group: 'argoproj.io', kind, name, namespace };
}

/** The locations of the Applications and ApplicationSets in `checkouts`, by `kind/name`. */
export function indexArgoCdManifests(checkouts: Checkout[], tree: WorkingTree): Map<string, DocumentLocation[]> {
  const index = new Map<string, DocumentLocation[]>();
  for (const checkout of checkouts) {
    const paths = checkout.listFiles().filter((path) => /\.(ya?ml|json)$/i.test(path));
    for (const path of new Set(paths.map((link) => checkout.resolvePath(link)?.path ?? link))) {
      const file = { checkout, path };
      for (const [documentIndex, document] of tree.tryReadDocuments(file, 'argoproj.io/').entries()) {
        const { group, kind, name } = getResourceRef(document);
        if (group === 'argoproj.io') index.getOrInsert(`${kind}/${name}`, []).push({ file, documentIndex });
      }
    }
  }
  return index;
}

/** Finds the one document that declares `id`. `isMatch` rejects a manifest of the same name for another Argo CD. */
export function findArgoCdManifest(
  session: FixSession,
  tree: WorkingTree,
  { kind, name, namespace }: AppId & { kind: ArgoCdKind },
  isMatch: (manifest: JsonObject) => boolean,
) {
  const matches = session
    .findArgoCdManifests(`${kind}/${name}`)
    .map((location) => ({
      location,
      manifest: getNestedObject(tree.readDocuments(location.file)[location.documentIndex]),
    }))
    .filter(({ manifest }) => [namespace, ''].includes(getResourceRef(manifest).namespace) && isMatch(manifest));
  const [match, other] = matches;
  if (match && !other) return match;
  const paths = formatTruncatedList(matches.map(({ location }) => location.file.path));
  throw new SkipError(
    match
      ? `The ${kind} ${name} is declared more than once: ${paths}. Pass the directory of the right one with --repo.`
      : `No file in the checkout declares the ${kind} ${name} that Argo CD has. Pass its repository with --repo.`,
  );
}

export function findApplicationManifest(session: FixSession, tree: WorkingTree, app: RenderableApp) {
  return findArgoCdManifest(session, tree, { ...app, kind: 'Application' }, (manifest) => {
    const spec = getNestedObject(manifest, 'spec');
    const sources = spec.sources ? getNestedArray(spec, 'sources') : [spec.source];
    const destination = getNestedObject(spec, 'destination');
    const hasSameSources =
      sources.length === app.sources.length &&
      app.sources.every((source, index) =>
        (['repoURL', 'path', 'chart'] as const).every(
          (key) => (getNestedString(sources[index], key) ?? '') === (source[key] ?? ''),
        ),
      );
    return (
      (hasSameSources || spec.sourceHydrator !== undefined) &&
      (destination.name || destination.server) === app.destination.cluster &&
      (destination.namespace ?? '') === app.destination.namespace
    );
  });
}

/** Edits `spec.source` of the Application, and records the new settings so that the next render uses them. */
export function editSourceSettings(session: FixSession, tree: WorkingTree, source: LocalSource, edits: FieldEdit[]) {
  const { app, sourceIndex } = source;
  if (app.owner?.kind === 'ApplicationSet') {
    throw new SkipError(`The ApplicationSet ${app.owner.name} declares this value for every app that it generates.`);
  }
  const { location, manifest } = findApplicationManifest(session, tree, app);
  const prefix = getNestedField(manifest, 'spec', 'sources') ? ['spec', 'sources', sourceIndex] : ['spec', 'source'];
  const sources = tree.getEditedSources(getAppKey(app)) ?? app.sources;
  const current = sources[sourceIndex] ?? source.source;
  const declared = getNestedObject(manifest, ...prefix);
  // Editing only one of the two would make the verified render differ from the one that Argo CD makes.
  for (const { segments } of edits) {
    const [declaredValue, liveValue] = [declared, current.settings].map((settings) =>
      getNestedField(settings, ...segments.slice(0, 2)),
    );
    if (isJsonEqual(declaredValue, liveValue)) continue;
    throw new SkipError(
      `${location.file.path} and the Application in Argo CD differ in ${segments.slice(0, 2).join('.')}.`,
    );
  }
  const documentEdits = edits.map(({ segments, value }) => ({ segments: [...prefix, ...segments], value }));
  return tree
    .updateDocument(location, (document) => applyManifestEdits(document, documentEdits))
    .withSources(
      getAppKey(app),
      sources.with(sourceIndex, { ...current, settings: applyManifestEdits(current.settings, edits) }),
    );
}
