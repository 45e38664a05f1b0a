import type { Cause } from '#lib/diagnosis/cause.ts';
import { admissionMutation } from '#lib/diagnosis/causes/admission-mutation.ts';
import { emptyValue } from '#lib/diagnosis/causes/empty-value.ts';
import { equivalentValue } from '#lib/diagnosis/causes/equivalent-value.ts';
import { serverDefault } from '#lib/diagnosis/causes/server-default.ts';
import { unexplained } from '#lib/diagnosis/causes/unexplained.ts';
import { describeValue } from '#lib/diagnosis/messages/describe-value.ts';
import { getNestedObject, type Json, type JsonObject } from '#lib/json/json.ts';
import type { FieldPath, PathSegments } from '#lib/json/path.ts';
import { getMaskByIndex } from '#lib/kubernetes/masking/mask-secrets.ts';
import { detectEquivalence, isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import type { Finding, Fix } from '#lib/model/finding.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { formatCount, formatTruncatedList } from '#lib/utils/format.ts';
import { InputError } from '#lib/yaml/input-error.ts';
import { createFinding, sortBySeverity } from '../../create-finding.ts';
import { createFileObservation, type ImportResult } from '../../import-result.ts';
import { DEFAULT_COMPUTED_FIELDS } from '../config-locations.ts';
import { createComputedFieldsFix, createFix, DECLARE_LIVE_VALUE_FIX } from '../fixes.ts';
import { parseResourceAddress } from '../hcl.ts';
import { getResourceFormat, UNCHANGED_VALUE } from '../plan.ts';
import { isSameChartVersion } from '../resources/helm-release.ts';
import { parseApplyErrors, type InconsistentResult } from './parse-apply-error.ts';

const UNTAINT_STEP =
  'If the failed apply created the resource, run `terraform untaint` on it. Otherwise the next apply destroys and recreates it.';
/** The error does not show the kind, so any data can be a Secret's. A release's `metadata` repeats its values. */
const SENSITIVE_PATH = /^(data|stringData|binaryData|metadata\.(\d+\.)?(values|notes)|values|set\w*)(\.|$)/;

const REMOVE_EMPTY_VALUE_FIX = createFix(
  'Remove the field from the manifest',
  ['The API server does not store this empty value, so omitting the field has the same meaning.'],
  'The apply no longer fails on this field.',
);
const INSPECT_FIX = createFix(
  'Compare the live object with the manifest',
  [
    'Save the output of `kubectl get KIND NAME -o yaml --show-managed-fields`, and compare it with the manifest using `syncsift diff`.',
  ],
  'The apply fails in the same way until the manifest matches what the API server stores.',
);

/** Diagnoses "Provider produced inconsistent result after apply". Returns undefined if `text` has no such error. */
export function importApplyError(text: string): ImportResult | undefined {
  const { results, otherErrorCount } = parseApplyErrors(text);
  if (results.length === 0) return undefined;
  const supportedResults = results.filter(({ address }) => getResourceFormat(parseResourceAddress(address).type));
  if (supportedResults.length === 0) {
    throw new InputError('The apply error is about a resource that is not a Kubernetes resource or a Helm release.');
  }

  const resources: ObservedResource[] = [];
  const findings: Finding[] = [];
  for (const [address, addressResults] of Map.groupBy(supportedResults, (result) => result.address)) {
    const { type } = parseResourceAddress(address);
    const fieldResults = addressResults.map(toFieldResult);
    const resource = toObservedResource(address, type, fieldResults);
    resources.push(resource);
    const blockPaths = fieldResults.filter(isMutation).map(({ segments }) => ({ segments, findingKey: address }));
    const mutationFix =
      getResourceFormat(type) === 'manifest'
        ? createComputedFieldsFix({ address, blockPaths, computedFields: DEFAULT_COMPUTED_FIELDS })
        : undefined;
    for (const result of fieldResults) {
      const { cause, fix, ...explanation } = explainResult(result, mutationFix);
      const fixes = [{ ...fix, steps: [...fix.steps, UNTAINT_STEP] }];
      const fields = { ...explanation, resource: resource.ref, field: toManifestFieldPath(result.segments), fixes };
      findings.push(createFinding(cause, fields, findings.length));
    }
  }

  const skippedCount = otherErrorCount + results.length - supportedResults.length;
  const addresses = formatTruncatedList(resources.map(({ address = '' }) => address));
  return {
    observation: createFileObservation('terraform', resources),
    findings: sortBySeverity(findings),
    headline: `The apply failed because the stored object differs from the plan (${addresses}).`,
    notes: [],
    incompleteReason:
      skippedCount > 0 ? `The output has ${formatCount(skippedCount, 'other error')}, not analyzed here.` : undefined,
  };
}

/** Makes the path relative to the Kubernetes object, and masks values that can be sensitive. */
function toFieldResult(result: InconsistentResult): InconsistentResult {
  const segments = result.segments[0] === 'object' ? result.segments.slice(1) : result.segments;
  if (!result.values || !SENSITIVE_PATH.test(segments.join('.'))) return { ...result, segments };
  const [planned = null, applied = null] = [result.values.planned, result.values.applied].map((value, index) =>
    isEmptyValue(value) ? value : getMaskByIndex(index),
  );
  return { ...result, segments, values: { planned, applied } };
}

function isEquivalent({ segments, values }: InconsistentResult): boolean {
  if (!values) return false;
  const { planned, applied } = values;
  return segments.join() === 'version' ? isSameChartVersion(planned, applied) : !!detectEquivalence(planned, applied);
}

/** Whether the API server added the value, or replaced it with a different one. */
function isMutation(result: InconsistentResult): boolean {
  return result.itemChange === 'added' || ((result.values?.applied ?? null) !== null && !isEquivalent(result));
}

function explainResult(result: InconsistentResult, mutationFix: Fix | undefined) {
  const { values, itemChange } = result;
  const change = values
    ? `The plan has ${describeValue(values.planned)} and the stored object has ${describeValue(values.applied)}.`
    : `The stored object ${itemChange ? `has ${itemChange === 'added' ? 'an additional' : 'no such'} item` : 'does not match the plan'}.`;
  const explain = (cause: Cause, label: string, reason: string, fix: Fix) => ({
    cause,
    label,
    evidence: `${change} ${reason}`,
    fix,
  });
  if (isEquivalent(result)) {
    return explain(equivalentValue, 'same value', 'The value was normalized.', DECLARE_LIVE_VALUE_FIX);
  }
  if (values?.applied === null && isEmptyValue(values.planned)) {
    return explain(emptyValue, 'empty value', 'The API server omits empty values.', REMOVE_EMPTY_VALUE_FIX);
  }
  if (mutationFix && isMutation(result)) {
    const reason = 'An API server default or a mutating admission webhook set it during the apply.';
    return explain(values?.planned === null ? serverDefault : admissionMutation, 'set on apply', reason, mutationFix);
  }
  return explain(unexplained, 'inconsistent result', 'The error does not show the cause.', INSPECT_FIX);
}

function toManifestFieldPath(segments: PathSegments): FieldPath | null {
  if (segments.length === 0) return null;
  return segments.map((segment) => (typeof segment === 'string' ? segment : { live: segment, desired: segment }));
}

/** The states contain only the fields that the errors name. */
function toObservedResource(address: string, type: string, results: InconsistentResult[]): ObservedResource {
  const buildState = (side: 'planned' | 'applied') => {
    let state: Json = {};
    for (const { segments, values } of results) if (values) state = setValue(state, segments, values[side]);
    return getNestedObject(state);
  };
  const [live, target] = [buildState('applied'), buildState('planned')];
  const ref = { group: '', kind: type, namespace: '', name: address };
  return { ref, address, sync: 'OutOfSync', live, target, normalizedLive: live, predictedLive: target };
}

function setValue(parent: Json | undefined, [segment, ...rest]: PathSegments, value: Json): Json {
  if (segment === undefined) return value;
  if (typeof segment === 'string') {
    const object: JsonObject = getNestedObject(parent);
    return {
      ...object,
      [segment]: setValue(Object.hasOwn(object, segment) ? object[segment] : undefined, rest, value),
    };
  }
  const items = Array.isArray(parent) ? parent : [];
  return Array.from({ length: Math.max(items.length, segment + 1) }, (_, index) =>
    index === segment ? setValue(items[index], rest, value) : (items[index] ?? UNCHANGED_VALUE),
  );
}
