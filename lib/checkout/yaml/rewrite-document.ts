import { isAlias, isCollection, isMap, isScalar, isSeq, parseDocument, type Node } from 'yaml';
import { isEmptyCollection, isJsonEqual, isObject, type Json } from '#lib/json/json.ts';
import { isLargeInteger } from '#lib/json/large-integer.ts';
import { SkipError } from '../skip-error.ts';
import { parseDocumentValue } from './documents.ts';
import { diffMappingEntries, diffSequenceEntries, getContentEnd, type CollectionEntry } from './entries.ts';
import { applySplices, findComments, getColumn, getLineEnd, type Splice } from './source-text.ts';
import {
  findCommentsInRange,
  formatAppendedLines,
  spliceBlockEntries,
  spliceFlowEntries,
  type SourceDocument,
} from './splice-entries.ts';
import {
  detectStyle,
  formatBlockItems,
  formatBlockPairs,
  formatBlockValue,
  formatInline,
  quoteString,
} from './style.ts';

/**
 * Edits the text of one YAML or JSON document so that it parses to `value`. Only the ranges of changed entries are
 * replaced, and every comment is kept. Throws a `SkipError` if the result does not parse to `value`.
 */
export function rewriteDocument(text: string, value: Json): string {
  const before = parseDocumentValue(text);
  if (isJsonEqual(before, value)) return text;
  if (/\r(?!\n)/.test(text)) throw new SkipError('The file has CR line endings. Save it with LF or CRLF.');
  const parsed = parseDocument(text, { keepSourceTokens: true, uniqueKeys: false, schema: 'failsafe' });
  const [error] = parsed.errors;
  if (error) throw new SkipError(`The YAML cannot be edited: ${error.code} on line ${error.linePos?.[0].line}.`);

  const document = { text, style: detectStyle(parsed, text), comments: findComments(text) };
  const splices =
    spliceCollection(document, parsed.contents, before, value) ?? replaceRoot(document, parsed.contents, value);
  const result = applySplices(text, splices);
  if (isJsonEqual(parseDocumentValue(result), value) && findComments(result).length === document.comments.length) {
    return result;
  }
  throw new SkipError('The YAML cannot be edited without changing another field, such as one that shares an anchor.');
}

/** Edits the entries of `node`. Returns undefined if no entry stays, in which case the caller replaces the node. */
function spliceCollection(document: SourceDocument, node: unknown, before?: Json, after?: Json): Splice[] | undefined {
  if (!isCollection(node)) return undefined;
  const changes =
    isMap(node) && isObject(before) && isObject(after)
      ? diffMappingEntries(document.text, node, before, after)
      : isSeq(node) && Array.isArray(before) && Array.isArray(after)
        ? diffSequenceEntries(document.text, node, before, after)
        : undefined;
  const retained = changes?.entries.filter(({ isRemoved }) => !isRemoved) ?? [];
  if (!changes || !retained[0]) return undefined;
  // Nested splices come first: of two insertions at one offset, the more deeply indented one precedes the other.
  return [
    ...retained.flatMap((entry) => spliceValue(document, entry, node.flow === true)),
    ...(node.flow
      ? spliceFlowEntries(document, changes, retained[0], node.range?.[0] ?? 0)
      : spliceBlockEntries(document, changes, retained[0])),
  ];
}

function spliceValue(document: SourceDocument, entry: CollectionEntry, isInFlow: boolean): Splice[] {
  const { node, before, after } = entry;
  // An alias changes only with its anchor, which the final comparison checks.
  if (after === undefined || isJsonEqual(before, after) || isAlias(node)) return [];
  return (
    spliceCollection(document, node, before, after) ??
    replaceScalar(document, entry, after, isInFlow) ??
    (isInFlow ? replaceFlowValue(document, entry, after) : replaceBlockValue(document, entry, after))
  );
}

/** Replaces a plain or quoted scalar with a single-line one, in the same quoting style. */
function replaceScalar({ style }: SourceDocument, { node, end }: CollectionEntry, value: Json, isInFlow: boolean) {
  if (!isScalar(node) || !node.range || node.range[0] === node.range[1] || node.type?.startsWith('BLOCK')) return;
  if (value !== null && typeof value === 'object') return;
  const isString = typeof value === 'string' && !isLargeInteger(value);
  if (isString && value.includes('\n')) return;
  const text =
    isString && node.type !== 'PLAIN' && !style.isJson
      ? quoteString(value, node.type === 'QUOTE_SINGLE' ? "'" : '"')
      : formatInline(value, style, isInFlow);
  return [{ start: node.range[0], end, text }];
}

function replaceFlowValue(
  document: SourceDocument,
  { start, valueStart, end, isPair }: CollectionEntry,
  value: Json,
): Splice[] {
  const comments = findCommentsInRange(document, valueStart, end);
  const trailer = comments.length > 0 ? formatAppendedLines([...comments, ' '], getColumn(document.text, start)) : '';
  return [{ start: valueStart, end, text: (isPair ? ' ' : '') + formatInline(value, document.style, true) + trailer }];
}

function replaceBlockValue(document: SourceDocument, entry: CollectionEntry, value: Json): Splice[] {
  const { text, style } = document;
  const { start, valueStart, end, node } = entry;
  const column = getColumn(text, start);
  const lineEnd = getLineEnd(text, end);
  const { head, body } =
    isCollection(node) && node.flow && !isEmptyCollection(entry.before)
      ? { head: ` ${formatInline(value, style, false)}`, body: [] }
      : entry.isPair
        ? formatBlockValue(value, style)
        : splitItemLines(formatBlockItems([value], style));
  const firstLineEnd = getLineEnd(text, valueStart);
  const trailingComment = findCommentsInRange(document, valueStart, firstLineEnd).map((comment) => ` ${comment}`);
  const lines = [...body, ...findCommentsInRange(document, firstLineEnd, lineEnd)];
  return [
    { start: valueStart, end: lineEnd, text: head + trailingComment.join('') + formatAppendedLines(lines, column) },
  ];
}

function splitItemLines([first = '', ...body]: string[]) {
  return { head: first.slice('-'.length), body };
}

/** Handles a document in which no entry stays, such as a values file that has only comments. */
function replaceRoot(document: SourceDocument, node: Node | null, value: Json): Splice[] {
  const { text, style } = document;
  const lines =
    style.isJson || typeof value !== 'object' || value === null || isEmptyCollection(value)
      ? [formatInline(value, style, false)]
      : Array.isArray(value)
        ? formatBlockItems(value, style)
        : formatBlockPairs(Object.entries(value), style);
  const end = getContentEnd(text, node);
  if (end === undefined) {
    const lineBreak = text === '' || text.endsWith('\n') ? '' : '\n';
    return [{ start: text.length, end: text.length, text: `${lineBreak}${lines.join('\n')}\n` }];
  }
  const start = node?.range?.[0] ?? 0;
  return [{ start, end, text: [...findCommentsInRange(document, start, end), ...lines].join('\n') }];
}
