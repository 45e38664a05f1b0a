import { isObject, toCanonicalJson, type Json } from '#lib/json/json.ts';
import { fieldPathToPointer, type FieldPath, type Side } from '#lib/json/path.ts';
import { getSideValue, resolveFieldPath, type DiffSides } from '#lib/json/resolve-field-path.ts';
import { findDifferences, getListItemSegments } from '#lib/json/structural-diff.ts';
import { isAllocatedField } from '#lib/kubernetes/schema/allocated-fields.ts';
import { isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import { RULE_LIST_KEYS, type IgnoreRule, type RuleListKey } from '#lib/model/application.ts';
import {
  compareExpressionOrder,
  formatJqEquality,
  formatJqPath,
  selectItemByKey,
  type ItemSelector,
} from '../jq-path.ts';
import { buildItemPredicate, isFieldInEveryItem } from './item-selector.ts';
import type { RuleTarget } from './rule-target.ts';

/** One item of a rule's `jsonPointers`, `jqPathExpressions` or `managedFieldsManagers`. */
export interface GeneratedEntry {
  list: RuleListKey;
  text: string;
  field: FieldPath;
  /** The entry has a value guard: it matches only while the field has one of its current values. */
  isGuarded: boolean;
  /** The guard removes the target value, so Argo CD compares no live value with it. */
  disablesComparison?: boolean;
}

/** Returns the narrowest entries that remove the difference of `target.field` from the diff. */
export function buildEntries(target: RuleTarget, { prefersPointer }: { prefersPointer: boolean }): GeneratedEntry[] {
  const { sides, documents, matchesAnyValue, isWholeValue, usesServerSideDiff } = target;
  return getNarrowestFields(target).map((field): GeneratedEntry => {
    const lastSegment = field.at(-1);
    // A list item without a key can be selected only by its value.
    const isUnkeyedItem = typeof lastSegment === 'object' && !lastSegment.key;
    const needsGuard = !matchesAnyValue || isUnkeyedItem || (!isWholeValue && isReordered(field, sides));
    const guardValues = needsGuard ? getGuardValues({ ...target, field }) : undefined;
    const isGuarded = guardValues !== undefined;
    if (!isGuarded && prefersPointer && field.every((segment) => typeof segment === 'string')) {
      return { list: 'jsonPointers', text: fieldPathToPointer(field), field, isGuarded };
    }
    const selectItem = createItemSelector({ ...target, field }, guardValues);
    const text = formatJqPath(field, selectItem, guardValues && formatJqEquality([], guardValues));
    const targetValue = resolveFieldPath(field, sides, documents.target, 'desired').value;
    const disablesComparison =
      isGuarded && !usesServerSideDiff && !isEmptyValue(targetValue) && typeof lastSegment === 'string';
    return { list: 'jqPathExpressions', text, field, isGuarded, disablesComparison };
  });
}

export function buildPointerEntries(target: RuleTarget): GeneratedEntry[] {
  return getNarrowestFields(target).map((field) => ({
    list: 'jsonPointers',
    text: fieldPathToPointer(field),
    field,
    isGuarded: false,
  }));
}

/** Returns a rule with the distinct texts of `entries` and no selector. */
export function buildRuleFromEntries(entries: GeneratedEntry[]): IgnoreRule {
  const getTexts = (listKey: RuleListKey) => {
    const texts = [...new Set(entries.filter(({ list }) => list === listKey).map(({ text }) => text))];
    if (listKey === 'jqPathExpressions') return texts.sort(compareExpressionOrder);
    // Removing a list item shifts the indexes after it, so the highest index comes first.
    const removesItem = listKey === 'jsonPointers' && entries.some(({ field }) => typeof field.at(-1) === 'object');
    return removesItem ? texts.sort((a, b) => b.localeCompare(a, 'en', { numeric: true })) : texts;
  };
  return Object.fromEntries(
    RULE_LIST_KEYS.map((listKey) => [listKey, getTexts(listKey)] as const).filter(([, texts]) => texts.length > 0),
  );
}

function getSideValues(field: FieldPath, sides: DiffSides) {
  return [getSideValue('live', field, sides.live), getSideValue('desired', field, sides.desired)] as const;
}

function isReordered(field: FieldPath, sides: DiffSides): boolean {
  const differences = findDifferences(...getSideValues(field, sides));
  return differences.some(({ type, path }) => type === 'reordered' && path.length === 0);
}

function getNarrowestFields({ field, sides, matchesAnyValue, isWholeValue }: RuleTarget): FieldPath[] {
  const differences = findDifferences(...getSideValues(field, sides), field);
  if (differences.length === 0 || isWholeValue) return [field];
  const reorderedListPrefixes = differences
    .filter(({ type }) => type === 'reordered')
    .map(({ path }) => `${fieldPathToPointer(path)}/`);
  return differences
    .filter(({ path }) => !reorderedListPrefixes.some((prefix) => fieldPathToPointer(path).startsWith(prefix)))
    .flatMap(({ path, type, live, desired }) => {
      if (!matchesAnyValue || !type.endsWith('-only') || typeof path.at(-1) !== 'string') return [path];
      return type === 'live-only' ? getLeafPaths(live, path, 'live') : getLeafPaths(desired, path, 'desired');
    });
}

/** Splits a map into its leaves and a list into its items. Ignoring the whole value would hide later additions. */
function getLeafPaths(value: Json | undefined, path: FieldPath, side: Side): FieldPath[] {
  if (isObject(value) && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, child]) => getLeafPaths(child, [...path, key], side));
  }
  if (!Array.isArray(value) || value.length === 0) return [path];
  const segments = side === 'live' ? getListItemSegments(value, []) : getListItemSegments([], value);
  return segments.map((segment) => [...path, segment]);
}

/**
 * An allocated value differs in each cluster and after each re-creation, so it is never in a guard. Removing the empty
 * target value is enough, because a live-only key is not a difference. Undefined means that no guard is possible.
 */
function getGuardValues(target: RuleTarget): Json[] | undefined {
  const { ref, field, sides, documents } = target;
  if (!field.some((segment) => typeof segment === 'string' && isAllocatedField(ref, segment))) {
    return getCurrentValues(target);
  }
  const targetValue = resolveFieldPath(field, sides, documents.target, 'desired').value;
  return targetValue === undefined ? undefined : [targetValue];
}

/** Returns the distinct values that a guard on `field` must match. */
function getCurrentValues({ field, sides, documents, usesServerSideDiff }: RuleTarget): Json[] {
  const inputValues = [
    resolveFieldPath(field, sides, documents.target, 'desired').value,
    resolveFieldPath(field, sides, documents.live, 'live').value,
  ].filter((value) => value !== undefined);
  // The diff has each scalar in normalized form. Its maps and lists can contain defaults that are added after rules run.
  const diffValues = getSideValues(field, sides)
    .filter((value) => value !== undefined)
    .filter((value) => inputValues.length === 0 || usesServerSideDiff || typeof value !== 'object');
  return [...new Map([...inputValues, ...diffValues].map((value) => [toCanonicalJson(value), value])).values()];
}

function createItemSelector(
  { ref, field, sides, documents, isDefault }: RuleTarget,
  guardValues: Json[] | undefined,
): ItemSelector {
  const hasSingleValue = guardValues?.length === 1;
  const isSchemaDefault =
    isDefault &&
    hasSingleValue &&
    typeof field.at(-1) === 'string' &&
    isObject(sides.live) &&
    isFieldInEveryItem(field, sides.live);
  return (segment, depth) => {
    if (isSchemaDefault || (guardValues && depth === field.length - 1)) return undefined;
    if (segment.key) return selectItemByKey(segment);
    const lists = getSideValues(field.slice(0, depth), sides);
    if (lists.every((list) => !Array.isArray(list) || list.length <= 1)) return undefined;
    const hasKeyedDescendant = field.slice(depth + 1).some((child) => typeof child === 'object' && child.key);
    const index = hasSingleValue || hasKeyedDescendant || segment.live !== segment.desired ? undefined : segment.live;
    return buildItemPredicate(ref, field, depth, sides, documents.target) ?? index;
  };
}
