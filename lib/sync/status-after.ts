import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import { isServerSideDiffRequested } from '#lib/diff/diff-strategy.ts';
import { getKnownTypeFields, normalizeKnownTypes } from '#lib/diff/known-types.ts';
import { normalizeResource } from '#lib/diff/normalize.ts';
import { removeNestedField } from '#lib/json/edit.ts';
import {
  getNestedArray,
  getNestedField,
  getNestedObject,
  isDeeplyEmpty,
  isJsonEqual,
  isObject,
  type JsonObject,
} from '#lib/json/json.ts';
import { toPathSegments } from '#lib/json/path.ts';
import { isAllocatedField } from '#lib/kubernetes/schema/allocated-fields.ts';
import { getMergeKey } from '#lib/kubernetes/schema/merge-keys.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { removeServerMetadata, SERVER_METADATA_KEYS } from '#lib/kubernetes/last-applied.ts';
import { mergeClientSide, mergeStructured } from '#lib/kubernetes/merge/merge.ts';
import { getGroupKind } from '#lib/kubernetes/pod-template.ts';
import { getAnnotation } from '#lib/kubernetes/resource.ts';
import { simulateGoRoundTrip } from '#lib/kubernetes/round-trip.ts';
import type { Observation } from '#lib/model/observation.ts';
import { toStoredForm } from './apply-manifest.ts';
import { createFieldIndex } from './field-index.ts';
import type { PlannedApply } from './plan-apply.ts';

/** Whether Argo CD still reports the resource as OutOfSync immediately after a successful apply. */
export function isOutOfSyncAfter(observation: Observation, planned: PlannedApply): boolean {
  const { ref, target, manifest, unknownFields, removeIgnoredFields } = planned;
  if (ref.kind === 'Job' && getNestedField(target, 'spec', 'ttlSecondsAfterFinished') === 0) return true;
  const toCompared = (object: JsonObject) => removeIgnoredFields(toStoredForm(ref, object, observation.system));
  // RespectIgnoreDifferences kept a change in Git from being applied.
  if (manifest !== target && !isJsonEqual(toCompared(manifest), toCompared(target))) return true;
  const comparedTarget = removeIgnoredFields(target);
  if (declaresControlPlaneField(planned, comparedTarget)) return true;
  if (unknownFields.some((path) => getNestedField(comparedTarget, ...path) !== undefined)) return true;
  return (
    hasPersistentFinding(planned) ||
    clearsAssignedField(planned) ||
    changesDuplicateItem(planned) ||
    differsFromDryRun(observation, planned)
  );
}

/** A client-side patch addresses list items by key, so it cannot update the second of two items with one key. */
function changesDuplicateItem({ ref, method, before, changes }: PlannedApply): boolean {
  if (method !== 'client-side') return false;
  return changes.some(({ path }) => {
    const segments = toPathSegments('live', path);
    return segments.some((index, depth) => {
      const mergeKey = typeof index === 'number' && getMergeKey(ref, segments.slice(0, depth));
      if (!mergeKey) return false;
      const keys = getNestedArray(before, ...segments.slice(0, depth)).map((item) => getNestedField(item, mergeKey));
      return index < keys.length && keys.indexOf(keys[index]) < index;
    });
  });
}

/** The cluster assigns a field that the manifest sets to null or '', and a client-side diff then reports its removal. */
function clearsAssignedField({ ref, method, target, live }: PlannedApply): boolean {
  if (live || method !== 'client-side') return false;
  return Object.entries(getNestedObject(target, 'spec')).some(([key, value]) =>
    ref.kind === 'PersistentVolumeClaim'
      ? key === 'storageClassName' && value === null
      : isAllocatedField(ref, key) && !value,
  );
}

/** Kubernetes and Argo CD rewrite these at once: a resourceVersion, a Deployment's revision, an aggregated role's rules, empty source options. */
function declaresControlPlaneField({ ref, live }: PlannedApply, target: JsonObject): boolean {
  if (getGroupKind(ref) === 'argoproj.io/Application') {
    return [getNestedField(target, 'spec', 'source'), ...getNestedArray(target, 'spec', 'sources')]
      .flatMap((source) => ['directory', 'helm', 'kustomize'].map((key) => getNestedField(source, key)))
      .some((options) => isObject(options) && Object.values(options).every((value) => !value || isDeeplyEmpty(value)));
  }
  if (getNestedField(target, 'metadata', 'resourceVersion')) return true;
  if (ref.kind === 'ClusterRole') return target.aggregationRule !== undefined && target.rules !== undefined;
  const [declared, current = '1'] = [target, live].map((object) =>
    getAnnotation(object, 'deployment.kubernetes.io/revision'),
  );
  return ref.kind === 'Deployment' && declared !== undefined && declared !== current;
}

function hasPersistentFinding({
  ref,
  resource,
  method,
  findings,
  changes,
  target,
  ignoredFields,
}: PlannedApply): boolean {
  const changed = createFieldIndex(changes.map(({ path }) => path));
  // A client-side diff shows the defaults in a list only while something else in that list differs.
  const hidesDefaultsAfterwards = method !== 'server-side' && changes.length > 0;
  return findings.some(({ cause, field, path, visibility, verdict }) => {
    if (visibility !== 'diff' || !field || path === null || target !== resource.target) return false;
    const { isRegeneratedOnRender, isServerDefault } = getCauseById(cause) ?? {};
    // A rule that removes a field from one side only causes a difference that no sync removes.
    if (isRegeneratedOnRender || ignoredFields.covers(field)) return true;
    if (isServerDefault && hidesDefaultsAfterwards && (!isBuiltInKind(ref) || field.includes('volumeClaimTemplates'))) {
      return false;
    }
    return verdict !== 'pending' && !changed.overlaps(field);
  });
}

/** Compares the target with the object that the dry run would store, as Argo CD's next comparison does. */
function differsFromDryRun(observation: Observation, planned: PlannedApply): boolean {
  const { ref, live, target, method, dryRun, resource, changes, removeIgnoredFields } = planned;
  const usesServerSideDiff =
    isServerSideDiffRequested(observation) ||
    (resource.live !== null && !getNestedField(resource.normalizedLive, 'metadata', 'resourceVersion'));
  // The dry run keeps what only another apply method removes.
  const isDryRunDifferent = !planned.removesLikeDryRun && changes.some(({ type }) => type === 'live-only');
  if (dryRun?.status !== 'accepted' || usesServerSideDiff || isDryRunDifferent) return false;
  const knownTypes = getKnownTypeFields(ref, observation.system.overrides);
  const prepare = (object: JsonObject) => {
    const typed = normalizeKnownTypes(isBuiltInKind(ref) ? simulateGoRoundTrip(object) : object, knownTypes);
    const declared = removeNestedField(removeServerMetadata(typed, SERVER_METADATA_KEYS), ['status']);
    return removeIgnoredFields(normalizeResource(ref, declared));
  };
  const [stored, declared] = [prepare(dryRun.predictedLive), prepare(target)];
  const { normalizedLive, predictedLive } =
    method === 'server-side'
      ? mergeStructured(ref, stored, declared, live ?? {})
      : mergeClientSide(ref, stored, declared, declared);
  return !isJsonEqual(normalizedLive, predictedLive);
}
