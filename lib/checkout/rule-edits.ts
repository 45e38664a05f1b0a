import { applyManifestEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import { getNestedArray, getNestedField, isJsonEqual, type Json, type JsonObject } from '#lib/json/json.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { AppId, IgnoreRule } from '#lib/model/application.ts';
import { mergeRules } from '#lib/rules/merge-rules.ts';
import { editResources } from './edit-resources.ts';
import { getStrings } from './render/local-source.ts';
import type { FixSession } from './session.ts';
import { CheckoutError, SkipError } from './skip-error.ts';
import type { AppRules } from '#lib/rules/application-set/render-rules.ts';
import { verifyTree } from './verify/verify-tree.ts';
import type { DocumentLocation, WorkingTree } from './working-tree.ts';

/** The Application or ApplicationSet that gets new rules. */
export interface RuleOwner {
  ref: ResourceRef;
  /** The app that deploys it. */
  parent: AppId | undefined;
  /** Finds its manifest if it has no parent. */
  findManifest(): { location: DocumentLocation; manifest: JsonObject };
  /** The lists that Argo CD has, with which the new rules were simulated. */
  currentRules: AppRules;
}

export interface RuleChange {
  added: IgnoreRule[];
  /** Existing rules that cause a difference, with their replacements. */
  corrections: { rule: IgnoreRule; corrected: IgnoreRule }[];
  /** The complete new list. */
  syncOptions: string[];
}

/** Writes `change` into the manifest of `owner`, through its parent's source if it has one. Returns `tree` if it is there. */
export async function writeRules(
  session: FixSession,
  tree: WorkingTree,
  owner: RuleOwner,
  change: RuleChange,
): Promise<WorkingTree> {
  const { ref } = owner;
  if (!owner.parent) {
    const { location, manifest } = owner.findManifest();
    const editedTree = tree.updateDocument(location, (document) =>
      applyManifestEdits(document, buildRuleEdits(manifest, owner, change)),
    );
    await verifyTree(session, tree, editedTree, { applicationRef: ref });
    return editedTree;
  }
  const parent = await session.getLocalApp(owner.parent);
  const rendered = (await parent.render(tree)).get(parent.resolveKey(ref));
  if (!rendered) {
    throw new SkipError(
      `The app ${owner.parent.name} deploys the ${ref.kind} ${ref.name}. Pass its repository with --repo.`,
    );
  }
  const resources = [{ ref, findings: [], edits: buildRuleEdits(rendered.manifest, owner, change) }];
  const request = { app: parent, applicationRef: ref, resources };
  return editResources(session, tree, { ...request, strategy: 'declaration' }).catch((error: unknown) => {
    if (rendered.source.type !== 'Kustomize' || !(error instanceof SkipError)) throw error;
    return editResources(session, tree, { ...request, strategy: 'override' });
  });
}

function buildRuleEdits(manifest: JsonObject, { ref, currentRules }: RuleOwner, change: RuleChange): FieldEdit[] {
  const specPath = ref.kind === 'ApplicationSet' ? ['spec', 'template', 'spec'] : ['spec'];
  const spec = getNestedField(manifest, ...specPath);
  const declared = {
    ignoreDifferences: getNestedArray(spec, 'ignoreDifferences') as IgnoreRule[],
    syncOptions: getStrings(spec, 'syncPolicy', 'syncOptions'),
  };
  const correctRule = (existing: IgnoreRule) =>
    change.corrections.find(({ rule }) => formatRule(rule) === formatRule(existing))?.corrected ?? existing;
  const ignoreDifferences = mergeRules(declared.ignoreDifferences.map(correctRule), change.added) as Json;
  if (isJsonEqual(ignoreDifferences, declared.ignoreDifferences as Json)) return [];
  if (formatRules(declared) !== formatRules(currentRules)) {
    throw new CheckoutError(
      `The checkout declares other ignoreDifferences or syncOptions for the ${ref.kind} ${ref.name} than Argo CD has. Apply them first.`,
    );
  }
  const hasNewOptions = change.syncOptions.some((option) => !declared.syncOptions.includes(option));
  return [
    { segments: [...specPath, 'ignoreDifferences'], value: ignoreDifferences },
    ...(hasNewOptions ? [{ segments: [...specPath, 'syncPolicy', 'syncOptions'], value: change.syncOptions }] : []),
  ];
}

function formatRules({ ignoreDifferences, syncOptions }: AppRules): string {
  return JSON.stringify([ignoreDifferences.map(formatRule), syncOptions.toSorted()]);
}

/** Omits empty fields, which Argo CD drops when it saves an Application. */
function formatRule(rule: IgnoreRule | null): string {
  return JSON.stringify(
    Object.entries(rule ?? {})
      .filter(([, value]) => value?.length > 0)
      .sort(),
  );
}
