import { constructFromEvents, EVENT_ID, parseEvents, YAMLException, type Event } from 'js-yaml';
import { getLineNumber } from '#lib/utils/lines.ts';
import type { Json } from '#lib/json/json.ts';
import { parseExactJson } from '#lib/json/large-integer.ts';
import { InputError } from './input-error.ts';
import { KUBERNETES_SCHEMA } from './kubernetes-schema.ts';
import { assertAliasExpansionLimit, assertInputSize, MAX_NESTING_DEPTH } from './limits.ts';
import { extractDataBlocks, type DataBlock } from './extract-data-blocks.ts';
import { explainSyntaxError } from './syntax-error.ts';

export interface ParsedDocument {
  value: Json;
  /** The 1-based line on which the document starts. */
  line: number;
}

const MAX_MERGED_KEYS = 1_000_000;

/** Parses the non-empty YAML or JSON documents in pasted or saved text. Throws an `InputError` on invalid input. */
export function parseDocuments(text: string): ParsedDocument[] {
  assertInputSize(text.length);
  const documents =
    parseJsonFile(text) ??
    extractDataBlocks(text)
      .flatMap((block) => parseJsonBlock(block) ?? parseYamlBlock(block))
      .filter(({ value }) => value !== null);
  assertAliasExpansionLimit(
    documents.map(({ value }) => value),
    text.length,
  );
  return documents;
}

/** A fast path for text that is exactly one JSON object, whose lines need no cleanup. */
function parseJsonFile(text: string): ParsedDocument[] | undefined {
  try {
    return text.startsWith('{') ? [{ value: parseExactJson(text), line: 1 }] : undefined;
  } catch {
    return undefined;
  }
}

/** A fast path for JSON. Returns undefined for other text, including flow-style YAML. */
function parseJsonBlock({ text, firstLine }: DataBlock): ParsedDocument[] | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  const documents: ParsedDocument[] = [];
  let line = firstLine;
  // jq and shell loops output concatenated objects.
  for (const chunk of text.split(/\n(?<=\}\n)(?=\s*\{)/)) {
    try {
      documents.push({ value: parseExactJson(chunk), line: line + getLineNumber(chunk, chunk.search(/\S/)) - 1 });
    } catch (error) {
      if (!isTruncatedJson(chunk, error)) return undefined;
      const lastLine = line + getLineNumber(chunk, chunk.trimEnd().length) - 1;
      throw new InputError('The JSON is truncated. Save the complete output to a file.', lastLine);
    }
    line += getLineNumber(chunk, chunk.length);
  }
  return documents;
}

function isTruncatedJson(json: string, error: unknown): boolean {
  const position = /position (\d+)/.exec(String(error))?.[1];
  return position ? Number(position) >= json.trimEnd().length : /unexpected end/i.test(String(error));
}

function parseYamlBlock({ text, firstLine }: DataBlock): ParsedDocument[] {
  try {
    const events = parseEvents(text, { maxDepth: MAX_NESTING_DEPTH });
    // With `json`, the last duplicate key takes precedence, as in Argo CD. Charts often render a label twice.
    const options = { source: text, schema: KUBERNETES_SCHEMA, json: true, maxTotalMergeKeys: MAX_MERGED_KEYS };
    const lines = getDocumentStartLines(text, events, firstLine);
    assertDocumentSeparators({ text, firstLine });
    return constructFromEvents(events, options).map((value, index) => ({
      value: value as Json,
      line: lines[index] ?? 1,
    }));
  } catch (error) {
    throw error instanceof YAMLException ? explainSyntaxError(error, { text, firstLine }) : error;
  }
}

/** `cat *.yaml` concatenates manifests into one document, in which duplicate keys would overwrite entire resources. */
function assertDocumentSeparators({ text, firstLine }: DataBlock): void {
  let hasKind = false;
  for (const { 0: token, index } of text.matchAll(/^(?:---|\.\.\.|kind:)/gm)) {
    if (hasKind && token === 'kind:') {
      throw new InputError(
        'A second manifest starts without a document separator. Add a line with --- between the manifests.',
        firstLine + getLineNumber(text, index) - 1,
      );
    }
    hasKind = token === 'kind:';
  }
}

function getDocumentStartLines(text: string, events: Event[], firstLine: number): number[] {
  const lines: number[] = [];
  let position = 0;
  events.forEach((event, index) => {
    if (events[index - 1]?.type !== EVENT_ID.DOCUMENT) return;
    const start = Math.max(position, 'start' in event ? event.start : 'valueStart' in event ? event.valueStart : 0);
    lines.push((lines.at(-1) ?? firstLine) + getLineNumber(text.slice(position, start), Infinity) - 1);
    position = start;
  });
  return lines;
}
