import { getNestedField, isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import { formatResourceName, getResourceRef, isSecret, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { getAppKey } from '#lib/model/application.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { LocalApp } from '../render/local-app.ts';
import type { FixSession } from '../session.ts';
import { SkipError } from '../skip-error.ts';
import type { WorkingTree } from '../working-tree.ts';
import { findStaleField } from './check-render.ts';
import { assertSafeTarget } from './resource-safety.ts';

/** A manifest that a change must render, and the findings that it fixes. */
export interface ExpectedManifest {
  manifest: JsonObject;
  findings: Finding[];
}

/** What a change to the files is meant to do. */
export interface EditIntent {
  /** The manifests are by resource key. Undefined for an Application that no app deploys. */
  expected?: { app: LocalApp; manifests: Map<string, ExpectedManifest> };
  /** The Application or ApplicationSet that the change may edit. */
  applicationRef: ResourceRef;
}

/**
 * Renders `tree` for every app that reads a file changed since `baseTree`, and plans each changed resource.
 * Throws a `SkipError` unless the intended fields change and nothing else changes in any cluster.
 */
export async function verifyTree(session: FixSession, baseTree: WorkingTree, tree: WorkingTree, intent: EditIntent) {
  const { expected } = intent;
  const render = await expected?.app.render(tree);
  for (const [key, { manifest }] of expected?.manifests ?? []) {
    if (!isJsonEqual(render?.get(key)?.manifest, manifest))
      throw new SkipError('No edit to the source renders exactly this change.');
  }
  const changes = tree.listChangesSince(baseTree);
  for (const file of changes) {
    const overlay = session.findUnusedOverlay(file);
    const isApplicationFile = tree
      .readDocuments(file)
      .some((document) => isIntendedApplication(getResourceRef(document), intent));
    if (overlay && !isApplicationFile)
      throw new SkipError(`${file.path} is also used by ${overlay.path}, which no visible app renders.`);
  }
  const consumers = new Map(changes.flatMap((file) => session.findConsumers(file)).map((app) => [getAppKey(app), app]));
  if (expected) consumers.set(getAppKey(expected.app.observation.app), expected.app.observation.app);
  for (const id of consumers.values()) {
    const app = await session.getLocalApp(id);
    await verifyApp(session, app, baseTree, tree, intent).catch((error: unknown) => {
      if (app === expected?.app || !(error instanceof SkipError)) throw error;
      throw new SkipError(`The file is shared with the app ${id.name}. ${error.message}`);
    });
  }
}

async function verifyApp(
  session: FixSession,
  app: LocalApp,
  baseTree: WorkingTree,
  tree: WorkingTree,
  intent: EditIntent,
) {
  const [before, after] = [await app.render(baseTree), await app.render(tree)];
  if (before.size !== after.size || before.keys().some((key) => !after.has(key))) {
    throw new SkipError('The edit would add, remove or rename a resource.');
  }
  for (const [key, { manifest }] of after) {
    const previous = before.get(key)?.manifest;
    if (isJsonEqual(manifest, previous)) continue;
    const ref = app.resolveRef(getResourceRef(manifest));
    const changesSecretData = ['data', 'stringData'].some(
      (field) => !isJsonEqual(getNestedField(previous, field), manifest[field]),
    );
    if (isSecret(ref) && changesSecretData)
      throw new SkipError(`The edit would change the data of ${formatResourceName(ref)}.`);
    const stale = await findStaleField(session, app, ref);
    if (stale) throw new SkipError(stale.message);
    if (isIntendedApplication(ref, intent)) continue;

    const [currentTarget, target] = [await app.renderTarget(baseTree, ref), await app.renderTarget(tree, ref)];
    if (!currentTarget || !target) throw new SkipError(`Argo CD has not compared ${formatResourceName(ref)}.`);
    const intended = app === intent.expected?.app ? intent.expected.manifests.get(key) : undefined;
    assertSafeTarget(app, ref, { currentTarget, target }, intended?.findings ?? findSameFindings(app, ref, intent));
  }
}

function isIntendedApplication({ group, kind, name }: ResourceRef, { applicationRef }: EditIntent): boolean {
  return group === applicationRef.group && kind === applicationRef.kind && name === applicationRef.name;
}

/** The findings of another resource that the edit also fixes. */
function findSameFindings(app: LocalApp, ref: ResourceRef, { expected }: EditIntent): Finding[] {
  const intendedFindings = [...(expected?.manifests.values() ?? [])].flatMap((manifest) => manifest.findings);
  const findings = intendedFindings.filter(({ resource }) => resource?.kind === ref.kind);
  const sameFindings = app
    .getFindings(ref)
    .filter((other) => findings.some(({ cause, path }) => cause === other.cause && path === other.path));
  // Removing a field for the sake of a controller is wrong where Git, not that controller, sets the field.
  const isUnshared = ({ isVolatile, cause }: Finding) =>
    isVolatile && (app.observation.app.automated?.selfHeal || !sameFindings.some((other) => other.cause === cause));
  if (findings.length === 0 || findings.some(isUnshared))
    throw new SkipError(`The edit is not right for ${formatResourceName(ref)}.`);
  return sameFindings;
}
