import type { Span } from '#lib/utils/spans.ts';
import { getSecretSpan } from './patterns.ts';
import { isUnnamedToken } from './values.ts';

const VARIABLE_NAME = /^[A-Z][A-Z\d_]*$/;
const MIN_VALUE_LENGTH = 8;
const MAX_VALUE_LENGTH = 4000;
const HEX_TOKEN_OR_UUID = /^(?:[\da-f]{32,128}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;
const DIGEST_OR_ID_NAME =
  /SHA|MD5|HASH|SUM|DIGEST|COMMIT|REV|REF|VERSION|RELEASE|BUILD|TAG|IMAGE|PRINT|TENANT|SUBSCRIPTION|IDS?$|^STAKATER_/i;
/** Kubernetes' own user names start with `system:`. */
const USER_LIST = /^(?!system:)[\w.@-]{1,100}:[^\s:/]{4}/;
/** A group, as in `www:www`, has no digit. */
const USER_AND_PASSWORD = /^(?!system:)[a-z][\w.@-]{0,100}[:;/%](?=.*\d)(?=.*[a-z])[^\s:/]{6,200}$/i;
const PASSWORD_AFTER_USER = /(?<![^\s,])[\w.@-]{1,101}[:;/%](?<secret>(?:(?!,[\w.@-]{1,100}:)[^\s:])+)/dg;
/** A whole value, or the end of an entry such as `x-team=TOKEN`. */
const LIST_ENTRY = /(?<![^,;=:])(?:(?<label>[\w.-]{1,100})[=:] ?)?(?<secret>[\w-]{20,200})(?![^,;])/dg;

/** Whether an environment variable whose `name` implies no credential has one by the shape of its `value`. */
export function isCredentialVariable(name: string, value: string): boolean {
  if (value.length < MIN_VALUE_LENGTH || value.length > MAX_VALUE_LENGTH || !VARIABLE_NAME.test(name)) return false;
  if (/(USERS|ACCOUNTS)$/.test(name) && USER_LIST.test(value)) return true;
  if (/(USER|ACCOUNT)$/.test(name) && isUserAndPassword(value)) return true;
  // Other rules find the credential in a URL or a document.
  return !DIGEST_OR_ID_NAME.test(name) && !/[\n/]/.test(value) && findTokenSpans(value).length > 0;
}

export function isUserAndPassword(value: string): boolean {
  return USER_AND_PASSWORD.test(value);
}

/** Returns the credentials in a `value` for which `isCredentialVariable` is true. */
export function findVariableSpans(value: string): Span[] {
  return [...findTokenSpans(value), ...value.matchAll(PASSWORD_AFTER_USER).flatMap(getSecretSpan)];
}

function findTokenSpans(value: string): Span[] {
  return value
    .matchAll(LIST_ENTRY)
    .filter(({ groups: { label = '', secret = '' } = {} }) => isToken(secret) && !DIGEST_OR_ID_NAME.test(label))
    .flatMap(getSecretSpan)
    .toArray();
}

function isToken(text: string): boolean {
  return HEX_TOKEN_OR_UUID.test(text) || isUnnamedToken(text);
}
