import { getNestedField } from '#lib/json/json.ts';
import { getManagedFieldsEntries } from '#lib/kubernetes/managed-fields.ts';
import type { FieldDiff } from '../../field-diff.ts';
import { classifyFieldManager } from './field-managers.ts';

/**
 * Whether a field that the live object lacks was dropped during the apply. The API server records ownership before
 * admission, and a later removal clears it. So remaining ownership of the field or its atomic list rules out a removal.
 */
export function wasDroppedOnApply(diff: FieldDiff): boolean {
  return isFirstGeneration(diff) || (diff.fieldManagers.length > 0 && diff.isManagedOnlyByGitOps);
}

/** Whether the object is unchanged since creation. False for `metadata` fields, which do not increment `generation`. */
export function isFirstGeneration({ resource, keys }: FieldDiff): boolean {
  return getNestedField(resource.live, 'metadata', 'generation') === 1 && keys[0] !== 'metadata';
}

/** Whether the object was updated exactly once, so that its last manager cannot have taken over an earlier edit. */
export function isSecondGeneration({ resource, keys }: FieldDiff): boolean {
  return getNestedField(resource.live, 'metadata', 'generation') === 2 && keys[0] !== 'metadata';
}

/** Whether `generation` exceeds the number of syncs. Returns `undefined` if either number is unknown. */
export function hasChangedBetweenSyncs({ resource, context }: FieldDiff): boolean | undefined {
  const generation = getNestedField(resource.live, 'metadata', 'generation');
  if (typeof generation !== 'number') return undefined;
  if (generation <= Math.max(context.app?.history.length ?? 0, 1)) return false;
  return context.app?.isHistoryTruncated ? undefined : true;
}

/** Whether the spec was updated more than once. The history cannot account for that, as a sync need not change it. */
export function hasSeveralUpdates({ resource }: FieldDiff): boolean {
  const generation = getNestedField(resource.live, 'metadata', 'generation');
  return typeof generation === 'number' && generation > 2;
}

/** Whether a controller updated the whole object, which drops the values that its Go types omit on serialization. */
export function wasUpdatedByOperator({ resource, context }: FieldDiff): boolean {
  return getManagedFieldsEntries(resource.live).some(
    (entry) =>
      entry.subresource === '' &&
      (entry.name === 'argocd-application-controller' ||
        ['controller', 'unknown'].includes(classifyFieldManager(entry, resource, context).role)),
  );
}
