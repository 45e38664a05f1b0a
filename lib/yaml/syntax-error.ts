import type { YAMLException } from 'js-yaml';
import { getLineNumber } from '#lib/utils/lines.ts';
import { InputError } from './input-error.ts';
import { MAX_DEPTH_MESSAGE, ALIAS_LIMIT_MESSAGE } from './limits.ts';
import type { DataBlock } from './extract-data-blocks.ts';

export const UNRENDERED_TEMPLATE_MESSAGE =
  'The input is an unrendered Helm template. Use the output of: helm template RELEASE CHART -f values.yaml';

// A Go template action at the start of a line or an unquoted value. In a rendered manifest, `{{` occurs only in strings.
const TEMPLATE_ACTION_PATTERN = /^(?:[ -]*[\w./-]+: +|[ -]*)\{\{-? *[\w.$/(]/;
const ELLIPSIS_PATTERN = /^\s*[[(<]?(?:\.{3}|…|snip)[\])>]?\s*$/;

/** Converts a parser error to an `InputError` that names the likely cause and its fix. */
export function explainSyntaxError({ reason, mark }: YAMLException, { text, firstLine }: DataBlock): InputError {
  const lines = text.split('\n');
  const errorLineIndex = mark?.line ?? 0;
  const createError = (message: string, lineIndex = errorLineIndex) => new InputError(message, firstLine + lineIndex);
  const nearbyLines = lines.slice(Math.max(errorLineIndex - 1, 0), errorLineIndex + 2);

  if (reason.includes('maxDepth')) return createError(MAX_DEPTH_MESSAGE);
  if (reason.includes('maxTotalMergeKeys')) return createError(ALIAS_LIMIT_MESSAGE);
  const conflictOffset = text.search(/^<{7} /m);
  if (conflictOffset >= 0)
    return createError('The input has an unresolved merge conflict.', getLineNumber(text, conflictOffset) - 1);
  // An unindented `...` ends the document, so the error can be much later.
  const ellipsisIndex = lines.findLastIndex((line, index) =>
    Math.abs(index - errorLineIndex) <= 1
      ? ELLIPSIS_PATTERN.test(line)
      : index < errorLineIndex && line === '...' && /^[ -] /.test(lines[index + 1] ?? ''),
  );
  if (ellipsisIndex >= 0)
    return createError('An ellipsis replaces a part of the input. Pass the complete output.', ellipsisIndex);
  const actionLineIndex = lines.findIndex((line) => TEMPLATE_ACTION_PATTERN.test(line));
  // `{{ a }}` parses as a complex key, and that error has no useful line number.
  if (actionLineIndex >= 0 && (reason.includes('complex keys') || nearbyLines.some((line) => line.includes('{{')))) {
    return createError(UNRENDERED_TEMPLATE_MESSAGE, actionLineIndex);
  }
  if (/^ *\t/.test(lines[errorLineIndex] ?? ''))
    return createError('The line is indented with a tab. YAML allows only spaces.');
  const noBreakSpaceLineIndex = lines.findIndex((line) => /^[ -]*(?:[\w./-]+:)?\u00A0/.test(line));
  if (noBreakSpaceLineIndex >= 0)
    return createError(
      'The line has a no-break space (U+00A0) where YAML requires a regular space.',
      noBreakSpaceLineIndex,
    );
  if (text.includes('\0'))
    return createError('The input is binary, or UTF-16 without a byte order mark. Save it as UTF-8.');
  // The parser's message contains the unknown tag or alias, which can be an unquoted password.
  if (/unidentified alias|\btag\b/.test(reason)) {
    return createError(
      'A value starts with * or ! but is not a valid alias or tag, or does not match its tag. Put the value in quotes.',
    );
  }
  return createError(`The input is not valid ${/^\s*[{[]\s*["{]/.test(text) ? 'JSON' : 'YAML'}: ${reason}.`);
}
