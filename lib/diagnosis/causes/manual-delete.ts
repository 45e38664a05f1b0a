import { getNestedArray, getNestedString } from '#lib/json/json.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { formatList, joinSentences } from '#lib/utils/format.ts';
import type { Cause, FixDescriptor, LocatedDetection } from '../cause.ts';
import { mayBeMissingFromCache, wasCreatedBySync } from '../evidence/source/resource-creation.ts';

const BACK_UP_FIX: FixDescriptor = {
  title: 'Back up the object, and recreate it after the deletion',
  steps: [
    'A deletion cannot be canceled, and completes when the last finalizer is removed. Back up any data in the object first.',
    'If the deletion was intended, remove the resource from the source. Otherwise sync after the deletion completes.',
  ],
};

export const manualDelete: Cause = {
  id: 'manual-delete',
  verdict: 'drift',
  title: 'Deleted from the cluster',
  headline: 'A deployed resource was deleted',
  explanation: 'A sync created this resource and the source still declares it, but it was deleted from the cluster.',
  detectionSummary:
    'The resource is missing, the last sync or the last deployed revision included it, that sync did not create it within the last 30 seconds, and it is not a Job with a TTL. Or a declared resource has a `deletionTimestamp` while no sync is running.',
  fixSummary: 'Sync to recreate the resource, or remove it from the source.',
  example: `kind: ConfigMap
target: { data: { region: eu } }
live: null`,
  textOverrides: {
    terraform: { explanation: 'An apply created this resource, and it was deleted outside Terraform.' },
  },
  detectMissingResource(resource, context) {
    if (!wasCreatedBySync(context, resource) || mayBeMissingFromCache(context, resource)) return undefined;
    return {
      label: 'deleted',
      evidence: "The resource was deployed and no longer exists. Only the cluster's audit log records who deleted it.",
      fixes: [
        {
          title: 'Recreate the resource',
          steps: [
            'If the deletion was intended, remove the resource from the source. Otherwise sync the app. Data that the deleted object stored is not restored.',
          ],
          requiresSync: true,
        },
      ],
    };
  },
  // A running sync deletes the resources that it replaces.
  detectInApp: ({ app, observation }) =>
    app?.operation?.phase === 'Running' ? [] : observation.resources.flatMap(detectTerminatingResource),
};

/** Argo CD shows a terminating object as Synced until its finalizers are removed. */
function detectTerminatingResource({ ref, live, target, sync }: ObservedResource): LocatedDetection[] {
  const deletedAt = getNestedString(live, 'metadata', 'deletionTimestamp');
  if (!target || !deletedAt || sync === undefined) return [];
  const finalizers = getNestedArray(live, 'metadata', 'finalizers').map(String);
  const evidence = joinSentences(
    `The source declares this resource, but its deletion was requested at ${deletedAt}.`,
    finalizers.length > 0 && `The deletion is waiting for ${formatList(finalizers)}.`,
  );
  return [{ resource: ref, field: null, visibility: 'unseen', label: 'terminating', evidence, fixes: [BACK_UP_FIX] }];
}
