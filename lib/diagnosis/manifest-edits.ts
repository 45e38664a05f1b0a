import { mapProperties } from '#lib/json/edit.ts';
import { isObject, type Json } from '#lib/json/json.ts';
import { isMask } from '#lib/kubernetes/masking/mask-secrets.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import { isAllocatedField } from '#lib/kubernetes/schema/allocated-fields.ts';
import { isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { getResourceSyncOptions, SYNC_OPTIONS_ANNOTATION } from '#lib/model/sync-options.ts';
import type { ManifestEdit } from './cause.ts';
import type { FieldDiff } from './field-diff.ts';

/**
 * Copies the live value into the target manifest, without the fields that the cluster allocated.
 * Returns `undefined` if the value is masked or is itself allocated.
 */
export function buildAdoptLiveValueEdits(diff: FieldDiff): ManifestEdit[] | undefined {
  const { liveValue, targetSegments, resource } = diff;
  if (diff.isMasked || containsMask(liveValue) || isAllocatedValue(diff)) return undefined;
  const isNewItem = diff.isListItem && diff.targetValue === undefined;
  // A changed or reordered list can contain values that the manifest declares.
  const value = diff.type === 'live-only' ? removeAllocatedFields(resource.ref, liveValue) : liveValue;
  return [{ segments: isNewItem ? targetSegments.with(-1, '-') : targetSegments, value }];
}

/** Whether the cluster chose the live value, such as a `clusterIP`, which is therefore valid for this object only. */
export function isAllocatedValue({ resource, key, liveValue, targetValue, userManager }: FieldDiff): boolean {
  const isSetExplicitly = !isEmptyValue(targetValue) || userManager !== undefined || liveValue === 'None';
  return isAllocatedField(resource.ref, key) && !isSetExplicitly;
}

function containsMask(value: Json | undefined): boolean {
  if (typeof value === 'string') return isMask(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(containsMask);
}

function removeAllocatedFields(ref: ResourceRef, value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => removeAllocatedFields(ref, item) ?? null);
  if (!isObject(value)) return value;
  return mapProperties(value, (child, key) =>
    isAllocatedField(ref, key) ? undefined : removeAllocatedFields(ref, child),
  );
}

export function buildRemoveFieldEdits(diff: FieldDiff): ManifestEdit[] {
  return [{ segments: diff.targetSegments }];
}

/** Sets a field of the live object to its target value. */
export function buildRestoreLiveEdit({ type, liveSegments, path, key, targetValue }: FieldDiff): ManifestEdit {
  const segments = type === 'desired-only' ? [...liveSegments.slice(0, path.length - 1), key] : liveSegments;
  return { segments, value: targetValue };
}

export function buildAnnotationEdit(key: string, value: Json): ManifestEdit {
  return { segments: ['metadata', 'annotations', key], value };
}

/** Adds `options` to the sync options annotation of `resource`, keeping the existing ones. */
export function buildSyncOptionEdits(resource: ObservedResource | undefined, ...options: string[]): ManifestEdit[] {
  const mergedOptions = new Set([...getResourceSyncOptions(resource?.target), ...options]);
  return [buildAnnotationEdit(SYNC_OPTIONS_ANNOTATION, [...mergedOptions].join(','))];
}

/** Makes Argo CD delete a hook before each run and after a successful run. */
export const HOOK_DELETE_POLICY_EDIT = buildAnnotationEdit(
  'argocd.argoproj.io/hook-delete-policy',
  'BeforeHookCreation,HookSucceeded',
);
