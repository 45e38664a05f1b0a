import { parseStringSet } from '#lib/utils/string-set.ts';
import { mapItems, mapProperties } from '#lib/json/edit.ts';
import { isEmptyCollection, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import { formatScalar } from '#lib/json/large-integer.ts';
import { canonicalizeQuantity } from './values/quantity.ts';
import { isFreeFormMapField, RESOURCE_LIST_FIELDS } from './schema/free-form-maps.ts';

const QUANTITY_FIELDS = parseStringSet('sizeLimit divisor averageValue targetAverageValue');
/** Non-pointer booleans and numbers with `omitempty`, for which false or 0 is the same as unset. */
const OMIT_ZERO_FIELDS = parseStringSet(
  `hostNetwork hostPID hostIPC readOnly stdin stdinOnce tty paused publishNotReadyAddresses globalDefault unschedulable
   minReadySeconds initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold hostPort nodePort
   healthCheckNodePort`,
);
/** Required or pointer strings, for which '' is serialized. */
const PRESERVE_EMPTY_STRING_FIELDS = parseStringSet(
  'storageClassName runtimeClassName ingressClassName volumeAttributesClassName',
);
/** Non-pointer structs, for which null is serialized as `{}`. */
const STRUCT_FIELDS = parseStringSet('resources metadata spec strategy updateStrategy template status');

/** Simulates decoding into a Go type and encoding again, which omits empty optional fields and normalizes quantities. */
export function simulateGoRoundTrip(object: JsonObject, fieldName = ''): JsonObject {
  if (fieldName === 'fieldsV1') return object;
  const isMap =
    isFreeFormMapField(fieldName) ||
    (fieldName === 'selector' && !('matchLabels' in object || 'matchExpressions' in object));
  return mapProperties(object, (value, key) => {
    if (
      RESOURCE_LIST_FIELDS.has(fieldName) ||
      QUANTITY_FIELDS.has(key) ||
      (fieldName === 'target' && key === 'value')
    ) {
      if (typeof value === 'string' || typeof value === 'number') return canonicalizeQuantity(formatScalar(value));
    }
    if (isMap) return value ?? (RESOURCE_LIST_FIELDS.has(fieldName) ? '0' : '');
    if (value === null) return STRUCT_FIELDS.has(key) ? {} : isNullPreserved(fieldName, key) ? null : undefined;
    if (isOmitted(fieldName, key, value)) return undefined;
    if (Array.isArray(value))
      return mapItems(value, (item) => (isObject(item) ? simulateGoRoundTrip(item, `${key}[]`) : item));
    return isObject(value) ? simulateGoRoundTrip(value, key) : value;
  });
}

/** What the API server returns for a non-pointer struct that a manifest omits. Undefined for any other field. */
export function getSerializedZeroValue(key: string): Json | undefined {
  if (key === 'divisor') return '0';
  return STRUCT_FIELDS.has(key) ? {} : undefined;
}

function isNullPreserved(parentField: string, key: string): boolean {
  return parentField === '' && key === 'rules';
}

function isOmitted(parentField: string, key: string, value: Json): boolean {
  if (value === false || value === 0) return OMIT_ZERO_FIELDS.has(key);
  if (value === '')
    return (
      !PRESERVE_EMPTY_STRING_FIELDS.has(key) &&
      parentField !== 'hostPath' &&
      parentField !== 'roleRef' &&
      key !== 'serviceName'
    );
  if (Array.isArray(value)) return value.length === 0 && key !== 'containers' && !isNullPreserved(parentField, key);
  return isFreeFormMapField(key) && isEmptyCollection(value);
}
