import { getKnownTypeFields, normalizeKnownTypes } from '#lib/diff/known-types.ts';
import { omitProperties, removeNulls, replaceNestedField } from '#lib/json/edit.ts';
import { getNestedField, getNestedObject, type JsonObject } from '#lib/json/json.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { applyDefaults } from '#lib/kubernetes/schema/defaults.ts';
import { getLastApplied, removeServerMetadata, SERVER_METADATA_KEYS } from '#lib/kubernetes/last-applied.ts';
import { applyThreeWayJsonMerge } from '#lib/kubernetes/merge/json-merge.ts';
import { applyThreeWayStrategicMerge } from '#lib/kubernetes/merge/strategic-merge.ts';
import { applyStructuredMerge } from '#lib/kubernetes/merge/structured-merge.ts';
import { getPodTemplatePath } from '#lib/kubernetes/pod-template.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import { simulateGoRoundTrip } from '#lib/kubernetes/round-trip.ts';
import type { SystemSettings } from '#lib/model/observation.ts';
import type { ApplyOptions } from './sync-task.ts';

const UNDECLARED_METADATA_KEYS = [...SERVER_METADATA_KEYS, 'namespace'];

/** The object that the API server receives for validation when `manifest` is applied to `live`. */
export function applyManifest(
  ref: ResourceRef,
  method: ApplyOptions['method'],
  manifest: JsonObject,
  live: JsonObject,
): JsonObject {
  if (method === 'replace') return manifest;
  if (method === 'server-side') return applyStructuredMerge({ ref, preserveDefaults: true }, manifest, live, live);
  const lastApplied = getLastApplied(live) ?? manifest;
  return isBuiltInKind(ref)
    ? applyThreeWayStrategicMerge({ ref }, lastApplied, manifest, live)
    : applyThreeWayJsonMerge(lastApplied, manifest, live);
}

/** The object as the API server would store it, without the status and the metadata that no manifest controls. */
export function toStoredForm(ref: ResourceRef, object: JsonObject, { overrides }: SystemSettings): JsonObject {
  const declared = omitProperties(removeServerMetadata(object, UNDECLARED_METADATA_KEYS), ['status', 'apiVersion']);
  return isBuiltInKind(ref)
    ? mirrorServiceAccount(ref, applyDefaults(ref, simulateGoRoundTrip(declared)))
    : normalizeKnownTypes(getNestedObject(removeNulls(declared)), getKnownTypeFields(ref, overrides));
}

/** `serviceAccount` is a deprecated alias of `serviceAccountName`, and the API server fills in each from the other. */
function mirrorServiceAccount(ref: ResourceRef, object: JsonObject): JsonObject {
  const templatePath = getPodTemplatePath(ref);
  if (!templatePath) return object;
  const paths = ['serviceAccountName', 'serviceAccount'].map((key) => [...templatePath, 'spec', key]);
  const value = paths.map((path) => getNestedField(object, ...path)).find(Boolean);
  return value ? paths.reduce((result, path) => replaceNestedField(result, path, value), object) : object;
}
