import { memoizeByIdentity } from '#lib/utils/memoize.ts';
import { omitProperties, removeNestedField } from '#lib/json/edit.ts';
import { isEmptyCollection, isObject, type JsonObject } from '#lib/json/json.ts';
import { parseExactJson } from '#lib/json/large-integer.ts';
import { getAnnotation } from './resource.ts';

export const LAST_APPLIED_ANNOTATION = 'kubectl.kubernetes.io/last-applied-configuration';
export const LAST_APPLIED_PATH = ['metadata', 'annotations', LAST_APPLIED_ANNOTATION];
/** The metadata fields that the API server sets on every object. */
export const SERVER_METADATA_KEYS = [
  'uid',
  'resourceVersion',
  'creationTimestamp',
  'generation',
  'managedFields',
  'selfLink',
];

/** Returns the parsed last-applied annotation. Like Argo CD, treats invalid JSON as absent. */
export const getLastApplied = (live: JsonObject | null) => live && parseLastApplied(live);

const parseLastApplied = memoizeByIdentity((live: JsonObject): JsonObject | null => {
  try {
    const parsed = parseExactJson(getAnnotation(live, LAST_APPLIED_ANNOTATION) ?? 'null');
    return isObject(parsed) ? parsed : null;
  } catch {
    return null;
  }
});

/** Removes the last-applied annotation and the `metadata` fields in `keys`. */
export function removeServerMetadata(object: JsonObject, keys: string[] = ['managedFields']): JsonObject {
  if (!isObject(object.metadata)) return object;
  const withoutLastApplied = removeNestedField(object.metadata, ['annotations', LAST_APPLIED_ANNOTATION]);
  const isEmptied = withoutLastApplied !== object.metadata && isEmptyCollection(withoutLastApplied.annotations);
  const metadata = omitProperties(withoutLastApplied, isEmptied ? [...keys, 'annotations'] : keys);
  return metadata === object.metadata ? object : { ...object, metadata };
}
