import { isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { SERVER_METADATA_KEYS } from '../last-applied.ts';
import type { ResourceRef } from '../resource.ts';
import { isBuiltInKind } from '../schema/built-in-kinds.ts';
import { getFieldNames } from '../schema/field-names.ts';
import { isFreeFormMapField } from '../schema/free-form-maps.ts';

const ALWAYS_KNOWN_KEYS = new Set(['apiVersion', 'kind', 'status', 'stringData', ...SERVER_METADATA_KEYS]);

/** The fields of a built-in kind that its schema lacks. The schema table covers the most used types only. */
export function findUnknownFields(ref: ResourceRef, manifest: JsonObject): PathSegments[] {
  const unknownFields: PathSegments[] = [];
  const visitNode = (value: Json | undefined, segments: PathSegments, field: string, parentField?: string) => {
    if (Array.isArray(value)) value.forEach((item, index) => visitNode(item, [...segments, index], field, parentField));
    if (!isObject(value) || isFreeFormMapField(field)) return;
    const fieldNames = getFieldNames(parentField, field);
    for (const key in value) {
      if (ALWAYS_KNOWN_KEYS.has(key)) continue;
      if (fieldNames?.has(key) === false) unknownFields.push([...segments, key]);
      else if (typeof value[key] === 'object') visitNode(value[key], [...segments, key], key, field);
    }
  };
  if (isBuiltInKind(ref)) visitNode(manifest, [], ref.kind);
  return unknownFields;
}
