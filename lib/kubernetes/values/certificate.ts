import { BaseStringBlock, Constructed, fromBER, ObjectIdentifier, UTCTime, type AsnType } from 'asn1js';
import { LRUCache } from 'lru-cache';
import type { Json } from '#lib/json/json.ts';
import { decodeBase64 } from '#lib/utils/base64.ts';

export interface Certificate {
  commonName: string | undefined;
  /** The start of the validity period, in milliseconds since the Unix epoch. */
  notBeforeMs: number;
  /** An ISO 8601 date, such as `2027-01-31`. */
  expirationDate: string;
}

const PEM_PATTERN = /-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\s]+)-----END/;
const BASE64_PEM_PREFIX = 'LS0tLS1';
const COMMON_NAME_OID = '2.5.4.3';
const UNIVERSAL_TAG_CLASS = 1;
const MAX_CACHED_CHARACTERS = 200_000;

/** Several causes and messages read the same certificate, and a fleet shares a few CAs. */
const certificatesByBody = new LRUCache<string, Certificate>({
  maxSize: MAX_CACHED_CHARACTERS,
  sizeCalculation: (_, body) => body.length,
});

const getChildBlocks = (block: AsnType | undefined) => (block instanceof Constructed ? block.valueBlock.value : []);

/** Parses the first certificate in PEM text or base64-encoded PEM, such as a `caBundle`. Does not verify it. */
export function parseCertificate(value: Json | undefined): Certificate | undefined {
  if (typeof value !== 'string') return undefined;
  try {
    const body = PEM_PATTERN.exec(value.startsWith(BASE64_PEM_PREFIX) ? decodeBase64(value) : value)?.[1];
    if (!body) return undefined;
    const certificate = certificatesByBody.get(body) ?? parseCertificateBody(body);
    certificatesByBody.set(body, certificate);
    return certificate;
  } catch {
    return undefined;
  }
}

function parseCertificateBody(body: string): Certificate | undefined {
  const [tbsCertificate] = getChildBlocks(fromBER(Uint8Array.fromBase64(body)).result);
  // The filter skips the optional version field, which has a context-specific tag.
  const [, , , validity, subject] = getChildBlocks(tbsCertificate).filter(
    ({ idBlock }) => idBlock.tagClass === UNIVERSAL_TAG_CLASS,
  );
  const [notBefore, notAfter] = getChildBlocks(validity);
  if (!(notBefore instanceof UTCTime && notAfter instanceof UTCTime)) return undefined;
  const attributes = getChildBlocks(subject).flatMap(getChildBlocks).map(getChildBlocks);
  const [, name] = attributes.find(([id]) => id instanceof ObjectIdentifier && id.getValue() === COMMON_NAME_OID) ?? [];
  return {
    commonName: name instanceof BaseStringBlock ? name.getValue() : undefined,
    notBeforeMs: notBefore.toDate().getTime(),
    expirationDate: notAfter.toDate().toISOString().slice(0, 10),
  };
}
