const TIMESTAMP = String.raw`(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
const LOG_PREFIXES = [
  // GitHub Actions (also as `gh run view --log` prints it), GitLab, Azure Pipelines, Jenkins.
  String.raw`(?:\S[^\t]{0,200}\t[^\t]{1,200}\t\uFEFF?)?\[?${TIMESTAMP}\]?(?: \d\d[OE][ +]| )?`,
  // Terragrunt, Cloud Build, Docker Compose and a Markdown blockquote.
  String.raw`(?:STDOUT|INFO) +(?:\[[^\]]*\] )?(?:terraform|tofu):? ?`,
  String.raw`Step #\d+(?: - "[^"]*")?: ?`,
  String.raw`\[[\w./-]+\] `,
  String.raw`\w[\w.-]* +\| ?`,
  '> ?',
];
const LOG_PREFIX = new RegExp(`^(?:${LOG_PREFIXES.join('|')}){1,3}`);
/** In the normal format of diff(1), `>` marks an added line, not a blockquote. */
const DIFF_LINE = /^(?:< |\d+(?:,\d+)?[acd]\d)/;
const SAMPLE_LINE_COUNT = 200;

export function removeLogPrefix(line: string): string {
  return line.replace(LOG_PREFIX, '');
}

/** Removes the prefixes only if most lines of `text` have one, because a few lines of data can look like a log. */
export function removeLogPrefixes(text: string): string {
  const sample = text.split('\n', SAMPLE_LINE_COUNT).filter((line) => line.trim());
  const prefixedCount = sample.filter((line) => LOG_PREFIX.test(line)).length;
  if (prefixedCount <= sample.length / 2 || sample.some((line) => DIFF_LINE.test(line))) return text;
  return text.split('\n').map(removeLogPrefix).join('\n');
}
