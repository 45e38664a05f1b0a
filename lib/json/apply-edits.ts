import { setOwnProperty } from './edit.ts';
import { getNestedField, isObject, type Json, type JsonObject } from './json.ts';
import type { PathSegments } from './path.ts';

/** Sets `value` at `segments`, or removes the field if `value` is undefined. A last segment of `-` appends to a list. */
export interface FieldEdit {
  segments: PathSegments;
  value?: Json;
}

/** Every path refers to `document` as it is before the first edit. Missing parents are created. */
export function applyFieldEdits(document: Json | undefined, edits: FieldEdit[]): Json | undefined {
  const replacement = edits.findLast(({ segments }) => segments.length === 0);
  if (replacement) return replacement.value;
  const editsBySegment = Map.groupBy(edits, ({ segments }) => segments[0]);
  const editChild = (segment: string | number) =>
    applyFieldEdits(
      getNestedField(document, segment),
      (editsBySegment.get(segment) ?? []).map(({ segments, value }) => ({ segments: segments.slice(1), value })),
    );
  if (edits.length === 0) return document;
  if (Array.isArray(document) || (!isObject(document) && editsBySegment.has('-'))) {
    const items = (Array.isArray(document) ? document : []).map((_, index) => editChild(index));
    return [...items, ...(editsBySegment.get('-') ?? []).map(({ value }) => value)].filter(
      (item) => item !== undefined,
    );
  }
  if (!isObject(document) && edits.every(({ value }) => value === undefined)) return document;
  const result: JsonObject = isObject(document) ? { ...document } : {};
  for (const segment of editsBySegment.keys()) setOwnProperty(result, String(segment), editChild(String(segment)));
  return result;
}

export function applyManifestEdits(manifest: Json | undefined, edits: FieldEdit[]): JsonObject {
  const result = applyFieldEdits(manifest, edits);
  return isObject(result) ? result : {};
}
