import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

// The preset's filter rule obeys `secretlint-disable` comments, which would let a manifest turn masking off.
// Its URL rules report the whole URL, while lib/kubernetes/credentials masks only the password.
const URL_RULE_ID = /(basicauth|database-connection-string)$/;
const SCANNERS = rules.filter(({ meta }) => meta.type === 'scanner' && !URL_RULE_ID.test(meta.id));
/** A run of letters and digits that is neither a hexadecimal digest nor a camelCase name. */
const TOKEN_RUN = /(?<![A-Za-z\d])(?=[A-Za-z\d]{16})(?!(?:[\da-f]+|[a-z]+(?:[A-Z][a-z]{2,})+)(?![A-Za-z\d]))/;
const TOKEN_PREFIX = /_[\w-]{20}|xox[a-z]-|hooks\.slack/;

/** A cheap precondition for a vendor token. Most apps have no string that meets it. */
const mayContainToken = (text: string) => TOKEN_RUN.test(text) || TOKEN_PREFIX.test(text);

/**
 * Returns the vendor tokens and keys that secretlint finds in `texts`. The rules are called directly, because
 * secretlint's engine is asynchronous and retains a profile of every run.
 */
export function findVendorCredentials(texts: string[]): string[] {
  const content = texts.filter(mayContainToken).join('\n');
  if (!content) return [];
  const credentials: string[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId, data) => ({ message: '', messageId: String(messageId), data }),
    // A report's range can be inaccurate. Its data has the credential and at most a short type name.
    report: ({ message }) => {
      const values = Object.values<unknown>(message.data ?? {}).map(String);
      credentials.push(...values.sort((a, b) => b.length - a.length).slice(0, 1));
    },
    ignore: () => {},
  };
  const source = { content, contentType: 'text', ext: '' } as SecretLintSourceCode;
  for (const scanner of SCANNERS) scanner.create(context, {}).file?.(source);
  return credentials;
}
