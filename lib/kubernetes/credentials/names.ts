import { memoizeByText } from '#lib/utils/memoize.ts';
import { parseStringSet } from '#lib/utils/string-set.ts';

/**
 * What the name of a key, an environment variable or a flag implies about its value.
 * `ambiguous`: the value is a credential only if it looks like one, as for `TOKEN_ID` or `CACHE_KEY`.
 */
export type NameClass = 'credential' | 'ambiguous' | 'plain';

/** Matches every name that is not `plain`. Text without a match is skipped, which is most text. */
export const CREDENTIAL_NAME_HINT =
  /pass|pasw|wachtw|clave|fernet|gossip|aes|pw|psw|tkn|senha|contrasena|kennwort|mdp|secure|secret|tok|cred|key|auth|pin|psk|pat\b|pat_|salt|pepper|bearer|cookie|hmac|sas|sig|seed|netrc|dockerc|mnemonic|licen|jwt|otp|dsn|hook|session|private|nonce|code|login|conn|encrypt|community|phrase|(?<![a-z])sk(?![a-z])/i;

const PASSWORD_WORD =
  /(pass?wor[dt]|passw(r?d)?|wachtwoord|passphrase|passcode|pwd?|pswd?|senha|contrasena|kennwort)s?$|(?<!by|com|over|sur|under)pass$|^(mdp|passe|clave)$/;
const CREDENTIAL_WORD =
  /(secret|token|credential|authorization)s?$|^(pin|psk|pat|tkn|r[ow]community|(master|basic)auth|tok|fernet|creds?|salt|pepper|auth|bearer|cookie|hmac|sas|sig|signature|seed|mnemonic|netrc|dockercfg|dockerconfigjson)$/;
/** A compound such as `authkey`, but not an English word, a product or an identifier. */
const KEY_COMPOUND = /^(?!(mon|tur|hoc|hot|don|joc|whis|turn|val|pub|public|host|sort|topology)keys?$)\w{2,}keys?$/;
/** A credential word with a suffix and no separator, such as `passwordprod`. */
const CREDENTIAL_PREFIX =
  /(passw(or)?d(?!less)|secret(?!ar|s?manager|s?store)|token(?!iz|is)|(api|auth|access|private|master)key)./;
/** The same, if the prefix has no other meaning. The suffix decides: `passwordprod`, but not `passwordfile`. */
const UNAMBIGUOUS_PREFIX =
  /^(?:passw(?:or)?d(?!less)|(?:secret|api|auth|access|private|master)key|(?:api|auth|access)token)(?<suffix>.+)/;
/** Matched against a name's words, joined by spaces. No single word in these names implies a credential. */
const CREDENTIAL_PHRASE =
  /\b(snmp\b.* community( string)?|community string|(recovery|backup|wallet|login) (phrase|codes?)|(access|activation|invit(e|ation)|registration|unlock) codes?|basic auth users|(token|secret|key) for \w+)$/;
const AMBIGUOUS_WORD =
  /^(licen[cs]e|jwt|t?otp|dsn|(web)?hook|session|private|nonce|code|login|signing|conn|connection|sk|encrypt(ion)?|community|gossip|aes|phrase|auth\w*|oauth)$/;

/** Last words of a name that refers to another object. */
const REFERENCE_WORDS = parseStringSet('name names namespace ref refs kind selector');

/** Last words of a name that describes a credential, as in `passwordFile` and `tokenTTL`. */
const ATTRIBUTE_WORDS =
  parseStringSet(`algorithm annotations arn audience audiences class command count days description dir directory disabled
  driver duration effect enable enabled endpoint engine expiration expiry field file filename format id image interval
  issuer label labels length lifetime limit location method minutes mode mount optional path period policy port prefix
  property protocol provider required scheme scope scopes seconds size strategy suffix tag timeout ttl type uri url
  version`);

/** Last words that name either a setting next to a credential (`AUTH_TOKEN_HOST`) or its owner (`PASSWORD_USER`). */
const QUALIFIER_WORDS = parseStringSet(
  'domain email env group groups host hostname manager nodes operator project realm region repository role server source store user username',
);

/** Words after which `key` usually means an identifier. */
const IDENTIFIER_KEY_WORDS = parseStringSet(
  'annotation cache config field foreign hash host label map partition remote sort tag time topology',
);

/** An error message can parse as YAML, with part of a sentence as the key. */
const MAX_NAME_WORD_COUNT = 3;

/** Splits camelCase, snake_case and kebab-case into lowercase words, without the prefix of an annotation key. */
export function splitName(name: string): string[] {
  const unprefixed = name.slice(name.lastIndexOf('/') + 1);
  return unprefixed.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g)?.map((word) => word.toLowerCase()) ?? [];
}

/** Prefers a false positive: a leaked credential has to be rotated, while a masked value costs only a lookup. */
export const classifyName = memoizeByText(computeNameClass);

function computeNameClass(name: string): NameClass {
  if (!CREDENTIAL_NAME_HINT.test(name) || name.split(' ').length > MAX_NAME_WORD_COUNT) return 'plain';
  // Charts store a digest of a Secret in an annotation such as `checksum/secret`.
  if (name.startsWith('checksum/')) return 'plain';
  const words = splitName(name);
  const [previousWord, lastWord = ''] = [words.at(-2), words.at(-1)];
  if (words[0] === 'existing' || words.join(' ').includes('public key')) return 'plain';
  // `secretName` is a Kubernetes field, while a variable such as API_KEY_NAME can have any meaning.
  if (REFERENCE_WORDS.has(lastWord)) return /[a-z]/.test(name) ? 'plain' : 'ambiguous';
  if (/^(pull secrets?|proxy pass)$/.test(`${previousWord} ${lastWord}`)) return 'plain';

  // In Helm values, `adminPasswordKey` is the name of a key in a Secret.
  if (/[a-z](Password|Token)Key$|^(password|token)Key$/.test(name)) return 'ambiguous';
  if (CREDENTIAL_PHRASE.test(words.join(' '))) return 'credential';
  const wordClasses = words.map((_, index) => classifyWord(words, index));
  if (!wordClasses.includes('credential')) return wordClasses.includes('ambiguous') ? 'ambiguous' : 'plain';
  // Vault's AppRole `secret_id` is a credential.
  if (ATTRIBUTE_WORDS.has(lastWord)) return previousWord === 'secret' && lastWord === 'id' ? 'credential' : 'ambiguous';
  const isPassword = words.some((word) => PASSWORD_WORD.test(word));
  return QUALIFIER_WORDS.has(lastWord) && !isPassword ? 'ambiguous' : 'credential';
}

function classifyWord(words: string[], index: number): NameClass {
  const word = words[index] ?? '';
  if (/^keys?$/.test(word)) {
    // `key` alone is also Kubernetes' name for a label key, so callers decide from the context.
    return words.length === 1 || IDENTIFIER_KEY_WORDS.has(words[index - 1] ?? '') ? 'ambiguous' : 'credential';
  }
  // `auth` starts many ordinary names, such as AUTH_SERVICE.
  if (/^auth(orization)?$/.test(word) && !/^(string|value|header)?$/.test(words[index + 1] ?? '')) return 'ambiguous';
  if ([PASSWORD_WORD, CREDENTIAL_WORD, KEY_COMPOUND].some((pattern) => pattern.test(word))) return 'credential';
  const suffix = UNAMBIGUOUS_PREFIX.exec(word)?.groups?.suffix;
  if (suffix && !isCredentialMetadataName(suffix) && !suffix.startsWith('auth')) return 'credential';
  return CREDENTIAL_PREFIX.test(word) || AMBIGUOUS_WORD.test(word) ? 'ambiguous' : 'plain';
}

/** Whether a key nested in a credential's map only describes it, as `ttl` does in `token: { ttl }`. */
export function isCredentialMetadataName(name: string): boolean {
  const words = splitName(name);
  const lastWord = words.at(-1) ?? '';
  return (
    words[0] === 'existing' || [REFERENCE_WORDS, ATTRIBUTE_WORDS, QUALIFIER_WORDS].some((set) => set.has(lastWord))
  );
}
