import type { Json } from '#lib/json/json.ts';
import type { CollectionEntry, EntryChanges, NewEntry } from './entries.ts';
import { getColumn, getLineEnd, getLineStart, type Comment, type Splice } from './source-text.ts';
import {
  formatBlockItems,
  formatBlockPairs,
  formatExpandedFlow,
  formatInline,
  indentLines,
  type Style,
} from './style.ts';

export interface SourceDocument {
  text: string;
  style: Style;
  comments: Comment[];
}

export function findCommentsInRange({ comments }: SourceDocument, start: number, end: number): string[] {
  return comments.filter(({ offset }) => offset >= start && offset < end).map(({ text }) => text);
}

/** Formats `lines` to follow the end of an existing line. */
export function formatAppendedLines(lines: string[], column: number): string {
  return indentLines(lines, column)
    .map((line) => `\n${line}`)
    .join('');
}

/** Formats `lines` to precede text that starts at `column`. */
function formatPrependedLines(lines: string[], column: number): string {
  return lines.length === 0 ? '' : `${formatAppendedLines(lines, column).trimStart()}\n${' '.repeat(column)}`;
}

/** Splits `entries` at `firstRetained`. The comments of a removed entry are kept, each on a line of its own. */
function splitLeadingRemovals(document: SourceDocument, entries: CollectionEntry[], firstRetained: CollectionEntry) {
  const range = { start: entries[0]?.start ?? firstRetained.start, end: firstRetained.start };
  const comments = findCommentsInRange(document, range.start, range.end);
  return { range, comments, remainingEntries: entries.slice(entries.indexOf(firstRetained)) };
}

/** Inserts and removes entries of a block collection, of which at least `firstRetained` stays. */
export function spliceBlockEntries(
  document: SourceDocument,
  { entries, insertions }: EntryChanges,
  firstRetained: CollectionEntry,
): Splice[] {
  const { text, style } = document;
  const column = getColumn(text, firstRetained.start);
  const formatInsertions = (previous: CollectionEntry | undefined) =>
    (insertions.get(previous) ?? []).flatMap(({ key, value }) =>
      key === undefined ? formatBlockItems([value], style) : formatBlockPairs([[key, value]], style),
    );
  const { range, comments, remainingEntries } = splitLeadingRemovals(document, entries, firstRetained);
  return [
    { ...range, text: formatPrependedLines([...formatInsertions(undefined), ...comments], column) },
    ...remainingEntries.map((entry) => {
      const end = getLineEnd(text, entry.end);
      if (!entry.isRemoved) return { start: end, end, text: formatAppendedLines(formatInsertions(entry), column) };
      const start = getLineEnd(text, getLineStart(text, getLineStart(text, entry.start) - 1));
      return { start, end, text: formatAppendedLines(findCommentsInRange(document, entry.start, end), column) };
    }),
  ];
}

/** Inserts and removes entries of a flow collection, of which at least `firstRetained` stays. */
export function spliceFlowEntries(
  document: SourceDocument,
  { entries, insertions }: EntryChanges,
  firstRetained: CollectionEntry,
  collectionStart: number,
): Splice[] {
  const { text, style } = document;
  const column = getColumn(text, firstRetained.start);
  const isExpanded = getLineStart(text, entries[0]?.start ?? 0) > collectionStart;
  const formatValue = (value: Json) =>
    isExpanded ? formatExpandedFlow(value, style, style.mappingIndent) : [formatInline(value, style, true)];
  const formatEntry = ({ key, value }: NewEntry) => {
    const prefix = key === undefined ? '' : `${formatInline(key, style, true)}: `;
    return prefix + formatAppendedLines(formatValue(value), column).trimStart();
  };
  const separator = isExpanded ? `\n${' '.repeat(column)}` : ' ';
  const formatInsertions = (previous: CollectionEntry | undefined) => (insertions.get(previous) ?? []).map(formatEntry);

  const { range, comments, remainingEntries } = splitLeadingRemovals(document, entries, firstRetained);
  const leadingText = formatInsertions(undefined).map((entry) => `${entry},${separator}`);
  const splices = [{ ...range, text: leadingText.join('') + formatPrependedLines(comments, column) }];
  for (const [index, entry] of remainingEntries.entries()) {
    const { end } = entry;
    if (entry.isRemoved) {
      const start = remainingEntries[index - 1]?.end ?? entry.start;
      const retainedComments = formatPrependedLines(findCommentsInRange(document, start, end), column);
      splices.push({ start, end, text: retainedComments && ` ${retainedComments}` });
      continue;
    }
    const inserted = formatInsertions(entry).map((newEntry) => separator + newEntry);
    if (inserted.length === 0) continue;
    // Inserting after a trailing comment keeps that comment on the line of its entry.
    const lineEnd = getLineEnd(text, end);
    const trailer = isExpanded && entry === entries.at(-1) ? /^\s*(,?)\s+#/.exec(text.slice(end, lineEnd)) : null;
    if (!trailer) splices.push({ start: end, end, text: `,${inserted.join(',')}` });
    else {
      const [, comma = ''] = trailer;
      splices.push({ start: end, end, text: comma ? '' : ',' });
      splices.push({ start: lineEnd, end: lineEnd, text: inserted.join(',') + comma });
    }
  }
  return splices;
}
