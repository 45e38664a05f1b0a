import type { Json } from '#lib/json/json.ts';
import { findCredentialSpans } from '#lib/kubernetes/credentials/find-spans.ts';
import { mapScalars, type ScalarContext } from '#lib/kubernetes/credentials/map-scalars.ts';
import { classifyName, CREDENTIAL_NAME_HINT } from '#lib/kubernetes/credentials/names.ts';
import { isRandomText } from '#lib/kubernetes/credentials/values.ts';
import { encodeBase64 } from '#lib/utils/base64.ts';
import { escapeCodeUnit } from '#lib/utils/escape.ts';
import { createSpanFinder, replaceSpans, type Span } from '#lib/utils/spans.ts';
import { findVendorCredentials } from './secretlint.ts';

const MIN_VENDOR_TOKEN_LENGTH = 16;
const COMMON_VALUE = /^(?:[A-Z]?[a-z]{1,11}|\d{1,7}|[^"'`]{4,5}|.{0,3})$/s;
const QUOTED_TEXT_OR_NUMBER = /(?<=(["'`“]))[^"'`“”\n]{1,300}(?=["'`”])|\b\d{4,7}\b/dg;
/** In jq without quotes and spaces: a field name, followed by a comparison of that field's value. */
const COMPARED_FIELD =
  /(?<![\w-])([\w-]{1,100})[\])?|]{0,4}(?:\.value\??)?\|select\(\.(?:value)?==(?!true|false|null)/g;
const COMPARED_VALUE = /\.(?:value)?==([^)|]{1,300}?)(?=\)|or\.)/g;

interface QuoteOptions {
  /** The text is about a field whose value contains a credential. */
  isAboutCredential?: boolean;
}

/**
 * Masks the credentials of one app. A mask is a serial number: equal values get equal masks, so a change is still
 * visible, and a mask reveals neither a length nor a hash.
 *
 * A distinctive value is masked everywhere. A common value, such as `postgres`, is masked only where it is used as a
 * credential, because `image: [masked-1]:16` would reveal it.
 */
export class Redactor {
  /** False if the sources contain no credential, so that masking them would change nothing. */
  readonly hasCredentials: boolean;
  private readonly masksByValue = new Map<string, string>();
  private readonly commonValues = new Set<string>();
  /** Maps each encoding of a distinctive value to the value. */
  private readonly valuesByEncoding = new Map<string, string>();
  private readonly spanCache = new Map<ScalarContext, Map<string, Span[]>>();
  /** The source strings of which only a part is a credential, such as a URL or a command line. */
  private readonly spansByEnclosingText = new Map<string, Span[]>();
  private readonly findDistinctiveSpans: (text: string) => Span[];
  private readonly findUnquotedSpans: (text: string) => Span[];
  private readonly findEnclosingSpans: (text: string) => Span[];
  private readonly publicNames: string;

  /** Collects the credentials in `sources`. `publicNames` are names that the output shows regardless. */
  constructor(sources: Json, publicNames: string[]) {
    this.publicNames = publicNames.join('\n');
    const values = new Set<string>();
    const texts: string[] = [];
    const collectValues = (spans: Span[], text: string) => {
      if (text.length >= MIN_VENDOR_TOKEN_LENGTH) texts.push(text);
      for (const span of spans) {
        const value = text.slice(...span);
        // Trailing punctuation and whitespace may or may not be part of the value.
        values.add(value).add(value.replace(/(?<=\w)[\s.,;)\]}]{1,5}$/, ''));
        if (value !== text && COMMON_VALUE.test(value)) this.spansByEnclosingText.set(text, spans);
      }
    };
    mapScalars(sources, (text, context) => {
      // A CRD has thousands of distinct descriptions, which are cheaper to search than to cache.
      if (context === 'identifier' && text.includes(' ')) collectValues(findCredentialSpans(text, context), text);
      else this.findSpans(text, context);
      return text;
    });
    for (const spansByText of this.spanCache.values()) spansByText.forEach(collectValues);
    // Shortest first, so that an encoded copy gets the mask of its original.
    const allValues = [...values, ...findVendorCredentials(texts)].sort((a, b) => a.length - b.length);
    this.hasCredentials = allValues.length > 0;
    for (const value of allValues) {
      if (this.valuesByEncoding.has(value)) continue;
      if (this.isCommonValue(value)) this.commonValues.add(value);
      else for (const encoding of getEncodings(value)) this.valuesByEncoding.set(encoding, value);
    }
    this.findDistinctiveSpans = createSpanFinder(new Set(this.valuesByEncoding.keys()));
    this.findUnquotedSpans = createSpanFinder(new Set(this.valuesByEncoding.keys().map(removeQuoting)));
    this.findEnclosingSpans = createSpanFinder(new Set(this.spansByEnclosingText.keys()));
  }

  /** Masks a manifest, using its keys as context. */
  redactDocument<Document extends Json>(document: Document): Document {
    return mapScalars(document, (text, context) => this.maskSpans(text, this.findSpans(text, context))) as Document;
  }

  /** Masks a key, a path or a resource name, in which `token: x` is not an assignment. */
  redactName(name: string): string {
    return this.maskSpans(name, this.findSpans(name, 'identifier'));
  }

  /** Masks a message that is not about a credential's field. */
  redactText(text: string): string {
    return this.maskSpans(text, this.findSpans(text, 'plain'));
  }

  /** Masks a message that can quote any field, including common values in quotes. */
  redactQuotedText(text: string, { isAboutCredential = false }: QuoteOptions = {}): string {
    if (this.commonValues.size === 0) return this.redactText(text);
    const quotedSpans = text
      .matchAll(QUOTED_TEXT_OR_NUMBER)
      .filter(([value]) => this.commonValues.has(value) && (isAboutCredential || !this.publicNames.includes(value)))
      .map(({ index, 0: value }): Span => [index, index + value.length]);
    const enclosedSpans = this.findEnclosingSpans(text).flatMap(([offset, end]) =>
      (this.spansByEnclosingText.get(text.slice(offset, end)) ?? []).map(([from, to]): Span => [
        offset + from,
        offset + to,
      ]),
    );
    return this.maskSpans(text, [...this.findSpans(text, 'plain'), ...quotedSpans, ...enclosedSpans]);
  }

  /** Applies `redactQuotedText` to every string in `result`, a plain object of messages, paths and names. */
  redactMessages<Result>(result: Result): Result {
    if (typeof result === 'string') {
      return this.redactQuotedText(result, { isAboutCredential: CREDENTIAL_NAME_HINT.test(result) }) as Result;
    }
    if (Array.isArray(result)) return result.map((item: unknown) => this.redactMessages(item)) as Result;
    if (typeof result !== 'object' || result === null) return result;
    const redacted = { ...result };
    for (const key in redacted) redacted[key] = this.redactMessages(redacted[key]);
    return redacted;
  }

  /** Whether `code`, a rule or a patch, contains a credential under any number of quoting layers. */
  containsCredential(code: string, { isAboutCredential = false }: QuoteOptions = {}): boolean {
    const unquoted = removeQuoting(code);
    return (
      this.findUnquotedSpans(unquoted).length > 0 ||
      this.findEnclosingSpans(code).length > 0 ||
      (this.commonValues.size > 0 &&
        this.findSpans(code, 'plain').some((span) => this.commonValues.has(code.slice(...span)))) ||
      unquoted.matchAll(COMPARED_FIELD).some(([, name = '']) => classifyName(name) === 'credential') ||
      (isAboutCredential
        ? this.commonValues.values().some((value) => unquoted.includes(removeQuoting(value)))
        : unquoted.matchAll(COMPARED_VALUE).some(([, value = '']) => this.commonValues.has(value))) ||
      findVendorCredentials([code]).length > 0
    );
  }

  /** A value that is also a map key, such as `admin-password`, appears in field paths. */
  private isCommonValue(value: string): boolean {
    const isMapKey = this.spanCache.get('identifier')?.get(value)?.length === 0 && !isRandomText(value);
    return isMapKey || COMMON_VALUE.test(value) || this.publicNames.includes(value);
  }

  private findSpans(text: string, context: ScalarContext): Span[] {
    // Called for every key and value, so a hit allocates no closure.
    const cache = this.spanCache.get(context) ?? this.spanCache.getOrInsert(context, new Map());
    return cache.get(text) ?? cache.getOrInsert(text, findCredentialSpans(text, context));
  }

  private maskSpans(text: string, spans: Span[]): string {
    if (spans.length === 0 && !this.hasCredentials) return text;
    const allSpans = spans.concat(this.findDistinctiveSpans(text));
    if (allSpans.length === 0) return text;
    return replaceSpans(text, allSpans, (match) => {
      const value = this.valuesByEncoding.get(match) ?? match;
      return this.masksByValue.getOrInsert(value, `[masked-${this.masksByValue.size + 1}]`);
    });
  }
}

export function containsRedaction(value: unknown): boolean {
  return /\[masked-\d+\]/.test(JSON.stringify(value ?? null));
}

/** Returns `value` as is, escaped for JSON (once, twice, and as Go does), percent-encoded, and in base64. */
function getEncodings(value: string): string[] {
  const escapeJson = (text: string) => JSON.stringify(text).slice(1, -1);
  return [
    value,
    escapeJson(value),
    escapeJson(escapeJson(value)),
    escapeJson(value).replace(/[<>&]/g, escapeCodeUnit),
    encodeURIComponent(value.toWellFormed()),
    encodeBase64(value),
  ];
}

function removeQuoting(text: string): string {
  return text.replace(/\\+[nrt]?|["'\s]/g, '');
}
