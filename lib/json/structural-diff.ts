import { alignLists, getItemKeyValue } from './align-lists.ts';
import { getChild, isJsonEqual, isObject, type Json } from './json.ts';
import type { FieldPath, ListItemSegment } from './path.ts';

export interface Difference {
  path: FieldPath;
  type: 'changed' | 'live-only' | 'desired-only' | 'reordered';
  live: Json | undefined;
  desired: Json | undefined;
}

/** Returns the structural diff of two documents. List items are matched by key or similarity, not by index. */
export function findDifferences(live: Json | undefined, desired: Json | undefined, path: FieldPath = []): Difference[] {
  const differences: Difference[] = [];
  if (!isJsonEqual(live, desired)) collectDifferences(live, desired, path, differences);
  return differences;
}

/** `live` and `desired` are not equal. */
function collectDifferences(
  live: Json | undefined,
  desired: Json | undefined,
  path: FieldPath,
  differences: Difference[],
): void {
  const compareChildren = (liveChild: Json | undefined, desiredChild: Json | undefined, segment: FieldPath[number]) => {
    if (!isJsonEqual(liveChild, desiredChild))
      collectDifferences(liveChild, desiredChild, [...path, segment], differences);
  };
  if (isObject(live) && isObject(desired)) {
    for (const key in live) compareChildren(live[key], getChild(desired, key), key);
    for (const key in desired) if (!Object.hasOwn(live, key)) compareChildren(undefined, desired[key], key);
  } else if (Array.isArray(live) && Array.isArray(desired)) {
    for (const segment of getListItemSegments(live, desired)) {
      compareChildren(live[segment.live ?? -1], desired[segment.desired ?? -1], segment);
    }
    const desiredIndexes = alignLists(live, desired).leftToRight.filter((index) => index !== undefined);
    const isReordered = desiredIndexes.some((index, position) => index < (desiredIndexes[position - 1] ?? -1));
    if (isReordered) differences.push({ path, type: 'reordered', live, desired });
  } else {
    const type = live === undefined ? 'desired-only' : desired === undefined ? 'live-only' : 'changed';
    differences.push({ path, type, live, desired });
  }
}

/** Returns one segment per item: the items of `live` in order, then the items that are only in `desired`. */
export function getListItemSegments(live: Json[], desired: Json[]): ListItemSegment[] {
  const { keyField, leftToRight, rightToLeft } = alignLists(live, desired);
  const getKey = (item: Json): Pick<ListItemSegment, 'key'> =>
    keyField ? { key: { field: keyField, value: getItemKeyValue(item, keyField) ?? null } } : {};
  return [
    ...live.map((item, index) => ({ live: index, desired: leftToRight[index], ...getKey(item) })),
    ...desired.flatMap((item, index) =>
      rightToLeft[index] === undefined ? [{ desired: index, ...getKey(item) }] : [],
    ),
  ];
}
