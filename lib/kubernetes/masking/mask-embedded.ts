import { LAST_APPLIED_ANNOTATION, getLastApplied } from '../last-applied.ts';
import { mapItems, mapProperties } from '#lib/json/edit.ts';
import { toCanonicalJson, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import { stringifyExactJson } from '#lib/json/large-integer.ts';
import { maskSecretsInText, SECRET_KIND_PATTERN } from './mask-embedded-text.ts';

export type EmbeddedMasker = (value: Json) => string;

/** Returns a masker that assigns each distinct value a sequential id, so that its masks remain comparable. */
export function createEmbeddedMasker(): EmbeddedMasker {
  const idsByValue = new Map<string, number>();
  return (value) => {
    const text = toCanonicalJson(value);
    return `<secret value ${idsByValue.getOrInsert(text, idsByValue.size + 1)}>`;
  };
}

/** A value that contains a mask must not be copied into a manifest or a rule. */
export const containsEmbeddedMask = (value: Json | undefined) =>
  /<secret value \d+>/.test(JSON.stringify(value ?? null));

/** Masks Secrets that are embedded in `resource`, such as in an Application's Helm values. Argo CD does not mask them. */
export function maskEmbeddedSecrets(resource: JsonObject, mask: EmbeddedMasker): JsonObject {
  return mapProperties(resource, maskNode);

  function maskNode(value: Json, key = ''): Json {
    if (typeof value === 'string')
      return key === LAST_APPLIED_ANNOTATION ? maskLastApplied(value) : maskSecretsInText(value, mask);
    if (Array.isArray(value)) return mapItems(value, (item) => maskNode(item));
    if (!isObject(value)) return value;
    return mapProperties(value, value.kind === 'Secret' ? maskSecretField : maskNode);
  }

  function maskSecretField(value: Json, key: string): Json {
    return key === 'data' || key === 'stringData' ? maskData(value) : maskNode(value, key);
  }

  function maskLastApplied(text: string): string {
    if (!SECRET_KIND_PATTERN.test(text)) return text;
    const lastApplied = getLastApplied({ metadata: { annotations: { [LAST_APPLIED_ANNOTATION]: text } } });
    if (!lastApplied) return maskSecretsInText(text, mask);
    const masked = maskEmbeddedSecrets(lastApplied, mask);
    return masked === lastApplied ? text : stringifyExactJson(masked);
  }

  // An empty value is not masked: it is not sensitive, and the diagnosis needs to detect it.
  function maskData(data: Json): Json {
    const maskValue = (value: Json) => (value === '' || value === null ? value : mask(value));
    return isObject(data) ? mapProperties(data, maskValue) : maskValue(data);
  }
}
