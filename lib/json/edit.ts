// Immutable edits with structural sharing: an unchanged subtree keeps its identity, which makes comparisons fast.
import { alignLists } from './align-lists.ts';
import { getChild, getNestedField, isObject, type Json, type JsonObject } from './json.ts';
import type { PathSegments } from './path.ts';

/** Mutates `object`: sets `key`, or deletes it if `value` is undefined. Unlike assignment, supports `__proto__`. */
export function setOwnProperty(object: JsonObject, key: string, value: Json | undefined): void {
  if (value === undefined) delete object[key];
  else if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Maps each property value. A property is removed if `transform` returns undefined. */
export function mapProperties(
  object: JsonObject,
  transform: (value: Json, key: string) => Json | undefined,
): JsonObject {
  let result = object;
  // V8 reads `object[key]` without a lookup in a for-in loop.
  for (const key in object) {
    const value = object[key] ?? null;
    const newValue = transform(value, key);
    if (newValue === value) continue;
    if (result === object) result = { ...object };
    setOwnProperty(result, key, newValue);
  }
  return result;
}

/** Copies the other properties, because `delete` would turn a copy into a slower dictionary in V8. */
export function omitProperties(object: JsonObject, keys: string[]): JsonObject {
  if (!keys.some((key) => Object.hasOwn(object, key))) return object;
  const result: JsonObject = {};
  for (const key in object) if (!keys.includes(key)) setOwnProperty(result, key, object[key]);
  return result;
}

export function mapItems(list: Json[], transform: (item: Json, index: number) => Json): Json[] {
  let result = list;
  list.forEach((item, index) => {
    const newItem = transform(item, index);
    if (newItem === item) return;
    if (result === list) result = [...list];
    result[index] = newItem;
  });
  return result;
}

/** Sets the field at `path`, or removes it if `value` is undefined. Does nothing if the parent does not exist. */
export function replaceNestedField(document: JsonObject, path: PathSegments, value: Json | undefined): JsonObject {
  if (value === undefined && getNestedField(document, ...path) === undefined) return document;
  const updateNode = (node: Json | undefined, depth: number): Json | undefined => {
    const segment = path[depth];
    if (segment === undefined) return value;
    const child = getNestedField(node, segment);
    const newChild = updateNode(child, depth + 1);
    if (newChild === child) return node;
    if (Array.isArray(node) && typeof segment === 'number') {
      return newChild === undefined ? node.toSpliced(segment, 1) : node.with(segment, newChild);
    }
    if (!isObject(node) || typeof segment !== 'string') return node;
    if (newChild === undefined) return omitProperties(node, [segment]);
    const copy = { ...node };
    setOwnProperty(copy, segment, newChild);
    return copy;
  };
  const result = updateNode(document, 0);
  return isObject(result) ? result : document;
}

export function removeNestedField(document: JsonObject, path: PathSegments): JsonObject {
  return replaceNestedField(document, path, undefined);
}

/** Returns the paths in `before` that do not exist in `after`. */
export function findRemovedPaths(before: Json, after: Json): PathSegments[] {
  const removedPaths: PathSegments[] = [];
  const visitNode = (
    oldNode: Json | undefined,
    newNode: Json | undefined,
    parentPath: PathSegments,
    segment?: string | number,
  ) => {
    if (oldNode === newNode) return;
    const path = segment === undefined ? parentPath : [...parentPath, segment];
    if (newNode === undefined) removedPaths.push(path);
    else if (isObject(oldNode) && isObject(newNode)) {
      for (const key in oldNode) {
        visitNode(oldNode[key], getChild(newNode, key), path, key);
      }
    } else if (Array.isArray(oldNode) && Array.isArray(newNode)) {
      oldNode.forEach((item, index) =>
        visitNode(item, newNode[findRetainedIndex(oldNode, newNode, index)], path, index),
      );
    }
  };
  visitNode(before, after, []);
  return removedPaths;
}

/** Returns the index in `after` of `before[index]`, or -1 if it was removed. `after` is `before` with removals only. */
export function findRetainedIndex(before: Json[], after: Json[], index: number): number {
  return before.length === after.length ? index : (alignLists(before, after).leftToRight[index] ?? -1);
}

export function removeNulls(value: Json): Json {
  if (Array.isArray(value)) return mapItems(value, removeNulls);
  return isObject(value) ? mapProperties(value, (child) => (child === null ? undefined : removeNulls(child))) : value;
}
