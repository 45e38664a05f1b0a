import type { Span } from '#lib/utils/spans.ts';
import { isCredentialLikeText, isMixedCaseRandomText, isPlaceholderValue, isRandomText } from './values.ts';

// Each pattern starts at a boundary and has bounded repetition, so matching takes linear time on long lines.

/** Formats that are a credential in any context. The `secret` group is masked. */
const CREDENTIAL_PATTERNS = [
  String.raw`(?<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$))`,
  // The user name can be an email address, the host can be empty or a socket's encoded path, and JSON can escape slashes.
  String.raw`:\\?/\\?/[^\s:/"']{0,200}:(?<secret>(?!\d{1,5}/)[^\s"']{1,500})@(?=[\w[$/%?-])`,
  String.raw`(?<![^\s="',])[\w.@\\%+-]{1,100}:(?<secret>[^\s"'/@]{1,200})@(?!sha\d{3}:)(?:[a-z][\w.-]{0,253}|\d{1,3}(?:\.\d{1,3}){3})(?![^\s:/"'])`,
  String.raw`jdbc:oracle:\w{1,10}:[\w-]{1,100}/(?<secret>[^\s"'@]{1,200})@`,
  // A token in place of the user name.
  String.raw`(?:://(?=[\w.~%-]{16})|(?:nats|rediss?)://|://(?=[\w.~%-]{1,500}:x-oauth-basic@)|https?://(?=[\w.~%-]{1,500}:@))(?<secret>[\w.~%-]{1,500})(?::(?:x-oauth-basic)?)?@`,
  String.raw`(?<![\w-])[\w-]{1,100}:(?<secret>(?!//)[^\s"']{1,200})@(?:(?:tcp|unix)?\(|/\w)`,
  String.raw`(?<![\w-])(?<secret>eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`,
  String.raw`\b(?:[Bb]earer|Basic|Token|ApiKey|Splunk|SSWS) (?<secret>(?![a-z]+\b(?![.~+/=-]\w))[\w.~+/=-]{8,})`,
  String.raw`(?<![\w-])(?<secret>(?:glpat-|gldt-|hv[sb]\.|[sr]k_(?:live|test)_|whsec_|tskey-|AIza|A[KS]IA|sk-ant-|AGE-SECRET-KEY-)[\w-]{16,})`,
  String.raw`(?<![\w$])(?<secret>\$(?:2[aby]|apr1|argon2id|[56])\$[\w$./=,+]{16,})`,
  String.raw`https://[\w.-]{0,80}(?:discord(?:app)?\.com/api/webhooks|webhook\.office\.com|hooks\.slack\.com)/(?<secret>[\w/@.-]{16,})`,
].map((source) => new RegExp(source, 'dg'));

/** Every entry of `CREDENTIAL_PATTERNS` contains one of these. */
const CREDENTIAL_PATTERN_HINT =
  /[@$]|-BEGIN|(?:earer|Basic|Token|ApiKey|Splunk|SSWS) |:\/\/|eyJ|glpat|gldt|hv[sb]\.|k_|whsec|tskey|AIza|A[KS]IA|sk-ant|AGE-/;

const URL_PATTERN = /\b(?:https?|wss?|grpcs?):\/\/(?<host>[^\s/?#"'\\]{1,300})(?<rest>[/?#][^\s"'\\<>`]{1,4000})/dg;
const USER_NAME = /(?<=:\/\/)[\w.~%-]{1,500}(?=[:@])(?=[^\s/"']{0,500}@)/g;
const URL_COMPONENT = /(?<=[/=#])[^/?&#=;]+(?=$|[/?&#;]|=+(?:$|&))/g;
const KEY_PARAMETER = /[?&#;](?:key|appid|code)=$/i;
/** A word that is not the first of its line, which excludes the lines of a certificate. SSH public keys start with AAAA. */
const INLINE_TOKEN = /\S[ "'](?<secret>(?!AAAA|sha\d{3}-)\w[\w-]{23,99})(?![^\s"';,])/dg;
const GIT_OBJECT_ID = /^(?:sha256:)?(?:[\da-f]{40}|[\da-f]{64})$/;
const SOURCE_HOST = /git|bitbucket|registry|ghcr|quay|docker/;

/** Returns the spans of `text` that are a credential by their format alone. */
export function findCredentialPatternSpans(text: string): Span[] {
  if (!CREDENTIAL_PATTERN_HINT.test(text)) return [];
  const spans = CREDENTIAL_PATTERNS.flatMap((pattern) => findMatches(text, pattern).flatMap(getSecretSpan));
  if (!text.includes('://')) return spans;
  const userNameSpans = findMatches(text, USER_NAME)
    .filter(([userName]) => isCredentialLikeText(userName))
    .map(({ 0: userName, index }): Span => [index, index + userName.length]);
  return spans.concat(userNameSpans, findMatches(text, URL_PATTERN).flatMap(findUrlKeySpans));
}

/** Returns the spans of the long random words in `text`, such as an API token after a directive that is not known. */
export function findUnnamedTokenSpans(text: string): Span[] {
  return findMatches(text, INLINE_TOKEN)
    .filter(({ groups: { secret = '' } = {} }) => /\d/.test(secret) && isMixedCaseRandomText(secret))
    .flatMap(getSecretSpan);
}

/** Webhook and API URLs carry their key as a path segment or a query value. */
function findUrlKeySpans({ groups: { host = '', rest = '' } = {}, indices }: RegExpExecArray): Span[] {
  const offset = indices?.groups?.rest?.[0] ?? 0;
  return findMatches(rest, URL_COMPONENT).flatMap(({ 0: component, index }): Span[] => {
    const isRevision = GIT_OBJECT_ID.test(component) && SOURCE_HOST.test(host);
    const isKey = KEY_PARAMETER.test(rest.slice(Math.max(index - 7, 0), index)) || isRandomText(component);
    return isKey && !isRevision && !isPlaceholderValue(component)
      ? [[offset + index, offset + index + component.length]]
      : [];
  });
}

/** Like `matchAll`, without its copy of `pattern` for each call. */
function findMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** Returns the span of the `secret` group, unless it is a placeholder. */
export function getSecretSpan({ groups, indices }: RegExpExecArray): Span[] {
  const span = indices?.groups?.secret;
  return span && !isPlaceholderValue(groups?.secret ?? '') ? [span] : [];
}
