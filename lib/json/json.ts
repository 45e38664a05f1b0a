export type Scalar = string | number | boolean | null;
export type Json = Scalar | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads own properties only, because `constructor` is a valid ConfigMap key. */
export function getChild(node: Json | undefined, segment: string | number): Json | undefined {
  if (typeof node !== 'object' || node === null) return undefined;
  if (Array.isArray(node)) return typeof segment === 'number' ? node[segment] : undefined;
  return typeof segment === 'string' && Object.hasOwn(node, segment) ? node[segment] : undefined;
}

/** Uses an index, because an iterator is several times slower until V8 has optimized the function. */
function getDescendant(value: Json | undefined, path: (string | number)[]): Json | undefined {
  let node = value;
  for (let index = 0; index < path.length && node !== undefined; index++) node = getChild(node, path[index]!);
  return node;
}

export function getNestedField(value: Json | undefined, ...path: (string | number)[]): Json | undefined {
  return getDescendant(value, path);
}

export function getNestedString(value: Json | undefined, ...path: (string | number)[]): string | undefined {
  const field = getDescendant(value, path);
  return typeof field === 'string' ? field : undefined;
}

export function getNestedObject(value: Json | undefined, ...path: (string | number)[]): JsonObject {
  const field = getDescendant(value, path);
  return isObject(field) ? field : {};
}

export function getNestedArray(value: Json | undefined, ...path: (string | number)[]): Json[] {
  const field = getDescendant(value, path);
  return Array.isArray(field) ? field : [];
}

/** Deep equality. General-purpose libraries misread a property named `constructor` as the object's class. */
export function isJsonEqual(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (typeof left !== 'object' || typeof right !== 'object' || left === null || right === null) return false;
  if (Array.isArray(left)) {
    if (!Array.isArray(right) || left.length !== right.length) return false;
    for (let index = 0; index < left.length; index++) if (!isJsonEqual(left[index], right[index])) return false;
    return true;
  }
  if (Array.isArray(right)) return false;
  let keyCount = 0;
  for (const key in left) {
    if (!Object.hasOwn(right, key) || !isJsonEqual(left[key], right[key])) return false;
    keyCount++;
  }
  return keyCount === Object.keys(right).length;
}

/** Serializes `value` with sorted keys, so that equal values produce equal strings. */
export function toCanonicalJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(toCanonicalJson).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const properties = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${toCanonicalJson(value[key] ?? null)}`);
  return `{${properties.join(',')}}`;
}

/** Whether `value` is `{}` or `[]`. Avoids allocating the key list of a large object. */
export function isEmptyCollection(value: Json | undefined): boolean {
  if (!isObject(value)) return Array.isArray(value) && value.length === 0;
  for (const key in value) if (Object.hasOwn(value, key)) return false;
  return true;
}

/** Whether `value` contains no string, number or boolean at any depth. */
export function isDeeplyEmpty(value: unknown): boolean {
  return (
    value === undefined || value === null || (typeof value === 'object' && Object.values(value).every(isDeeplyEmpty))
  );
}
