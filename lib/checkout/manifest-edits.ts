import { translatePath } from '#lib/diff/path-mapping.ts';
import { applyFieldEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import { setOwnProperty } from '#lib/json/edit.ts';
import { getNestedField, isEmptyCollection, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import { toPointer, type PathSegments } from '#lib/json/path.ts';
import { isMetadataMapField } from '#lib/kubernetes/schema/free-form-maps.ts';

/**
 * Maps `segments` from `from` to `to`, whose lists may have other items. `depth` is the number of segments that exist
 * in `to`. Returns undefined if `to` lacks a list item on the path.
 */
export function translateEditPath(segments: PathSegments, from: Json | undefined, to: Json | undefined) {
  for (let depth = segments.length; depth >= 0; depth--) {
    const prefix = translatePath(segments.slice(0, depth), from, to);
    if (prefix) return { segments: [...prefix, ...segments.slice(depth)], depth };
    if (typeof segments[depth - 1] === 'number') break;
  }
  return undefined;
}

/** Also removes `annotations` and `labels` that `edits` would leave empty, because an empty map is itself a diff. */
export function removeEmptiedMetadata(manifest: JsonObject, edits: FieldEdit[]): FieldEdit[] {
  const edited = applyFieldEdits(manifest, edits);
  const widened = edits.map((edit) => {
    const parent = edit.segments.slice(0, -1);
    const isMetadataMap = parent.at(-2) === 'metadata' && isMetadataMapField(parent.at(-1));
    const isEmptied = edit.value === undefined && isMetadataMap && isEmptyCollection(getNestedField(edited, ...parent));
    return isEmptied ? { segments: parent } : edit;
  });
  return [...new Map(widened.map((edit) => [toPointer(edit.segments) + JSON.stringify(edit.value), edit])).values()];
}

/** Merges as Helm merges values and as a JSON merge patch does: maps are merged, and null removes a key. */
export function mergeValues(base: JsonObject, override: JsonObject): JsonObject {
  const result = { ...base };
  for (const [key, value] of Object.entries(override)) {
    const current = getNestedField(base, key);
    setOwnProperty(
      result,
      key,
      isObject(value) && isObject(current) ? mergeValues(current, value) : (value ?? undefined),
    );
  }
  return result;
}
