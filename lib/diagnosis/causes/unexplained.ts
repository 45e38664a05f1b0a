import { isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import { formatList } from '#lib/utils/format.ts';
import type { Cause } from '../cause.ts';
import { getSkippingOption, mayBeSkippedOnSync } from '../evidence/active-rules.ts';
import { findAutoscaler, isReplicaCount } from '../evidence/autoscalers.ts';
import { mayBeRemovedAsDuplicate } from '../evidence/ownership/edit-attribution.ts';
import { getNonStatusManagers } from '../evidence/ownership/field-managers.ts';
import { wasUpdatedByOperator } from '../evidence/ownership/missing-fields.ts';
import { mayHaveUpdatedChart } from '../evidence/source/chart-version.ts';
import { mayBeGenerated } from '../evidence/source/generated-values.ts';
import { mayBeMissingFromCache } from '../evidence/source/resource-creation.ts';
import { getSourceState } from '../evidence/source/source-state.ts';
import type { ClassifiedManagerEntry, FieldDiff } from '../field-diff.ts';
import { buildArgocdSnippet, buildKubectlReadSnippet, getResourceArguments } from '../messages/commands.ts';
import { describeLiveAndTargetValues, formatManager } from '../messages/format-evidence.ts';
import { buildUnexplainedDetection } from '../messages/unexplained-detection.ts';

/** Why the evidence is inconclusive, and how the user can determine the cause. */
type Ambiguity = [reason: string, step: string];

const CHECK_SOURCE_STEP = 'Check whether the undeployed source changes affect this field.';

export const unexplained: Cause = {
  id: 'unexplained',
  verdict: 'unknown',
  title: 'Unexplained',
  headline: 'Cause could not be determined',
  explanation:
    'The evidence matches more than one cause. The difference may be a real change, so it is not classified as noise.',
  detectionSummary: 'No other cause matches. The finding states what is known and what to check.',
  fixSummary: 'Follow the steps in the finding to determine the cause.',
  example: `kind: Deployment
target: { spec: { replicas: 2 } }
live: { spec: { replicas: 5 } }
managers: { capacity-tool: [/spec/replicas] }`,
  detectFieldDiff(diff) {
    const [reason, step] = describeAmbiguity(diff);
    const snippet = buildKubectlReadSnippet(
      diff.context,
      'Show the field managers',
      ...['get', ...getResourceArguments(diff.resource.ref), '-o', 'yaml', '--show-managed-fields'],
    );
    return {
      ...buildUnexplainedDetection(`${describeLiveAndTargetValues(diff)} ${reason}`, step, [snippet]),
      fieldManager: diff.findFieldManager('unknown', 'controller', 'user')?.name,
    };
  },
  detectMissingResource: (resource, context) =>
    mayBeMissingFromCache(context, resource)
      ? buildUnexplainedDetection(
          "The last sync has just created this resource, and Argo CD's cluster cache may not contain it yet.",
          'Refresh the app in a minute. If the resource is still missing, it was deleted.',
        )
      : buildUnexplainedDetection(
          'The resource is missing, and there is no record of whether it was ever deployed.',
          'Check whether a recent source change added the resource. If not, it was deleted from the cluster.',
        ),
  detectExtraResource(resource, context) {
    if (resource.sync === undefined) return undefined;
    const managerNames = getNonStatusManagers(resource, context).map(({ displayName }) => displayName);
    return buildUnexplainedDetection(
      `The resource is not in the source, and is managed by ${formatList(managerNames)}.`,
      'Determine what depends on the resource before you prune it.',
    );
  },
  detectFailure: ({ stage }, context) =>
    buildUnexplainedDetection(
      stage === 'sync' ? 'The last sync was terminated before it completed.' : 'Argo CD reports an unrecognized error.',
      stage === 'sync' ? 'Find out why the sync was terminated before you sync again.' : "See Argo CD's error message.",
      [buildArgocdSnippet(context, 'Show the operation and the conditions', 'get', '--show-operation')],
    ),
};

function describeAmbiguity(diff: FieldDiff): Ambiguity {
  if (mayBeSkippedOnSync(diff)) {
    return [
      `${getSkippingOption(diff.context.app)} may have prevented syncs from applying a commit to this field.`,
      "Check the source's history for a commit that sets this field. If there is one, remove only this field from the ignore rule, and sync. Keep the option: without it, a sync also overwrites the other ignored fields, including any generated credential.",
    ];
  }
  const manager = diff.findFieldManager('user', 'unknown', 'controller');
  if (manager) return describeManagerAmbiguity(diff, manager);
  if (!diff.hasManagedFields)
    return ['The live object has no managedFields.', 'Get the live object with --show-managed-fields.'];
  if (isReplicaCount(diff)) {
    const autoscaler = findAutoscaler(diff);
    if (autoscaler) {
      return [
        `Scaling to 0 records no field manager, and ${autoscaler.displayName} does not report that it is ready and idle.`,
        "The workload is not running. Check the autoscaler's conditions: if it is paused or failing, it does not scale the workload up again.",
      ];
    }
    return [
      'Scaling to 0 records no field manager.',
      'The workload is not running. Check for a KEDA ScaledObject or a downscaler. If there is none, a user scaled the workload, and a HorizontalPodAutoscaler does not scale it up again.',
    ];
  }
  if (diff.type === 'changed' && (mayBeGenerated(diff) || diff.isMasked)) return describeGenerationAmbiguity(diff);
  if (diff.type === 'desired-only' && mayBeRemovedAsDuplicate(diff)) {
    return [
      'Either a user removed the item, or the last sync did: client-side apply removes both copies if a commit removes a duplicate.',
      'If the previous revision declared the item twice, sync again.',
    ];
  }
  if (diff.type === 'desired-only' && isEmptyValue(diff.targetValue) && wasUpdatedByOperator(diff)) {
    return [
      'Either an operator omitted the value when it updated the object, or a user removed it. Kubernetes records no manager for a removal.',
      "Check the field's default in the operator's documentation. If it equals this value, remove the field from the manifest. Otherwise sync.",
    ];
  }
  if (diff.type === 'desired-only') {
    return [
      'Either the API server does not store this field, or the field was removed later.',
      'Apply the manifest with --dry-run=server, and check whether the result has the field.',
    ];
  }
  if (diff.type === 'changed' && diff.isManagedOnlyByGitOps && mayHaveUpdatedChart(diff)) {
    return [
      'Either an admission webhook changed the applied value, or the render changed, as it does with an unpinned chart dependency or a republished chart version.',
      'Apply the manifest with --dry-run=server. If the result has the live value, a webhook sets it. Otherwise review the change, and commit Chart.lock if the chart is in Git.',
    ];
  }
  return ['No field manager explains the difference.', "Search the cluster's audit log for the change."];
}

function describeGenerationAmbiguity({ context }: FieldDiff): Ambiguity {
  if (context.memoize(getSourceState).isDeployed) {
    return [
      'The source is unchanged since the last sync, so either the template generates this value or an input outside the source changed.',
      'Render the source twice and compare the results.',
    ];
  }
  return [
    'The source has changed since the last sync, but the chart may also generate a new value on each render.',
    `${CHECK_SOURCE_STEP} If they do not, the value is generated, and applying it rotates a credential or restarts pods.`,
  ];
}

function describeManagerAmbiguity(diff: FieldDiff, manager: ClassifiedManagerEntry): Ambiguity {
  const attribution = formatManager(manager, diff.context);
  if (manager.atomicAncestorPath) {
    return [
      `The field is in an atomic list that is managed by ${attribution}. managedFields does not record who set individual fields in such a list.`,
      diff.type === 'changed'
        ? `Check whether ${manager.name} sets this field. If not, a user edited it.`
        : "Compare the value with the default in the kind's schema.",
    ];
  }
  if (manager.role === 'unknown') {
    return [
      `The field is managed by ${attribution}, which could be a controller or a user's script.`,
      `Identify the client that uses the field manager ${manager.name}.`,
    ];
  }
  return [
    `The field is managed by ${attribution}, but the source has also changed and may affect it.`,
    CHECK_SOURCE_STEP,
  ];
}
