// Argo CD evaluates expressions with gojq, and syncsift with jq. A result is exact only for syntax that both share.
import { LRUCache } from 'lru-cache';
import { parseStringSet } from '#lib/utils/string-set.ts';
import { clearStringLiterals, isContainedInDel, JQ_STRING_PATTERN, MAX_CACHED_EXPRESSIONS } from './syntax.ts';

const COMPATIBLE_IDENTIFIERS = parseStringSet(
  `and or not if then elif else end as true false null empty select has in any all map length type keys values
   to_entries startswith endswith contains inside test tostring ascii_downcase ascii_upcase objects arrays strings
   numbers booleans nulls scalars iterables recurse IN`,
);

const JQ_ONLY_FUNCTIONS = parseStringSet(
  `debug keys_unsorted input inputs input_filename input_line_number stderr have_decnum have_literal_numbers
   get_search_list get_jq_origin get_prog_origin lgamma_r`,
);

const JQ_ONLY_VARIABLE_PATTERN = /\$(?:__loc__|__prog_args|ARGS)\b/;

/** The internal functions of gojq. jq defines all of its others. */
const GOJQ_ONLY_FUNCTION_PATTERN = /\b_\w+/;

const TEST_CALL_PATTERN = new RegExp(String.raw`\btest\s*\((?:\s*(${JQ_STRING_PATTERN})\s*\))?`, 'g');
/** Oniguruma syntax that Go's regexp package rejects or interprets differently. */
const INCOMPATIBLE_REGEX_PATTERN = /\(\?(?!:|i\))|\\[^\W_dDsSnt]|[*+?}][+*]|\{,|&&|\[[^\]]*\[/;

/** Returns the keywords and function names in `expression`. */
function getIdentifiers(expression: string): string[] {
  return clearStringLiterals(expression).match(/(?<![.$\w])[A-Za-z_]\w*(?!\w|\s*:)/g) ?? [];
}

/** Returns a function or variable in `expression` that jq defines and Argo CD's embedded gojq does not. */
export function findNameMissingInGojq(expression: string): string | undefined {
  if (!isContainedInDel(expression) || getIdentifiers(expression).includes('def')) return undefined;
  const syntax = clearStringLiterals(expression);
  // In an object constructor, a bare identifier such as `{debug}` is a key.
  const identifiers = getIdentifiers(syntax.replace(/\{[^{}]*\}/g, ''));
  const variable = identifiers.includes('as') ? undefined : JQ_ONLY_VARIABLE_PATTERN.exec(syntax)?.[0];
  return identifiers.find((identifier) => JQ_ONLY_FUNCTIONS.has(identifier)) ?? variable;
}

/** Whether `expression` uses syntax that only gojq supports, so that a jq compile error is inconclusive. */
export function isPossiblyValidInGojq(expression: string): boolean {
  return (
    GOJQ_ONLY_FUNCTION_PATTERN.test(getIdentifiers(expression).join(' ')) ||
    /\b0\d|::|\bimport\b/.test(clearStringLiterals(expression))
  );
}

const incompatibilityCache = new LRUCache<string, string>({
  max: MAX_CACHED_EXPRESSIONS,
  memoMethod: (expression) => detectIncompatibility(expression) ?? '',
});

/** Returns a noun phrase for the first construct in `expression` that gojq may evaluate differently. */
export function findGojqIncompatibility(expression: string): string | undefined {
  return incompatibilityCache.memo(expression) || undefined;
}

function detectIncompatibility(expression: string): string | undefined {
  if (!isContainedInDel(expression)) return 'a comment, an interpolation or an unmatched parenthesis';
  const identifier = getIdentifiers(expression).find((name) => !COMPATIBLE_IDENTIFIERS.has(name));
  if (identifier) return identifier;
  for (const [, pattern] of expression.matchAll(TEST_CALL_PATTERN)) {
    if (!pattern || INCOMPATIBLE_REGEX_PATTERN.test(JSON.parse(pattern) as string)) return 'this regular expression';
  }
  const syntax = clearStringLiterals(expression);
  // In a path expression, gojq accepts a computed value that equals its input. jq rejects it.
  const computedValue = /\b(map|length|tostring|ascii_\w+)\b|\/\//.exec(removeSelectCalls(syntax));
  if (computedValue) return computedValue[0];
  return /\$ENV|\$ARGS|\$__\w+|@\w+|\?\/\/|\d{16,}|\[[^\]{]*:|\.\[|[*%]|(?<![=!<>])=(?!=)/.exec(
    // `.[` is portable at the start of a path. Inside a path, support depends on the gojq version.
    syntax.replace(/(^|[\s(|,])\.\[/g, '$1['),
  )?.[0];
}

function removeSelectCalls(syntax: string): string {
  let depth = 0;
  return syntax.replace(/select\s*\(|[^]/g, (token) => {
    if (depth === 0 && token.length === 1) return token;
    depth += Number(token.endsWith('(')) - Number(token === ')');
    return '';
  });
}

/** In jq, `$` also matches before a trailing newline. In Go it does not. */
export function hasRegexEndAnchor(expression: string): boolean {
  return expression.matchAll(TEST_CALL_PATTERN).some(([, pattern]) => pattern?.includes('$'));
}

/** Whether `expression` contains anything other than constant paths, so that its result can depend on values. */
export function isValueDependent(expression: string): boolean {
  return /[^\w\s.[\]"?,|()-]/.test(clearStringLiterals(expression)) || getIdentifiers(expression).length > 0;
}
