import type { Json } from '#lib/json/json.ts';
import { memoizeByText } from '#lib/utils/memoize.ts';
import { createSpanFinder, type Span } from '#lib/utils/spans.ts';
import { parseDocuments } from '#lib/yaml/parse-documents.ts';
import { findCredentialAssignmentSpans } from './assignments.ts';
import { mapScalars, type ScalarContext } from './map-scalars.ts';
import { CREDENTIAL_NAME_HINT } from './names.ts';
import { findCredentialPatternSpans, findUnnamedTokenSpans } from './patterns.ts';
import { isMixedCaseRandomText, isPlaceholderValue, isCredentialLikeText, isUnnamedToken } from './values.ts';
import { findVariableSpans, isUserAndPassword } from './variables.ts';

const NO_SPANS: Span[] = [];
const SHORT_WORD = /^[\w./-]{0,15}$/;
const USER_AND_PASSWORD = /^[\w.@-]{1,100}:([^\s/]{1,200})$/;
const BASE64 = /^[A-Za-z0-9+/]{16,}={0,2}$/;
const PRINTABLE_TEXT = /^[\s -~]*$/;
const YAML_OR_JSON = /^\s*[[{]|:(?: |\r?\n)/;

/** Returns the spans of `text` that are a credential, given its `context` and its content. */
export function findCredentialSpans(text: string, context: ScalarContext): Span[] {
  const isShortWord = SHORT_WORD.test(text);
  if (isShortWord && (context === 'plain' || context === 'identifier')) return NO_SPANS;
  const wholeText: Span[] = [[0, text.length]];
  if (context === 'credential' || context === 'secret-data') return isPlaceholderValue(text) ? [] : wholeText;
  if (context === 'variable') return [...findVariableSpans(text), ...findSpansByContent(text)];
  if (context === 'ambiguous' && !/\s|:\/\//.test(text) && isCredentialLikeText(text) && !isPlaceholderValue(text))
    return wholeText;
  if (context === 'ambiguous' && /[A-Z].*\d/.test(USER_AND_PASSWORD.exec(text)?.[1] ?? '')) return wholeText;
  if (context === 'ambiguous' && isUserAndPassword(text)) return wholeText;
  if (isShortWord) return NO_SPANS;
  return context === 'identifier' ? findCredentialPatternSpans(text) : findSpansByContent(text);
}

// The apps of a fleet repeat most of their values and messages.
const findSpansByContent = memoizeByText((text): Span[] => {
  const wholeText: Span[] = [[0, text.length]];
  const decoded = BASE64.test(text) && text.length % 4 === 0 ? atob(text) : undefined;
  const isEncodedCredential =
    decoded !== undefined && PRINTABLE_TEXT.test(decoded) && findCredentialSpans(decoded, 'plain').length > 0;
  if (isEncodedCredential || isUnnamedToken(text)) return wholeText;
  const password = USER_AND_PASSWORD.exec(text)?.[1];
  if (password && isMixedCaseRandomText(password)) return [[text.length - password.length, text.length]];
  return [
    ...findCredentialPatternSpans(text),
    ...findCredentialAssignmentSpans(text),
    ...findUnnamedTokenSpans(text),
    ...findNestedSpans(text),
  ];
});

/** Parses a string that contains a document, such as Helm values, because a pattern cannot follow its nesting. */
function findNestedSpans(text: string): Span[] {
  if (!YAML_OR_JSON.test(text) || !/[\n[{]/.test(text)) return [];
  if (!CREDENTIAL_NAME_HINT.test(text) && !/\b(args|command)\b|[Hh]eaders\b/.test(text)) return [];
  const wholeText: Span[] = [[0, text.length]];
  const documents = tryParseDocuments(text);
  // The values of a Secret in an unparsable template cannot be located.
  if (documents === null && /\bkind: *["']?Secret\b/.test(text)) return wholeText;

  const credentialLines = new Set<string>();
  mapScalars(documents, (value, context) => {
    for (const span of value === text ? [] : findCredentialSpans(value, context)) {
      for (const line of value.slice(...span).split('\n')) if (line.trim()) credentialLines.add(line.trim());
    }
    return value;
  });
  const findSpans = createSpanFinder(new Set([...credentialLines].flatMap(getYamlEncodings)));
  const spans = findSpans(text).filter((span) => isWholeToken(text, span));
  const locatedTexts = new Set(spans.map((span) => text.slice(...span)));
  // A folded or unusually escaped value cannot be located, so the whole text is masked.
  const isEveryLineLocated = credentialLines
    .values()
    .every((line) => getYamlEncodings(line).some((encoding) => locatedTexts.has(encoding)));
  return isEveryLineLocated ? spans : wholeText;
}

function getYamlEncodings(line: string): string[] {
  return [line, JSON.stringify(line).slice(1, -1), line.replaceAll("'", "''")];
}

function tryParseDocuments(text: string): Json {
  try {
    return parseDocuments(text).map(({ value }) => value);
  } catch {
    return null;
  }
}

/** False for `postgres` in `image: postgres:16`, where a mask would reveal the password. */
function isWholeToken(text: string, [start, end]: Span): boolean {
  const isAtTokenStart = !/[\w./-]/.test(text.charAt(start - 1)) || text.charAt(start - 2) === '\\';
  return isAtTokenStart && !/[\w.:/-]/.test(text.charAt(end));
}
