import type { Json } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { extractPlanLines } from '../text-plan/log-lines.ts';
import { parseLiteral, QUOTED_STRING_PATTERN } from '../text-plan/parse-values.ts';

/** One "Provider produced inconsistent result after apply" error. */
export interface InconsistentResult {
  address: string;
  /** The attribute path. Empty if the error is about the whole resource. */
  segments: PathSegments;
  /** Undefined unless the error prints both values as scalars or empty collections. */
  values?: { planned: Json; applied: Json };
  /** Set if the error names an item that was added to or removed from a map or a list. */
  itemChange?: 'added' | 'removed';
}

const ERROR_START = /When applying changes to \.?(\S.{0,500}?), provider /g;
const RESULT_MARKER = 'produced an unexpected new value: ';
const PATH_SEGMENT = new RegExp(String.raw`\.([\w-]+)|\[(\d{1,4}|${QUOTED_STRING_PATTERN})\]`, 'gy');
const CTY_VALUE = String.raw`null|cty\.(?:True|False|\w+\((?:${QUOTED_STRING_PATTERN}|[\w.+-]*)\))`;
const VALUE_CHANGE = new RegExp(`^: was (${CTY_VALUE}), but now (${CTY_VALUE})`);
const ITEM_CHANGE = new RegExp(
  String.raw`^: (?:new )?element (\d{1,4}|${QUOTED_STRING_PATTERN}) has (appeared|vanished)`,
);
/** Bounds the work for an error with a very long path. */
const MAX_PATH_DEPTH = 64;

/** Returns the inconsistent results in `text`, the output of a failed apply, and the number of other errors. */
export function parseApplyErrors(text: string): { results: InconsistentResult[]; otherErrorCount: number } {
  if (!/inconsistent result|unexpected new|When applying changes/.test(text))
    return { results: [], otherErrorCount: 0 };
  const lines = extractPlanLines(text).map((line) => line.replace(/^\s*[│|╷╵]/, '').trim());
  // Terraform wraps a message at spaces.
  const message = lines.filter(Boolean).join(' ');
  const starts = [...message.matchAll(ERROR_START)];
  const results = starts.flatMap(({ index, 1: address = '' }, position) => {
    const [, detail] = message.slice(index, starts[position + 1]?.index).split(RESULT_MARKER);
    return detail === undefined ? [] : [parseResult(address, detail)];
  });
  const otherErrors = lines.filter((line) => line.startsWith('Error: ') && !line.includes('inconsistent result'));
  return { results, otherErrorCount: otherErrors.length };
}

function parseResult(address: string, detail: string): InconsistentResult {
  const matches = [...detail.matchAll(PATH_SEGMENT).take(MAX_PATH_DEPTH)];
  const segments = matches.map(([, name, key = '']) => name ?? parseKey(key));
  const rest = detail.slice(matches.reduce((length, [match]) => length + match.length, 0));
  const [, planned, applied] = VALUE_CHANGE.exec(rest) ?? [];
  if (planned && applied) {
    return { address, segments, values: { planned: parseCtyValue(planned), applied: parseCtyValue(applied) } };
  }
  const [, key, verb] = ITEM_CHANGE.exec(rest) ?? [];
  return key
    ? { address, segments: [...segments, parseKey(key)], itemChange: verb === 'appeared' ? 'added' : 'removed' }
    : { address, segments };
}

function parseKey(key: string): string | number {
  return key.startsWith('"') ? String(parseLiteral(key)) : Number(key);
}

/** Parses the Go syntax of a value, such as `cty.StringVal("1")`, `cty.False` or `cty.ListValEmpty(cty.String)`. */
function parseCtyValue(text: string): Json {
  const [, constructorName = '', argument = ''] = /^cty\.(\w+)(?:\((.*)\))?$/.exec(text) ?? [];
  if (constructorName === 'True' || constructorName === 'False') return constructorName === 'True';
  if (constructorName.endsWith('Empty')) return constructorName.startsWith('Map') ? {} : [];
  return text === 'null' || constructorName === 'NullVal' ? null : parseLiteral(argument);
}
