import stripAnsi from 'strip-ansi';
import { removeLogPrefixes } from './log-prefixes.ts';

/** Consecutive lines of YAML or JSON, without the surrounding prompts, code fences or prose. */
export interface DataBlock {
  text: string;
  firstLine: number;
}

const CODE_FENCE_PATTERN = /^([ \t]*)(`{3,}|~{3,})[\w -]*$/;
const BLOCK_SCALAR_PATTERN = /[:-] +[|>][-+\d]*\s*$/;
const COMMAND_PATTERN = /(?:kubectl|k|oc|helm|helmfile|kustomize|argocd|terraform|tofu|terragrunt|cat|type|yq|jq)\b/;
const PROMPT_PATTERNS = [
  /^(?:\((?:[\w.-]+|⎈[^)]{0,200})\) ?)?(?:[$%❯➜λ»]|[\w.-]+@[\w.-]+[: ][^$#%]{0,200}[$#%]|\[[\w.-]+@[^\]]{1,200}\][$#]|[\w.-]{1,40}[$%#])(?: |$)/,
  /^(?:PS [^>]{0,260}|PS|[A-Z]:\\[^>]{0,260})>/,
  new RegExp(`^(?:[>+]|[~/][^ :]{0,260} ?[$#%❯]) ${COMMAND_PATTERN.source}`),
];
/** The first line of a two-line prompt, such as that of Git Bash or Starship, or a CI runner's heading for a command. */
const PROMPT_HEADER_PATTERN = /^(?![-#{}[\]"'\s])(?!.*:(?: |$))\S+ \S/;
const LOG_LINE_PATTERNS = [
  // Helm and kubectl.
  /^(?:(?:WARNING|Warning|Pulled|Digest): |level=[A-Z]+ |\w+\.go:\d+: |[IWE]\d{4} \d\d:\d\d:\d\d\.)/,
  // CI runners.
  /^(?:\[command\]|::debug::|section_(?:start|end):\d|Job succeeded|ERROR: Job failed)/,
  // A comment in JSON, and Jira's code block.
  /^(?:\/\/|\{(?:code(?::\w+)?|noformat)\}\s*$)/,
];
/** GitHub Actions prints a step's script and environment before its output. */
const STEP_HEADER_PATTERN = /^##\[group\]Run .*\n(?:(?!##\[).*\n){0,1000}##\[endgroup\]/gm;
/** Chat apps allow the text to share a line with its code fence. */
const INLINE_FENCE_PATTERN = /^(\s*)```(?!`|(?:\w[\w -]*)? *\n)([^]*)```\s*$/;

/** Removes byte order marks, ANSI escape codes, carriage returns and log prefixes. Line numbers are preserved. */
export function normalizeText(text: string): string {
  const plainText = stripAnsi(text.replace(/^\uFEFF/gm, '')).replace(/\r+\n?/g, '\n');
  return removeLogPrefixes(plainText)
    .replace(STEP_HEADER_PATTERN, (header) => header.replace(/.+/g, ''))
    .replace(INLINE_FENCE_PATTERN, '$1$2');
}

/** Extracts YAML or JSON from text that was copied from a terminal, a chat or a Markdown page. */
export function extractDataBlocks(text: string): DataBlock[] {
  const input = { lines: replaceNoBreakSpaces(normalizeText(text)).split('\n'), firstLine: 1 };
  return extractFencedBlocks(input)
    .flatMap((block) => splitAtPrompts(removeCommonIndent(block)))
    .map(removeCommonIndent)
    .map(({ lines, firstLine }) => ({ text: lines.join('\n'), firstLine }))
    .filter(({ text }) => /\S/.test(text));
}

/** Wikis and chat apps indent with no-break spaces. Replaces them all if the first indented line contains one. */
function replaceNoBreakSpaces(text: string): string {
  const hasNoBreakIndent = /^[ \u00A0]+(?=\S)/m.exec(text)?.[0].includes('\u00A0');
  return hasNoBreakIndent ? text.replaceAll('\u00A0', ' ') : text;
}

interface LineBlock {
  lines: string[];
  firstLine: number;
}

function extractFencedBlocks(input: LineBlock): LineBlock[] {
  const blocks: LineBlock[] = [];
  let openFence: { indent: number; delimiter: string; block: LineBlock } | undefined;
  for (const [index, line] of input.lines.entries()) {
    const [, indent = '', delimiter] = CODE_FENCE_PATTERN.exec(line) ?? [];
    if (openFence && delimiter?.startsWith(openFence.delimiter) && indent.length <= openFence.indent) {
      openFence = undefined;
    } else if (openFence) {
      openFence.block.lines.push(line);
    } else if (delimiter) {
      openFence = { indent: indent.length, delimiter, block: { lines: [], firstLine: index + 2 } };
      blocks.push(openFence.block);
    } else if (blocks.length === 0 && (BLOCK_SCALAR_PATTERN.test(line) || /^\s*"?apiVersion"?:/.test(line))) {
      // The data started before any fence, so a later fence is part of a value, such as a README in a ConfigMap.
      return [input];
    }
  }
  return blocks.length > 0 ? blocks : [input];
}

function splitAtPrompts({ lines, firstLine }: LineBlock): LineBlock[] {
  let block: LineBlock = { lines: [], firstLine };
  const blocks = [block];
  let isCommandContinued: boolean = false;
  for (const [index, line] of lines.entries()) {
    const isUnindented = line[0] !== ' ';
    if (isCommandContinued || (isUnindented && PROMPT_PATTERNS.some((prompt) => prompt.test(line)))) {
      if (PROMPT_HEADER_PATTERN.test(block.lines.at(-1) ?? '')) block.lines.pop();
      isCommandContinued = /[\\`]$/.test(line);
      block = { lines: [], firstLine: firstLine + index + 1 };
      blocks.push(block);
    } else {
      block.lines.push(isUnindented && LOG_LINE_PATTERNS.some((pattern) => pattern.test(line)) ? '' : line);
    }
  }
  return blocks;
}

function removeCommonIndent({ lines, firstLine }: LineBlock): LineBlock {
  let commonIndent = Infinity;
  for (const line of lines) {
    const start = line.search(/[^ \t\u00A0]/);
    if (start === 0) return { lines, firstLine };
    if (start > 0) commonIndent = Math.min(commonIndent, start);
  }
  return { lines: lines.map((line) => line.slice(commonIndent)), firstLine };
}
