import { getKnownFindings } from '#lib/diagnosis/known-findings.ts';
import { getBaseline } from '#lib/diff/baseline.ts';
import type { PairedResource } from '#lib/diff/inputs.ts';
import { toDiffSides } from '#lib/diff/path-mapping.ts';
import { predictResourceDiff, type ResourcePrediction } from '#lib/diff/predict-resource.ts';
import type { Jq } from '#lib/jq/types.ts';
import { isDeeplyEmpty } from '#lib/json/json.ts';
import { formatFieldPath, type FieldPath } from '#lib/json/path.ts';
import { resolveFieldPath } from '#lib/json/resolve-field-path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import type { Observation } from '#lib/model/observation.ts';
import { isStillInDiff } from '../simulate/compute-outcome.ts';
import type { RejectedField, RuleMethod } from '../types.ts';
import { buildEntriesByMethod } from './entries-by-method.ts';
import { buildEntries, buildRuleFromEntries, type GeneratedEntry } from './entries.ts';
import { createRuleTarget } from './rule-target.ts';
import { createRejectedField, type FieldSelection } from './select-fields.ts';

// Ignoring an empty map can leave its parent empty.
const MAX_EMPTY_PARENT_DEPTH = 4;
const MAX_JQ_EXPRESSIONS = 200;

/** Generates the entries for the selected fields of `resource`, and rejects those that fail a simulation on it. */
export async function draftEntries(
  observation: Observation,
  resource: PairedResource,
  selections: FieldSelection[],
  method: RuleMethod,
  jq: Jq,
): Promise<{ entries: GeneratedEntry[]; rejectedFields: RejectedField[] }> {
  const baseline = await getBaseline(observation, resource, jq);
  const rejectedFields: RejectedField[] = [];
  const reject = (selection: FieldSelection, reason: string) =>
    rejectedFields.push(createRejectedField(resource.ref, selection, reason));

  let drafts = selections.flatMap((selection) => {
    const result = buildEntriesByMethod(selection, toDiffSides(resource), baseline, method);
    if ('entries' in result) return [{ selection, entries: result.entries }];
    reject(selection, result.rejectionReason);
    return [];
  });
  let entries = drafts.flatMap((draft) => draft.entries);
  // The user requested this method explicitly, and the outcome lists what it hides.
  if (method === 'pointer') return { entries, rejectedFields };

  const expressionCount = buildRuleFromEntries(entries).jqPathExpressions?.length ?? 0;
  if (expressionCount > MAX_JQ_EXPRESSIONS) {
    const reason = `The rule needs ${expressionCount} jq expressions, and the limit is ${MAX_JQ_EXPRESSIONS} per resource, because Argo CD runs each one on every refresh.`;
    for (const { selection } of drafts) reject(selection, reason);
    return { entries: [], rejectedFields };
  }

  // App rules run before system rules, which have a `key`.
  const appRuleCount = baseline.rules.filter(({ key }) => key === undefined).length;
  const simulate = (candidateEntries: GeneratedEntry[]) => {
    const candidate = { index: -1, rule: { group: '*', kind: '*', ...buildRuleFromEntries(candidateEntries) } };
    return predictResourceDiff(observation, resource, baseline.rules.toSpliced(appRuleCount, 0, candidate), jq);
  };
  if (method === 'manager') {
    const managerPrediction = await simulate(entries);
    const sides = toDiffSides(resource);
    drafts = drafts.filter(({ selection }) => {
      const isCleared = !isStillInDiff({ field: selection.field, sides }, managerPrediction);
      if (!isCleared) reject(selection, 'managedFieldsManagers does not remove this difference. Use the jq method.');
      return isCleared;
    });
    return { entries: drafts.flatMap((draft) => draft.entries), rejectedFields };
  }
  const selectedFindings = new Set(selections.map(({ finding }) => finding));
  const knownFindings = (await getKnownFindings(observation, jq)).get(getResourceKey(resource.ref)) ?? [];
  const visibleChanges = knownFindings.filter(
    ({ finding, isHidden }) => !isHidden && finding.verdict !== 'noise' && !selectedFindings.has(finding),
  );
  const findSideEffect = (prediction: ResourcePrediction): string | undefined => {
    if (prediction.sync === 'Unknown') {
      return 'Argo CD cannot compare the resource without this field, so the app would become Unknown.';
    }
    const hiddenChange = visibleChanges.find((change) => !isStillInDiff(change, prediction));
    if (!hiddenChange) return undefined;
    return `A rule for this field would also hide the change to ${formatFieldPath(hiddenChange.field)}. Resolve that change first.`;
  };

  let prediction = await simulate(entries);
  const combinedSideEffect = findSideEffect(prediction);
  if (combinedSideEffect) {
    // Several findings can share one expression, which is simulated once.
    const cache = new Map<string, Promise<string | undefined>>();
    const sideEffects = await Promise.all(
      drafts.map((draft) => {
        const key = draft.entries.map(({ text }) => text).join('\n');
        return cache.getOrInsertComputed(key, () => simulate(draft.entries).then(findSideEffect));
      }),
    );
    const isOnlyInCombination = !sideEffects.some(Boolean);
    drafts = drafts.filter(({ selection }, index) => {
      const sideEffect = isOnlyInCombination ? combinedSideEffect : sideEffects[index];
      if (!sideEffect || selection.finding?.verdict !== 'noise') return true;
      reject(selection, sideEffect);
      return false;
    });
    entries = drafts.flatMap((draft) => draft.entries);
    prediction = await simulate(entries);
  }

  for (let depth = 0; depth < MAX_EMPTY_PARENT_DEPTH; depth++) {
    const parentEntries = buildEmptyParentEntries(prediction, entries);
    if (parentEntries.length === 0) break;
    prediction = await simulate([...entries, ...parentEntries]);
    if (findSideEffect(prediction)) break;
    entries = [...entries, ...parentEntries];
  }
  return { entries, rejectedFields };
}

/** Returns entries for each `{}` or `[]` that `entries` leave on one side, which would itself be a difference. */
function buildEmptyParentEntries(
  { states, stripped, sync, baseline }: ResourcePrediction,
  entries: GeneratedEntry[],
): GeneratedEntry[] {
  if (sync !== 'OutOfSync') return [];
  const sides = toDiffSides(states);
  const getAncestorPaths = (field: FieldPath) => field.map((_, depth) => formatFieldPath(field.slice(0, depth)));
  const ancestorPaths = new Set(entries.flatMap(({ field }) => getAncestorPaths(field)));
  // The diff drops a declared null, but a sync does not: unless a rule removes it, it overwrites the ignored value.
  const { target } = baseline.inputs.raw;
  const getDocuments = (path: FieldPath) =>
    resolveFieldPath(path, sides, target, 'desired').value === null ? { ...stripped, target } : stripped;
  const existingTexts = new Set(entries.map(({ text }) => text));
  return findDifferences(sides.live, sides.desired)
    .filter(
      ({ path, live, desired }) => ancestorPaths.has(formatFieldPath(path)) && [live, desired].every(isDeeplyEmpty),
    )
    .map(({ path }) => createRuleTarget({ field: path }, sides, getDocuments(path), baseline))
    .flatMap((target) => buildEntries({ ...target, matchesAnyValue: false }, { prefersPointer: false }))
    .filter(({ text }) => !existingTexts.has(text));
}
