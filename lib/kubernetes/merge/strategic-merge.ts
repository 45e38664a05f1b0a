import { removeNulls, setOwnProperty } from '#lib/json/edit.ts';
import { getNestedField, isJsonEqual, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import type { ResourceRef } from '../resource.ts';
import { getMergeKey } from '../schema/merge-keys.ts';
import { removeExtraFields } from './json-merge.ts';

export interface MergeContext {
  ref: ResourceRef;
  /** Set by the merge if a list item has a missing or duplicate merge key. Argo CD may then fail or mismatch items. */
  mergeKeyError?: 'missing' | 'duplicate';
}

type ItemsById = Map<string, { item: Json; index: number }>;

// Separates a duplicate merge key from its occurrence number in an item id.
const DUPLICATE_SEPARATOR = '\n';

/** Simulates a client-side apply of a built-in kind, which merges keyed lists item by item. */
export function applyThreeWayStrategicMerge(
  context: MergeContext,
  lastApplied: Json | undefined,
  target: JsonObject,
  live: JsonObject,
  path: PathSegments = [],
): JsonObject {
  const removable = hasRetainKeysStrategy(context.ref, path) && Object.keys(target).length > 0 ? live : lastApplied;
  let result = live;
  const setField = (key: string, value: Json | undefined) => {
    if (value === getNestedField(live, key)) return;
    if (result === live) result = { ...live };
    setOwnProperty(result, key, value);
  };
  for (const key of isObject(removable) ? Object.keys(removable) : []) {
    if (!Object.hasOwn(target, key)) setField(key, undefined);
  }
  for (const key in target) {
    const targetValue = target[key] ?? null;
    const liveValue = getNestedField(live, key);
    if (targetValue === liveValue) continue;
    setField(key, mergeValue(context, getNestedField(lastApplied, key), targetValue, liveValue, [...path, key]));
  }
  return result;
}

function mergeValue(
  context: MergeContext,
  lastApplied: Json | undefined,
  target: Json,
  live: Json | undefined,
  path: PathSegments,
): Json | undefined {
  if (target === null) return undefined;
  const hasReplaceStrategy = context.ref.kind === 'PodDisruptionBudget' && path.at(-1) === 'selector';
  if (isObject(target) && isObject(live) && !hasReplaceStrategy) {
    return applyThreeWayStrategicMerge(context, lastApplied, target, live, path);
  }
  if (!Array.isArray(target) || !Array.isArray(live)) return removeNulls(target);
  const mergeKey = getMergeKey(context.ref, path);
  if (mergeKey !== undefined) {
    return mergeList(context, Array.isArray(lastApplied) ? lastApplied : [], target, live, mergeKey, path);
  }
  const comparedLive = path.at(-1) === 'volumeClaimTemplates' ? removeExtraFields(lastApplied, live) : live;
  return isJsonEqual(comparedLive, target) ? live : target;
}

/** The `retainKeys` patch strategy of a union, such as a volume's source: setting one member removes the others. */
function hasRetainKeysStrategy({ kind }: ResourceRef, path: PathSegments): boolean {
  if (typeof path.at(-1) === 'number') return path.at(-2) === 'volumes' || path.at(-2) === 'resourceClaims';
  return kind === 'Deployment' && path.length === 2 && path[1] === 'strategy';
}

function mergeList(
  context: MergeContext,
  lastApplied: Json[],
  target: Json[],
  live: Json[],
  mergeKey: string,
  path: PathSegments,
): Json[] {
  // A merge key error in last-applied is discarded, because Argo CD then falls back to the two-way diff.
  const lastAppliedItems = indexItems({ ...context }, lastApplied, mergeKey);
  const targetItems = indexItems(context, target, mergeKey);
  const liveItems = indexItems(context, live, mergeKey);
  const declaredItems = [...targetItems].flatMap(([id, { item, index }]) => {
    const match = liveItems.get(id);
    // A duplicate that is not in the live list is merged into the first item with its key.
    if (!match && liveItems.has(id.split(DUPLICATE_SEPARATOR)[0] ?? id)) return [];
    const mergedItem =
      isObject(item) && isObject(match?.item)
        ? applyThreeWayStrategicMerge(context, lastAppliedItems.get(id)?.item, item, match.item, [...path, index])
        : item;
    return [{ item: mergedItem, liveIndex: match?.index ?? -1 }];
  });
  const liveOnlyItems = [...liveItems]
    .filter(([id]) => !targetItems.has(id) && !lastAppliedItems.has(id))
    .map(([, entry]) => entry);

  // Declared items take the target's order. A live-only item stays before each declared item that it preceded.
  const result: Json[] = [];
  let position = 0;
  for (const { item, liveIndex } of declaredItems) {
    for (let liveOnly; (liveOnly = liveOnlyItems[position]) && liveOnly.index < liveIndex; position++) {
      result.push(liveOnly.item);
    }
    result.push(item);
  }
  return [...result, ...liveOnlyItems.slice(position).map(({ item }) => item)];
}

function indexItems(context: MergeContext, list: Json[], mergeKey: string): ItemsById {
  const items: ItemsById = new Map();
  const duplicateCounts = new Map<string, number>();
  list.forEach((item, index) => {
    const keyValue = mergeKey === '' ? item : getNestedField(item, mergeKey);
    if (keyValue === undefined) context.mergeKeyError = 'missing';
    let id = String(keyValue);
    if (items.has(id)) {
      context.mergeKeyError ??= 'duplicate';
      duplicateCounts.set(id, (duplicateCounts.get(id) ?? 0) + 1);
      id += `${DUPLICATE_SEPARATOR}${duplicateCounts.get(id)}`;
    }
    items.set(id, { item, index });
  });
  return items;
}
