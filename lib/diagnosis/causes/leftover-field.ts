import { getNestedArray, getNestedField, getNestedString } from '#lib/json/json.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { formatCount, joinSentences } from '#lib/utils/format.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { Cause, Detection } from '../cause.ts';
import { getNonStatusManagers } from '../evidence/ownership/field-managers.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { isLeftoverField } from '../evidence/ownership/leftovers.ts';
import { buildKubectlReadSnippet } from '../messages/commands.ts';
import { describeLiveAndTargetValues } from '../messages/format-evidence.ts';
import { buildDeleteStep, buildLivePatchStep } from '../messages/live-steps.ts';

const REVISION_LABEL = 'controller-revision-hash';

export const leftoverField: Cause = {
  id: 'leftover-field',
  verdict: 'defect',
  title: 'Leftover field or object',
  headline: 'A removed field or object is still live',
  explanation:
    'The field was removed from the source, but no sync removes it from the cluster. This happens to a key that was removed from `stringData`, to fields from before a switch from `Replace=true` to server-side apply, and to an orphaned ReplicaSet or ControllerRevision.',
  detectionSummary:
    'Only the live object has the field, and an earlier sync wrote it, but it is in neither last-applied nor the last server-side apply. For a ReplicaSet or ControllerRevision: Kubernetes created it, and it has no owner.',
  fixSummary: 'Remove it from the cluster. For a Secret, use `data` instead of `stringData`.',
  example: `kind: Secret
target: { stringData: { current: dummy-one } }
live: { data: { current: ZHVtbXktb25l, legacy: ZHVtbXktdHdv } }
managers: { argocd-controller: [/data] }`,
  detectFieldDiff(diff) {
    if (!isLeftoverField(diff)) return undefined;
    const { context, resource, path, liveSegments, isMasked } = diff;
    return {
      label: 'leftover',
      evidence: joinSentences(
        describeLiveAndTargetValues(diff),
        isMasked
          ? 'An earlier sync wrote this key. Removing a key from stringData does not remove it from data, so its value is still usable.'
          : 'An earlier sync wrote this field without server-side apply, and server-side apply removes only the fields that it applied itself.',
      ),
      fixes: [
        {
          title: 'Remove the field from the live object',
          steps: [
            `Confirm that nothing uses ${formatFieldPath(path)}, then remove it with the command below.`,
            ...(isMasked
              ? ['Declare the keys under data instead of stringData, so that future removals are applied.']
              : []),
          ],
          ...buildLivePatchStep(context, resource, [{ segments: liveSegments }]),
        },
      ],
    };
  },
  detectExtraResource(resource, context) {
    const { ref, live } = resource;
    if (
      !/^(ReplicaSet|ControllerRevision)$/.test(ref.kind) ||
      getNestedArray(live, 'metadata', 'ownerReferences').length > 0
    )
      return undefined;
    const managers = getNonStatusManagers(resource, context);
    if (!managers.some(({ knownController }) => knownController?.isControlPlane)) return undefined;
    if (managers.some(({ role }) => role === 'gitops')) return undefined;
    if (ref.kind === 'ControllerRevision') return describeOrphanedRevision(resource, context);
    const podCount = Number(getNestedField(live, 'spec', 'replicas') ?? 0);
    return {
      label: 'orphaned',
      evidence: `A Deployment created this ReplicaSet and no longer owns it, as happens after kubectl delete --cascade=orphan. The ReplicaSet still runs ${formatCount(podCount, 'pod')} with the old pod template.`,
      fixes: [
        {
          title: 'Delete the orphaned ReplicaSet',
          steps: ["Confirm that the new Deployment's pods are ready, because this also deletes the ReplicaSet's pods."],
          ...buildDeleteStep(context, ref),
        },
      ],
    };
  },
};

function describeOrphanedRevision({ ref, live }: ObservedResource, context: DiagnosisContext): Detection {
  // A StatefulSet labels its pods with the revision's name, and a DaemonSet with its hash.
  const hash = getNestedString(live, 'metadata', 'labels', REVISION_LABEL) ?? ref.name;
  const listSnippet = buildKubectlReadSnippet(
    context,
    'List its pods',
    'get',
    'pods',
    '-n',
    ref.namespace,
    '-l',
    `${REVISION_LABEL}=${hash}`,
  );
  const { snippets = [], ...deleteStep } = buildDeleteStep(context, ref);
  return {
    label: 'orphaned',
    evidence:
      'A StatefulSet or DaemonSet created this revision and no longer owns it, as happens after kubectl delete --cascade=orphan. Its pods may still run without an owner, and keep their replacements from starting.',
    fixes: [
      {
        title: 'Replace any orphaned pods, then delete the revision',
        steps: [
          'List the pods with the first command. Give those of a StatefulSet the labels of its selector, so that it adopts and replaces them. Delete those of a DaemonSet, one node at a time.',
          'Delete the revision when it has no pods.',
        ],
        snippets: [listSnippet, ...snippets],
        ...deleteStep,
      },
    ],
  };
}
