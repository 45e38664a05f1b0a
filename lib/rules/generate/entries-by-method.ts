import type { Baseline } from '#lib/diff/baseline.ts';
import { getNestedField, type JsonObject } from '#lib/json/json.ts';
import { fieldPathToPointer, type PathSegments, type Side } from '#lib/json/path.ts';
import { resolveFieldPath, type DiffSides } from '#lib/json/resolve-field-path.ts';
import { isCredentialField } from '#lib/kubernetes/credentials/credential-field.ts';
import { containsMask } from '#lib/kubernetes/masking/contains-mask.ts';
import { containsEmbeddedMask } from '#lib/kubernetes/masking/mask-embedded.ts';
import { isSecret } from '#lib/kubernetes/resource.ts';
import type { RuleMethod } from '../types.ts';
import { buildEntries, buildPointerEntries, type GeneratedEntry } from './entries.ts';
import { createRuleTarget } from './rule-target.ts';
import type { FieldSelection } from './select-fields.ts';

type EntriesResult = { entries: GeneratedEntry[] } | { rejectionReason: string };

/** Generates the entries that ignore `selection` with `method`, or returns the reason why that is not safe. */
export function buildEntriesByMethod(
  selection: FieldSelection,
  sides: DiffSides,
  baseline: Baseline,
  method: RuleMethod,
): EntriesResult {
  if (isCausedByExistingRule(selection, sides, baseline)) {
    return {
      rejectionReason:
        'An existing rule causes this difference by removing the field from one side only. Correct that rule.',
    };
  }
  if (method === 'manager') return buildManagerEntries(selection);
  const target = createRuleTarget(selection, sides, baseline.stripped, baseline);
  if (method === 'pointer') return { entries: addStringDataEntries(buildPointerEntries(target), baseline) };

  const entries = buildEntries(target, { prefersPointer: method === 'auto' });
  const guardedFields = entries.filter(({ isGuarded }) => isGuarded).map(({ field }) => field);
  const hasMatchingGuardedValue = (predicate: (document: JsonObject, path: PathSegments) => boolean) =>
    guardedFields.some((field) =>
      (['live', 'desired'] as const).some((side) => {
        const document = side === 'live' ? baseline.inputs.live : baseline.inputs.target;
        const { segments, value } = resolveFieldPath(field, sides, document, side);
        return value !== undefined && predicate(document, segments);
      }),
    );
  if (
    hasMatchingGuardedValue((document, path) => containsMask(getNestedField(document, ...path))) ||
    entries.some(({ text }) => containsEmbeddedMask(text))
  ) {
    return {
      rejectionReason:
        'Secret values are masked, so a rule cannot test the current value. A JSON pointer would ignore every value of the key.',
    };
  }
  if (hasMatchingGuardedValue(isCredentialField)) {
    return {
      rejectionReason: 'The value contains a credential, and a rule that tests the value would commit it to Git.',
    };
  }
  return { entries: addStringDataEntries(entries, baseline) };
}

function buildManagerEntries({ field, finding }: FieldSelection): EntriesResult {
  const manager = finding?.fieldManager;
  if (!manager || manager === 'argocd-controller') {
    return { rejectionReason: 'No field manager other than Argo CD is known to own this field. Use the jq method.' };
  }
  return { entries: [{ list: 'managedFieldsManagers', text: manager, field, isGuarded: false }] };
}

/** Whether a rule removes this map or list from one side only. Ignoring the other side would hide all its content. */
function isCausedByExistingRule({ field }: FieldSelection, sides: DiffSides, { inputs, stripped }: Baseline): boolean {
  const isRemoved = (side: Side, document: 'live' | 'target') =>
    typeof resolveFieldPath(field, sides, inputs[document], side).value === 'object' &&
    resolveFieldPath(field, sides, stripped[document], side).value === undefined;
  return isRemoved('live', 'live') !== isRemoved('desired', 'target');
}

/**
 * Argo CD merges `stringData` into `data` for the diff but not for a sync, where `stringData` overrides the value that
 * `RespectIgnoreDifferences` preserves. The API does not report which of the two fields the manifest uses.
 */
function addStringDataEntries(entries: GeneratedEntry[], { inputs }: Baseline): GeneratedEntry[] {
  if (!isSecret(inputs.ref)) return entries;
  return entries.flatMap((entry): GeneratedEntry[] => {
    const [rootKey, ...rest] = entry.field;
    if (rootKey !== 'data') return [entry];
    return [entry, { ...entry, list: 'jsonPointers', text: fieldPathToPointer(['stringData', ...rest]) }];
  });
}
