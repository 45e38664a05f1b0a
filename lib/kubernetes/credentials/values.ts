const PLACEHOLDER =
  /^((true|false|null|nil)[,;)}\]]*|none|yes|no|on|off|~|[+*]+|\[masked-\d+\]|\(known after apply\)|\(unchanged\)|\$\(\w+\)|\$\{(env:)?[\w.-]+\}|\$[A-Z_]+|\{\{[^{}]*\}\}|<[\w :/#.-]+>)?$/i;
const FILE_PATH = /^\/(app|certs?|config|etc|home|mnt|opt|run|secrets?|tls|tmp|usr|var|vault)(\/[\w.-]+)+$/;
const UUID = /^["']?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/i;

/** Kubernetes' generated suffixes have 10 characters, so a longer run of random characters is not one. */
const RANDOM_RUN = /[a-zA-Z\d]{11,}/g;
const PASSWORD_RUN = /[a-zA-Z\d]{8,}/g;
const MIN_LETTER_DIGIT_TRANSITIONS = 3;
/** The average word in camelCase is longer than this. In random text it is shorter. */
const MAX_RANDOM_WORD_LENGTH = 3.2;
/** Random letters of one case have no transitions, but they have more consecutive consonants than joined words. */
const CONSONANT_RUN = /[b-df-hj-np-tv-xz]{6}/;
const MIN_RANDOM_LETTER_COUNT = 16;
/** For a value whose name gives no hint. API tokens are at least this long, and certificates are longer. */
const UNNAMED_TOKEN = /^[\w+/=.-]{20,200}$/;

/** Whether `value` is a reference to a credential that is stored elsewhere, or is already masked. */
export function isPlaceholderValue(value: string): boolean {
  // A password can start with `$`, so a variable without braces counts only in uppercase.
  return (PLACEHOLDER.test(value.trim()) && !/^\$[A-Z_]*[a-z]/.test(value)) || FILE_PATH.test(value);
}

/** Whether `value` contains a run of characters that looks generated rather than typed as words. */
export function isRandomText(value: string): boolean {
  return UUID.test(value) || getAlphanumericRuns(value).some(isRandomRun);
}

/** Whether `value` looks generated, or like a typed password with both cases and a digit. For a value under an ambiguous name. */
export function isCredentialLikeText(value: string): boolean {
  const isTypedPassword = (run: string) => /[a-z]/.test(run) && /[A-Z]/.test(run) && /\d/.test(run);
  return isRandomText(value) || getAlphanumericRuns(value, PASSWORD_RUN).some(isTypedPassword);
}

/** Like `isRandomText`, but false for digests, commit SHAs and UUIDs, which have one letter case. */
export function isMixedCaseRandomText(value: string): boolean {
  return getAlphanumericRuns(value).some((run) => /[a-z]/.test(run) && /[A-Z]/.test(run) && isRandomRun(run));
}

/** Whether `value` is a credential by its length and randomness alone. */
export function isUnnamedToken(value: string): boolean {
  return UNNAMED_TOKEN.test(value) && isMixedCaseRandomText(value);
}

function getAlphanumericRuns(value: string, pattern = RANDOM_RUN): string[] {
  return value.match(pattern) ?? [];
}

function isRandomRun(run: string): boolean {
  const countMatches = (pattern: RegExp) => run.match(pattern)?.length ?? 0;
  return (
    countMatches(/[a-z](?=\d)|\d(?=[a-z])/gi) >= MIN_LETTER_DIGIT_TRANSITIONS ||
    (run.length >= MIN_RANDOM_LETTER_COUNT && CONSONANT_RUN.test(run)) ||
    run.length / countMatches(/[A-Z]+[a-z]*|[a-z]+|\d+/g) < MAX_RANDOM_WORD_LENGTH
  );
}
