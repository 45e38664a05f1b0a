import { normalizeText } from '#lib/yaml/extract-data-blocks.ts';
import { removeLogPrefix } from '#lib/yaml/log-prefixes.ts';

// ANSI color codes whose escape character was lost or replaced in copying.
const MANGLED_COLOR_CODE = /(?:\^\[|[␛←\uFFFD]|\\(?:u001b|033|e))\[[\d;]*m|\[(?:0|1|3\d|90)m/g;

/** Splits `text` into lines and removes color codes and log prefixes. */
export function extractPlanLines(text: string): string[] {
  return normalizeText(text)
    .replace(MANGLED_COLOR_CODE, '')
    .replaceAll('\u00A0', ' ')
    .split('\n')
    .map((line) => removeLogPrefix(line).trimEnd());
}
