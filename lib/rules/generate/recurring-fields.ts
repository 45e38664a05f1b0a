import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import { findAutoscaler } from '#lib/diagnosis/evidence/autoscalers.ts';
import { isChecksum } from '#lib/diagnosis/evidence/source/value-patterns.ts';
import type { DiagnosisContext } from '#lib/diagnosis/diagnosis-context.ts';
import { findVaryingFields } from '#lib/diagnosis/evidence/source/renders.ts';
import { getBaseline } from '#lib/diff/baseline.ts';
import { isPaired, type PairedResource } from '#lib/diff/inputs.ts';
import { toDiffSides, toFieldPath } from '#lib/diff/path-mapping.ts';
import type { Jq } from '#lib/jq/types.ts';
import { getNestedArray, getNestedField, getNestedObject, isJsonEqual } from '#lib/json/json.ts';
import { toPathSegments, type PathSegments } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { formatResourceName, getResourceKey, isSecret } from '#lib/kubernetes/resource.ts';
import type { Observation, ObservedResource } from '#lib/model/observation.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';
import type { SelectedField } from '../types.ts';

export interface RecurringField extends SelectedField {
  isGenerated: boolean;
}

const CA_INJECTION_KEY = /^(cert-manager\.io\/inject-|service\.beta\.openshift\.io\/inject-cabundle)/;

/**
 * Returns the fields that are equal at the moment, that no rule ignores, and that are known to differ again: replicas
 * under an autoscaler, a CA bundle that an injector writes, and a value that each render generates.
 */
export async function findRecurringFields(observation: Observation, jq: Jq): Promise<RecurringField[]> {
  const fields: RecurringField[] = [];
  const { context } = getDiagnosis(observation);
  for (const resource of observation.resources.filter(isPaired)) {
    const generatedPaths = findGeneratedPaths(context, resource);
    for (const path of [...findControllerPaths(context, resource), ...generatedPaths]) {
      const { inputs, stripped } = await getBaseline(observation, resource, jq);
      const targetValue = getNestedField(stripped.target, ...path);
      if (targetValue === undefined || !isJsonEqual(getNestedField(inputs.live, ...path), targetValue)) continue;
      const field = toFieldPath(path, 'desired', toDiffSides(resource));
      fields.push({ resource: resource.ref, field, isGenerated: generatedPaths.includes(path) });
    }
  }
  return fields;
}

/** Whether two renders of the app's commit differ. */
export function hasGeneratedValues(observation: Observation): boolean {
  return Boolean(getDiagnosis(observation).context.memoize(findVaryingFields)?.length);
}

/** Requests the second render for an app whose rules can cover recurring fields, even if no field differs now. */
export function requestRecurrenceEvidence(observation: Observation): void {
  const { automated, owner } = observation.app ?? {};
  if (automated?.selfHeal || owner?.kind === 'ApplicationSet') hasGeneratedValues(observation);
}

/** Names the resources that self-heal last reverted for a reason that neither the diff nor `coveredFields` shows. */
export function getSelfHealWarning(
  { app, resources }: Observation,
  coveredFields: SelectedField[],
): string | undefined {
  const operation = app?.operation;
  if (!operation?.automated || !operation.isPartial || operation.selfHealAttempts < 2) return undefined;
  const explainedKeys = new Set([
    ...coveredFields.flatMap(({ resource }) => (resource ? getResourceKey(resource) : [])),
    ...resources.filter(({ sync }) => sync !== 'Synced').map(({ ref }) => getResourceKey(ref)),
  ]);
  const names = operation.results
    .filter(({ ref }) => !explainedKeys.has(getResourceKey(ref)))
    .map(({ ref }) => formatResourceName(ref));
  if (names.length === 0) return undefined;
  return `Self-heal has repeatedly reverted ${formatTruncatedList(names)}, and the field is equal at the moment. If it differs again, generate the rule while the app is OutOfSync.`;
}

function findControllerPaths(context: DiagnosisContext, resource: PairedResource): PathSegments[] {
  const { target } = resource;
  const paths: PathSegments[] = findAutoscaler({ context, resource }) ? [['spec', 'replicas']] : [];
  if (Object.keys(getNestedObject(target, 'metadata', 'annotations')).some((key) => CA_INJECTION_KEY.test(key))) {
    paths.push(
      ...getNestedArray(target, 'webhooks').map((_, index) => ['webhooks', index, 'clientConfig', 'caBundle']),
      ['spec', 'conversion', 'webhook', 'clientConfig', 'caBundle'],
      ['spec', 'caBundle'],
    );
  }
  return paths;
}

function findGeneratedPaths(context: DiagnosisContext, resource: PairedResource): PathSegments[] {
  const { ref, target } = resource;
  const secondRender = context.memoize(canIdentifyGeneratedFields) && context.findRenderedManifest('rerendered', ref);
  if (!secondRender) return [];
  if (isSecret(ref)) return context.memoize(hasOnlyVaryingChecksums) ? getSecretPaths(resource) : [];
  return findDifferences(target, secondRender)
    .filter(({ type, path }) => type === 'changed' && path.at(-1) !== 'image')
    .map(({ path }) => toPathSegments('live', path));
}

/**
 * Secret data is masked, so a generated key can be identified only if it is the app's single key and the only possible
 * input of a varying checksum. Ignoring a checksum or a CA bundle without its Secret key would be harmful.
 */
function canIdentifyGeneratedFields(context: DiagnosisContext): boolean {
  if (!context.memoize(findVaryingFields)?.length) return false;
  const keyCount = context.observation.resources.flatMap(getSecretPaths).length;
  return keyCount === 0 || (keyCount === 1 && context.memoize(hasOnlyVaryingChecksums));
}

function hasOnlyVaryingChecksums(context: DiagnosisContext): boolean {
  return (context.memoize(findVaryingFields) ?? []).every(({ key, value }) => isChecksum(key, value));
}

function getSecretPaths({ ref, target }: ObservedResource): PathSegments[] {
  return isSecret(ref) ? Object.keys(getNestedObject(target, 'data')).map((key) => ['data', key]) : [];
}
