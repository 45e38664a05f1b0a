import { formatTruncatedList } from '#lib/utils/format.ts';
import { diagnoseWithFixes } from '#lib/fixes/root-fixes.ts';
import { compareWithoutRules } from '#lib/diff/compare-without-rules.ts';
import { LAST_APPLIED_ANNOTATION, SERVER_METADATA_KEYS, removeServerMetadata } from '#lib/kubernetes/last-applied.ts';
import { replaceNestedField } from '#lib/json/edit.ts';
import { getNestedField, getNestedArray, getNestedObject, isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import { maskSecretStates } from '#lib/kubernetes/masking/mask-secrets.ts';
import { createEmbeddedMasker, type EmbeddedMasker } from '#lib/kubernetes/masking/mask-embedded.ts';
import { findObservedResource, type ObservedResource } from '#lib/model/observation.ts';
import { InputError } from '#lib/yaml/input-error.ts';
import { getAnnotation, getResourceRef, TRACKING_ID_ANNOTATION } from '#lib/kubernetes/resource.ts';
import { pairManifestsByIdentity, type ManifestPair } from './pair-manifests.ts';
import { hasServerFields, isFromCluster } from './detect-live-object.ts';
import { findLiveOnlyFindings } from './live-only-findings.ts';
import {
  assertUniqueLiveObjects,
  findRepeatedResourceFindings,
  removeRepeatedManifests,
} from './repeated-manifests.ts';
import { sortBySeverity } from '../create-finding.ts';
import { createFileObservation, type ImportResult } from '../import-result.ts';

const NO_MANAGED_FIELDS_WARNING =
  'The live side has no managedFields, which record the manager of each field. Add `--show-managed-fields` to `kubectl get`.';

/** Compares `live` with `desired` as Argo CD would. */
export function importManifests(live: JsonObject[], desired: JsonObject[]): ImportResult {
  assertUniqueLiveObjects(live);
  const nonHookManifests = desired.filter((manifest) => !isHook(manifest));
  const pairs = pairManifestsByIdentity(live, removeRepeatedManifests(nonHookManifests, live));
  const completePairs = pairs.filter(({ left, right }) => left && right);
  if (completePairs.length === 0 && live.length > 0) {
    throw new InputError(
      `No resource is on both sides. The live side has ${formatResourceList(live)}, and the desired side has ${formatResourceList(desired)}. They are paired by kind, namespace and name.`,
    );
  }

  const isCompared = createComparisonFilter(live, completePairs);
  const getSkippedManifests = (side: keyof ManifestPair) =>
    pairs
      .filter((pair) => !isCompared(pair))
      .map((pair) => getNestedObject(pair[side]))
      .filter(({ kind }) => kind);
  const [skippedDesired, skippedLive] = [getSkippedManifests('right'), getSkippedManifests('left')];
  const masker = createEmbeddedMasker();
  const resources = pairs.map((pair) => toObservedResource(pair, isCompared(pair), masker));
  // An autoscaler that is only on the desired side is still evidence for its workload's replicas.
  const namespace = getResourceRef(
    completePairs.find(({ left, right }) => getResourceRef(left).namespace && !getResourceRef(right).namespace)?.left ??
      null,
  ).namespace;
  for (const { ref, live, target } of resources)
    if (!live && getNestedField(target, 'spec', 'scaleTargetRef')) ref.namespace ||= namespace;
  const rendered = desired.map((manifest) => maskSecretStates([manifest], masker)[0]);
  const observation = createFileObservation('manifests', resources, { fetchedEvidence: { rendered } });
  const diagnosed = diagnoseWithFixes(observation);
  const findings = sortBySeverity([
    ...findRepeatedResourceFindings(nonHookManifests, live),
    ...diagnosed,
    ...findLiveOnlyFindings(observation, diagnosed),
  ]);
  const lacksManagedFields = findings.some(({ resource }) => {
    const liveObject = findObservedResource(observation, resource)?.live;
    return liveObject && getNestedArray(liveObject, 'metadata', 'managedFields').length === 0;
  });
  const skippedCount = skippedDesired.length + skippedLive.length;
  const evidenceWarnings = [
    lacksManagedFields && NO_MANAGED_FIELDS_WARNING,
    skippedDesired.length > 0 &&
      `The live side lacks ${formatResourceList(skippedDesired)}, which was not compared. It may not have been fetched, or may be missing from the cluster.`,
  ].filter((warning) => warning !== false);
  // A copy of the Observation would be diagnosed again for its sync plan.
  observation.evidenceWarnings.push(...evidenceWarnings);
  return {
    observation,
    findings,
    headline:
      findings.length === 0 && skippedCount > 0
        ? `The resources on both sides do not differ. Not compared: ${formatResourceList([...skippedDesired, ...skippedLive])}.`
        : undefined,
    notes:
      skippedLive.length > 0 ? [`Only on the live side, and not compared: ${formatResourceList(skippedLive)}.`] : [],
  };
}

/** Users fetch part of an app or a whole namespace, so a resource on only one side is not always a difference. */
function createComparisonFilter(live: JsonObject[], completePairs: ManifestPair[]) {
  const getAppName = (object: JsonObject | null) =>
    getAnnotation(object, TRACKING_ID_ANNOTATION)?.split(':')[0] ??
    getNestedField(object, 'metadata', 'labels', 'app.kubernetes.io/instance');
  const appNames = new Set(completePairs.map(({ left }) => getAppName(left)));
  const isLiveFromCluster = live.some((object) => isFromCluster(object) || hasServerFields(object));
  const kinds = new Set(live.map(({ kind }) => kind));
  return ({ left, right }: ManifestPair): boolean => {
    if (left && right) return true;
    if (right)
      return (
        live.length === 0 ||
        (live.length > 1 && (kinds.has(right.kind) || getAnnotation(right, TRACKING_ID_ANNOTATION) !== undefined))
      );
    // A file that is not from a cluster has no unrelated objects.
    if (!isLiveFromCluster) return true;
    const isApplied =
      getAppName(left) === undefined
        ? getAnnotation(left, LAST_APPLIED_ANNOTATION) !== undefined
        : left?.kind !== 'Endpoints';
    return (
      isApplied && appNames.has(getAppName(left)) && getNestedArray(left, 'metadata', 'ownerReferences').length === 0
    );
  };
}

function toObservedResource(
  { left, right }: ManifestPair,
  isCompared: boolean,
  masker: EmbeddedMasker,
): ObservedResource {
  const ref = getResourceRef(left ?? right);
  const [live, target] = maskSecretStates([left, right && toTargetState(right, left)], masker);
  const { normalizedLive, predictedLive } = isCompared
    ? compareWithoutRules(live, target)
    : { normalizedLive: live, predictedLive: target };
  const sync = !isCompared ? undefined : isJsonEqual(normalizedLive, predictedLive) ? 'Synced' : 'OutOfSync';
  return { ref, sync, live, target, normalizedLive, predictedLive };
}

/** Adds the namespace and tracking metadata that Argo CD sets on apply, and removes server metadata. */
function toTargetState(manifest: JsonObject, live: JsonObject | null): JsonObject {
  let target = removeServerMetadata(manifest, SERVER_METADATA_KEYS);
  if (!live) return target;
  target = replaceNestedField(target, ['metadata', 'namespace'], getNestedField(live, 'metadata', 'namespace'));
  const trackingKeys = getAnnotation(live, TRACKING_ID_ANNOTATION)
    ? [['annotations', TRACKING_ID_ANNOTATION]]
    : [['labels', 'app.kubernetes.io/instance']];
  for (const [map = '', key = ''] of [...trackingKeys, ['labels', 'argocd.argoproj.io/instance']]) {
    const trackingValue = getNestedField(live, 'metadata', map, key);
    if (trackingValue !== undefined)
      target = replaceNestedField(target, ['metadata', map], {
        [key]: trackingValue,
        ...getNestedObject(target, 'metadata', map),
      });
  }
  return target;
}

/** Argo CD runs hooks during a sync and never compares them. */
function isHook(manifest: JsonObject): boolean {
  const hook = getAnnotation(manifest, 'argocd.argoproj.io/hook') ?? getAnnotation(manifest, 'helm.sh/hook');
  return hook !== undefined && hook !== 'crd-install';
}

function formatResourceList(objects: JsonObject[]): string {
  const names = objects
    .map(getResourceRef)
    .map(({ kind, namespace, name }) => `${kind} ${namespace && `${namespace}/`}${name}`);
  return formatTruncatedList(names) || 'nothing';
}
