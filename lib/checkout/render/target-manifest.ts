import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import { getNestedField, getNestedObject, isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import { toPathSegments, type PathSegments } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { containsEmbeddedMask } from '#lib/kubernetes/masking/mask-embedded.ts';
import { getResourceRef, isSecret, TRACKING_ID_ANNOTATION } from '#lib/kubernetes/resource.ts';
import type { SystemSettings } from '#lib/model/observation.ts';

/** Copies the fields at `paths` from `source` to `manifest`, if `manifest` has them. */
export function copyFields(manifest: JsonObject, source: JsonObject, paths: PathSegments[]): JsonObject {
  const edits = paths
    .map((segments) => ({ segments, value: getNestedField(source, ...segments) }))
    .filter(({ segments, value }) => value !== undefined && getNestedField(manifest, ...segments) !== undefined);
  return applyManifestEdits(manifest, edits);
}

/** Adds to a local render what Argo CD added to `target`: the namespace, tracking metadata and Secret masks. */
export function toTargetManifest(manifest: JsonObject, target: JsonObject, system: SystemSettings): JsonObject {
  const addedPaths = [
    ['metadata', 'namespace'],
    ['metadata', 'annotations', TRACKING_ID_ANNOTATION],
    ['metadata', 'annotations', 'argocd.argoproj.io/installation-id'],
    ...(system.trackingMethod === 'annotation' ? [] : [['metadata', 'labels', system.appLabelKey]]),
  ];
  const secretKeys = Object.keys({ ...getNestedObject(manifest, 'data'), ...getNestedObject(manifest, 'stringData') });
  const hasMaskedData =
    isSecret(getResourceRef(manifest)) &&
    isJsonEqual(secretKeys.sort(), Object.keys(getNestedObject(target, 'data')).sort());
  const result = applyManifestEdits(
    manifest,
    [...addedPaths, ...(hasMaskedData ? [['data'], ['stringData']] : [])].map((segments) => ({
      segments,
      value: getNestedField(target, ...segments),
    })),
  );
  const maskedPaths = findDifferences(result, target)
    .filter(({ type, desired }) => type === 'changed' && containsEmbeddedMask(desired))
    .map(({ path }) => toPathSegments('desired', path));
  return copyFields(result, target, maskedPaths);
}
