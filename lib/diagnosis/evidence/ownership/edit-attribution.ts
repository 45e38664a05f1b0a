import { isJsonEqual } from '#lib/json/json.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { getManagedFieldsEntries } from '#lib/kubernetes/managed-fields.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import type { Detection } from '../../cause.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';
import type { FieldDiff } from '../../field-diff.ts';
import { formatAttribution, formatManager } from '../../messages/format-evidence.ts';
import { mayBeSkippedOnSync } from '../active-rules.ts';
import { getFieldDiffsInList } from './atomic-list.ts';
import { findAutoscaler, isReplicaCount } from '../autoscalers.ts';
import { isAppliedServerSide } from './field-managers.ts';
import { hasChangedBetweenSyncs, wasDroppedOnApply, wasUpdatedByOperator } from './missing-fields.ts';
import { getKnownDefaults, isInSchema } from '../schema.ts';

type EditAttribution = Pick<Detection, 'label' | 'evidence'>;

const UNATTRIBUTED_EDIT = {
  label: 'edited',
  evidence: 'The value has changed since it was deployed, and no field manager is recorded.',
};
const UNATTRIBUTED_REMOVAL = {
  label: 'removed',
  evidence: 'The field was deployed and has been removed. Kubernetes does not record who removes a field.',
};

/** Returns the evidence that a user caused `diff`, if there is any. */
export function getEditAttribution(diff: FieldDiff): EditAttribution | undefined {
  return attributeToUserManager(diff) ?? attributeToLocalSync(diff) ?? attributeWithoutManager(diff);
}

function attributeToUserManager(diff: FieldDiff): EditAttribution | undefined {
  const manager = diff.userManager ?? diff.findFieldManager('user');
  if (!manager || isLiveValueDeployed(diff)) return undefined;
  if (manager.atomicAncestorPath && !isAttributableInAtomicList(diff)) return undefined;
  const isKubectlScale = manager.subresource === 'scale' && manager.name === 'kubectl';
  const displayName = isKubectlScale ? 'kubectl scale' : manager.displayName;
  return {
    label: displayName,
    evidence: `The field was modified with ${formatManager({ ...manager, displayName }, diff.context)}.`,
  };
}

/** Whether the live value is still the last deployed one, so that only the source has changed. */
function isLiveValueDeployed({ targetChange, liveValue, userManager, isListItem }: FieldDiff): boolean {
  if (targetChange.state !== 'changed') return false;
  if (isJsonEqual(targetChange.deployedValue, liveValue)) return true;
  // Additional live fields are server defaults, unless a user manages the list item.
  return (
    !(userManager && isListItem) &&
    findDifferences(liveValue, targetChange.deployedValue).every(
      ({ type, path }) => type === 'live-only' && path.length > 0,
    )
  );
}

/** A user who edits one field of an atomic list also becomes the manager of the list's defaulted fields. */
function isAttributableInAtomicList(diff: FieldDiff): boolean {
  if (mayBeSkippedOnSync(diff)) return false;
  if (diff.type !== 'live-only' || diff.isListItem || diff.isFreeForm || getKnownDefaults(diff).length > 0) return true;
  const listDepth = diff.findFieldManager('user')?.atomicAncestorPath?.length ?? diff.path.length;
  return getFieldDiffsInList(diff, listDepth).length === 1;
}

function attributeToLocalSync({ context, resource, isManagedOnlyByGitOps }: FieldDiff): EditAttribution | undefined {
  const operation = context.app?.operation;
  if (!operation?.isLocal || operation.dryRun || !isManagedOnlyByGitOps) return undefined;
  if (!context.memoize(getSyncedResourceKeys).has(getResourceKey({ ...resource.ref, namespace: '' }))) return undefined;
  const command = formatAttribution('argocd app sync --local', operation.finishedAt, context);
  return { label: 'local sync', evidence: `The value was deployed from local files with ${command}.` };
}

function getSyncedResourceKeys({ app }: DiagnosisContext): Set<string> {
  return new Set(app?.operation?.results.map(({ ref }) => getResourceKey({ ...ref, namespace: '' })));
}

/** Removing a field and scaling to 0 record no field manager. */
function attributeWithoutManager(diff: FieldDiff): EditAttribution | undefined {
  if (diff.findFieldManager('controller', 'unknown') || diff.type === 'reordered') return undefined;
  if (!diff.isTargetUnchanged || mayBeSkippedOnSync(diff)) return undefined;
  if (diff.type === 'desired-only') return wasRemovedByUser(diff) ? UNATTRIBUTED_REMOVAL : undefined;
  if (isReplicaCount(diff)) {
    const autoscaler = findAutoscaler(diff);
    const isOutOfRange = autoscaler && !autoscaler.canScaleTo(Number(diff.liveValue));
    return isOutOfRange && diff.fieldManagers.length === 0 ? UNATTRIBUTED_EDIT : undefined;
  }
  if (diff.hasManagedFields || diff.context.observation.capabilities.hasSyncHistory) return undefined;
  const mayBeSetByServer =
    diff.type === 'live-only' && (diff.keys.includes('metadata') || !(diff.isListItem || diff.isFreeForm));
  return mayBeSetByServer ? undefined : UNATTRIBUTED_EDIT;
}

/** If a commit removes one of two list items with the same key, client-side apply removes both. */
export function mayBeRemovedAsDuplicate(diff: FieldDiff): boolean {
  const { resource, context, isListItem } = diff;
  const isClientSideUpdate = (context.app?.history.length ?? 0) > 1 && !isAppliedServerSide(resource, context);
  return isListItem && isBuiltInKind(resource.ref) && isClientSideUpdate && hasChangedBetweenSyncs(diff) === false;
}

function wasRemovedByUser(diff: FieldDiff): boolean {
  const { resource, context } = diff;
  if (wasDroppedOnApply(diff)) return false;
  if (mayBeRemovedAsDuplicate(diff)) return false;
  if (!isBuiltInKind(resource.ref)) {
    if (wasUpdatedByOperator(diff)) return false;
    // An operator whose update only drops empty values has no `managedFields` entry other than for the status.
    const hasStatusManager = getManagedFieldsEntries(resource.live).some(({ subresource }) => subresource === 'status');
    if (hasStatusManager && isEmptyValue(diff.targetValue)) return false;
  }
  // Server-side apply rejects an unknown field instead of dropping it.
  const wasStored = isInSchema(diff) || diff.isListItem || diff.isFreeForm || isAppliedServerSide(resource, context);
  return wasStored || (hasChangedBetweenSyncs(diff) ?? isBuiltInKind(resource.ref));
}
