import { mapItems, mapProperties } from './edit.ts';
import { isObject, type Json } from './json.ts';

// A JavaScript number cannot represent an integer above 2^53. Such an integer is held as a string of its digits
// followed by U+2060, which distinguishes it from a quoted string with the same digits.
// Every output must therefore use `formatScalar`, `stringifyExactJson` or `toYaml`.
const LARGE_INTEGER_SUFFIX = '\u2060';
const LARGE_INTEGER_PATTERN = /^-?\d{16,}\u2060$/;

export function toExactInteger(value: bigint): number | string {
  return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}${LARGE_INTEGER_SUFFIX}`;
}

export const isLargeInteger = (value: unknown) => typeof value === 'string' && LARGE_INTEGER_PATTERN.test(value);

/** Like `String(value)`, but formats a large integer as its digits. */
export function formatScalar(value: unknown): string {
  return isLargeInteger(value) ? String(value).slice(0, -LARGE_INTEGER_SUFFIX.length) : String(value);
}

/** Like `JSON.stringify`, but serializes a large integer as a number. */
export function stringifyExactJson(value: unknown, indent?: number): string {
  const text = JSON.stringify(value, null, indent);
  // A replacer is several times slower, so it is used only if the text can contain a large integer.
  if (!text.includes(LARGE_INTEGER_SUFFIX)) return text;
  return JSON.stringify(
    value,
    (_key, child) => (isLargeInteger(child) ? JSON.rawJSON(formatScalar(child)) : child),
    indent,
  );
}

/** Rounds each large integer to the nearest float64, as decoding JSON into Go's `any` and encoding it again does. */
export function roundLargeIntegers(value: Json): Json {
  if (Array.isArray(value)) return mapItems(value, roundLargeIntegers);
  if (isObject(value)) return mapProperties(value, roundLargeIntegers);
  if (!isLargeInteger(value)) return value;
  const rounded = Number(formatScalar(value));
  return /e/.test(String(rounded)) ? rounded : toExactInteger(BigInt(String(rounded)));
}

/** Like `JSON.parse`, but preserves integers above 2^53. */
export function parseExactJson(text: string): Json {
  // A reviver makes parsing several times slower, so it is used only if the text can contain a large integer.
  if (!/\d{16}/.test(text) || !/(?:^|[:,[])\s*-?\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' && context?.source && /^-?\d{16,}$/.test(context.source)
      ? toExactInteger(BigInt(context.source))
      : value,
  );
}
