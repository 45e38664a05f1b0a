// The text is scanned by indentation instead of parsed, because it is often a template or contains nested YAML strings.

import { replaceSpans, type Span } from '#lib/utils/spans.ts';

interface Mapping {
  column: number;
  isSecret: boolean;
  dataSpans: Span[];
  /** The span in `dataSpans` that the current line extends, if any. */
  currentSpan?: Span;
}

const KIND = String.raw`kind\\*["']?\s*:\s*\\*["']?Secret\b`;
const DATA = String.raw`(?:data|stringData)\\*["']?\s*:`;
// Precedes a key in JSON, in a flow mapping, or in a quoted string with escaped line breaks.
const INLINE_KEY_PREFIX = String.raw`(?:[{,]\s*\\*["']?|\\n[ -]*)`;

export const SECRET_KIND_PATTERN = new RegExp(KIND);
const [KIND_LINE_PATTERN, DATA_LINE_PATTERN] = [new RegExp(`^["']?${KIND}`), new RegExp(`^["']?${DATA}`)];
const INLINE_SECRET_PATTERNS = [
  new RegExp(`(?:${INLINE_KEY_PREFIX}|")${KIND}`),
  new RegExp(`(?:${INLINE_KEY_PREFIX}|")${DATA}`),
];

/** Masks the data of each Secret manifest in `text`. Two masked texts are equal if and only if the inputs are. */
export function maskSecretsInText(text: string, mask: (value: string) => string): string {
  if (!text.includes('Secret') || !SECRET_KIND_PATTERN.test(text)) return text;
  // The end of an inline value cannot be found reliably, because it can contain brackets, so all of `text` is masked.
  if (INLINE_SECRET_PATTERNS.every((pattern) => pattern.test(text))) return mask(text);
  return replaceSpans(text, findDataSpans(text), (data) => maskEntries(data, mask));
}

/** Returns the value spans of each `data:` or `stringData:` in a mapping that has `kind: Secret`. */
function findDataSpans(text: string): Span[] {
  const mappings: Mapping[] = [];
  let openMappings: Mapping[] = [];
  for (const { 0: line, 1: indent = '', 2: dashes = '', index } of text.matchAll(/^([ \t]*)((?:- +)*)[^\n]*/gm)) {
    const column = indent.length + dashes.length;
    const content = line.slice(column);
    if (!line.trim()) continue;
    // Comments and template actions can start in any column.
    if (!/^(#|\{\{)/.test(content) || dashes) {
      const maxColumn = /^---\s*$/.test(content) ? indent.length - 1 : indent.length;
      openMappings = openMappings.filter((mapping) => mapping.column <= maxColumn);
      let mapping = openMappings.at(-1);
      if (mapping?.column !== column) {
        mapping = { column, isSecret: false, dataSpans: [] };
        openMappings.push(mapping);
        mappings.push(mapping);
      }
      const key = DATA_LINE_PATTERN.exec(content)?.[0];
      mapping.isSecret ||= KIND_LINE_PATTERN.test(content);
      mapping.currentSpan = key ? [index + column + key.length, index + line.length] : undefined;
      if (mapping.currentSpan) mapping.dataSpans.push(mapping.currentSpan);
    }
    for (const mapping of openMappings)
      if (mapping.currentSpan && mapping.column < column) mapping.currentSpan[1] = index + line.length;
  }
  return mappings.flatMap(({ isSecret, dataSpans }) => (isSecret ? dataSpans : []));
}

/** Masks the values and preserves the keys, so that a diff still shows which key changed. */
function maskEntries(data: string, mask: (value: string) => string): string {
  const indent = /\n( +)[^\s#{]/.exec(data)?.[1]?.length;
  const parts = indent ? data.split(new RegExp(String.raw`(\n {${indent}}["']?[\w.-]+["']?:)(?=\s|$)`)) : [data];
  return parts.map((part, index) => (index % 2 === 1 || !part.trim() ? part : ` ${mask(part)}`)).join('');
}
