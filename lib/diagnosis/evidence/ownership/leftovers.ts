import { getNestedField, getNestedObject } from '#lib/json/json.ts';
import { findFieldOwners } from '#lib/kubernetes/managed-fields.ts';
import { isSecret } from '#lib/kubernetes/resource.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { getResourceSyncOptions, hasSyncOption } from '#lib/model/sync-options.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';
import type { FieldDiff } from '../../field-diff.ts';
import { getNonStatusManagers, isAppliedServerSide } from './field-managers.ts';
import { getTrustedLastApplied } from '../source/last-applied.ts';
import { hasDeployedSeveralVersions } from '../active-rules.ts';
import { hasKnownDefaultValue } from '../schema.ts';

/** Keys that Argo CD or the API server adds during an apply, so that they are attributed to Argo CD. */
const SYSTEM_KEY_PATTERN = /^([\w.-]+\.)?(argoproj\.io|kubernetes\.io|k8s\.io)\/|^deprecated\./;

/** A quick test that avoids comparing every Synced resource with its manifest. */
export function mayHaveLeftoverFields(resource: ObservedResource, context: DiagnosisContext): boolean {
  const { ref, live, target } = resource;
  if (!context.observation.capabilities.hasSyncHistory) return false;
  if (isSecret(ref))
    return Object.keys(getNestedObject(live, 'data')).some((key) => getNestedField(target, 'data', key) === undefined);
  const gitOpsEntries = getNonStatusManagers(resource, context).filter(({ role }) => role === 'gitops');
  return new Set(gitOpsEntries.map(({ operation }) => operation)).size > 1;
}

/** Whether an earlier sync applied this live-only field, and later syncs have no record that would let them remove it. */
export function isLeftoverField(diff: FieldDiff): boolean {
  const { resource, context, fieldManagers } = diff;
  if (diff.type !== 'live-only' || diff.visibility !== 'unseen' || !diff.isManagedOnlyByGitOps) return false;
  if (!context.observation.capabilities.hasSyncHistory || isReplacedOnSync(diff)) return false;
  if (isAppliedServerSide(resource, context)) {
    // Server-side apply tracks `stringData`, so the `data` keys that the API server derives from it have no manager.
    if (diff.isMasked && fieldManagers.length === 0)
      return wasAppliedAsStringData(resource) || context.memoize(hasDeployedSeveralVersions);
    return isOwnedByUpdate(diff) && isUserDefined(diff);
  }
  const lastApplied = context.memoize(getTrustedLastApplied, resource);
  return diff.isMasked && isOwnedByUpdate(diff) && !!lastApplied && diff.getManifestValue(lastApplied) === undefined;
}

function isReplacedOnSync({ context, resource }: FieldDiff): boolean {
  return hasSyncOption(context.app, 'Replace=true') || getResourceSyncOptions(resource.target).includes('Replace=true');
}

function wasAppliedAsStringData({ live }: ObservedResource): boolean {
  return live !== null && findFieldOwners(live, ['stringData']).length > 0;
}

/** Argo CD also updates finalizers and Applications outside syncs, under the same manager name as a create or replace. */
function isOwnedByUpdate({ fieldManagers, resource, key }: FieldDiff): boolean {
  if (fieldManagers.length === 0 || key === 'finalizers' || resource.ref.kind === 'Application') return false;
  return fieldManagers.every(({ operation, atomicAncestorPath }) => operation === 'Update' && !atomicAncestorPath);
}

/** An Update entry also owns the object's defaults, but no default is a list item or has a user-defined key. */
function isUserDefined(diff: FieldDiff): boolean {
  const isMapEntry = diff.isFreeForm && typeof diff.liveValue === 'string' && !SYSTEM_KEY_PATTERN.test(diff.key);
  return (isMapEntry || diff.isListItem) && !hasKnownDefaultValue(diff);
}
