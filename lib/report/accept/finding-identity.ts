import { getNestedField, toCanonicalJson, type Json, type JsonObject } from '#lib/json/json.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { getSideValue } from '#lib/json/resolve-field-path.ts';
import { containsMask as containsSecretMask } from '#lib/kubernetes/masking/contains-mask.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { getAppKey, type ObservedApp } from '#lib/model/application.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource, type AppObservation, type ObservedResource } from '#lib/model/observation.ts';
import { escapeControlCharacters } from '#lib/utils/escape.ts';
import type { AppReport } from '../app-report.ts';
import { createRedactor } from '../redaction/create-redactor.ts';
import { getReportMessages } from '../redaction/redact-report.ts';
import { redactResource, redactResourceRef } from '../redaction/redact-resource.ts';
import { containsRedaction } from '../redaction/redactor.ts';

/** The keys of an accept entry that select a finding. None of them is derived from a credential. */
export interface FindingIdentity {
  /** `namespace/name`. */
  app: string;
  /** `Kind/name`. Undefined for the whole app. */
  resource?: string;
  /** Undefined for a whole resource. */
  field?: string;
  cause: string;
  /** A digest of the Application's uid and of the values that the finding is about. */
  fingerprint: string;
}

/** 96 bits. */
const FINGERPRINT_BYTE_COUNT = 12;

/** Returns the identity of each finding of `report`, by finding id. `report` must not be redacted yet. */
export async function identifyFindings(
  observation: AppObservation,
  report: AppReport,
): Promise<Map<string, FindingIdentity>> {
  const identities = new Map<string, FindingIdentity>();
  if (report.findings.length === 0) return identities;
  const { app } = observation;
  const redactor = createRedactor(observation, getReportMessages(report));
  for (const [key, findings] of Map.groupBy(report.findings, ({ resource }) => resource && getResourceKey(resource))) {
    const redacted = redactResource(findObservedResource(observation, key), findings, redactor);
    for (const finding of redacted.findings) {
      const { id, cause, path, field } = finding;
      const ref = finding.resource && redactResourceRef(finding.resource, redactor);
      const values = getBoundValues(finding, redacted.resource, app);
      identities.set(id, {
        app: getAppKey(app),
        resource: ref ? formatSelector(`${ref.kind}/${ref.name}`) : undefined,
        field: path && field ? formatSelector(formatFieldPath(field)) : undefined,
        cause,
        // The uid keeps an entry from matching an app of the same name on another instance.
        fingerprint: await computeFingerprint([app.uid ?? null, ref && getResourceKey(ref), values]),
      });
    }
  }
  return identities;
}

/** Returns the values that must stay the same for an entry to keep matching. Both arguments are masked. */
function getBoundValues(finding: Finding, resource: ObservedResource | undefined, app: ObservedApp): Json {
  const { path, field, verdict, visibility, message = null } = finding;
  if (!resource) return message ?? app.revisions;
  const { live, target } = resource;
  if (!path || !field) {
    // A defect is identified by its message, so unrelated writes to the live object do not affect it.
    const liveVersion = verdict === 'defect' ? null : getLiveVersion(live, true);
    return { message, target, liveVersion };
  }
  const sides = visibility === 'diff' ? [resource.normalizedLive, resource.predictedLive] : [live, target];
  const liveValue = getSideValue('live', field, sides[0]) ?? null;
  const targetValue = getSideValue('desired', field, sides[1]) ?? null;
  // A digest of a weak password can be reversed, so the version of the side that contains it is used instead.
  const isMasked = (value: Json) => containsRedaction([value, field]) || containsSecretMask(value);
  return {
    liveValue,
    targetValue,
    liveVersion: isMasked(liveValue) ? getLiveVersion(live, field[0] === 'spec') : null,
    revisions: isMasked(targetValue) && verdict !== 'drift' ? app.revisions : null,
  };
}

/** `generation` is preferred because status updates do not change it, but it does not cover `metadata`. */
function getLiveVersion(live: JsonObject | null, allowGeneration: boolean): Json {
  const getMetadata = (key: string) => getNestedField(live, 'metadata', key) ?? null;
  return [getMetadata('uid'), (allowGeneration && getMetadata('generation')) || getMetadata('resourceVersion')];
}

const formatSelector = (text: string) => escapeControlCharacters(removeMaskNumbers(text));

/** A mask's number depends on the other credentials of the app, so it is not stable across scans. */
function removeMaskNumbers(text: string): string {
  return text.replace(/\[masked-\d+\]|<secret value \d+>/g, '[masked]');
}

async function computeFingerprint(value: Json): Promise<string> {
  const bytes = new TextEncoder().encode(removeMaskNumbers(toCanonicalJson(value)));
  const digest = await crypto.subtle.digest('SHA-256', bytes);
  return `sha256:${new Uint8Array(digest, 0, FINGERPRINT_BYTE_COUNT).toHex()}`;
}
