import type { Cause, FixDescriptor } from '../cause.ts';
import { findAutoscaler, isReplicaCount } from '../evidence/autoscalers.ts';
import type { FieldDiff } from '../field-diff.ts';
import { buildRemoveFieldEdits } from '../manifest-edits.ts';
import { describeLiveAndTargetValues, formatAttribution, formatManager } from '../messages/format-evidence.ts';
import { buildReleaseFieldStep } from '../messages/release-field-step.ts';

export const autoscaler: Cause = {
  id: 'autoscaler',
  verdict: 'noise',
  title: 'Autoscaler',
  headline: 'An autoscaler manages replicas',
  explanation: 'The manifest declares a replica count that an autoscaler manages. Each sync resets the count.',
  detectionSummary:
    "The target value is unchanged, and either a controller wrote the count through the `scale` subresource or the count is in the range of the workload's autoscaler.",
  fixSummary: 'Remove `replicas` from the last-applied annotation, then from the manifest.',
  example: `kind: Deployment
target: { spec: { replicas: 2 } }
live: { spec: { replicas: 5 } }
managers: { kube-controller-manager (scale): [/spec/replicas] }`,
  textOverrides: {
    terraform: {
      explanation:
        'The configuration declares a replica count that an autoscaler manages. Each apply resets the count.',
    },
  },
  detectFieldDiff(diff) {
    const { liveValue, context } = diff;
    if (!isReplicaCount(diff) || typeof liveValue !== 'number' || diff.findFieldManager('gitops', 'user'))
      return undefined;
    const scaler = findAutoscaler(diff);
    const manager = diff.findFieldManager('controller', 'unknown');
    const isAutoscaled = manager
      ? manager.role === 'controller' && (manager.subresource === 'scale' || scaler)
      : liveValue === 0
        ? scaler?.isIdle
        : scaler?.canScaleTo(liveValue) && !diff.hasManagedFields;
    if (!isAutoscaled || (!diff.isTargetUnchanged && context.observation.capabilities.hasSyncHistory)) return undefined;
    const isControlPlane = !manager || manager.knownController?.isControlPlane;
    const scalerName =
      scaler?.displayName ?? (isControlPlane ? 'a HorizontalPodAutoscaler outside this app' : manager.displayName);
    const attribution = scaler?.lastScaleTime
      ? formatAttribution(scalerName, scaler.lastScaleTime, context)
      : formatManager({ displayName: scalerName, time: manager?.time }, context);
    return {
      label: 'autoscaler',
      evidence: `${describeLiveAndTargetValues(diff)} The count was set by ${attribution}.`,
      fieldManager: manager?.name,
      isVolatile: true,
      fixes: [buildRemoveReplicasFix(diff)],
    };
  },
};

function buildRemoveReplicasFix(diff: FieldDiff): FixDescriptor {
  const { context } = diff;
  const fix = { title: 'Remove replicas from the manifest', edits: buildRemoveFieldEdits(diff) };
  const pauseSteps = context.app?.automated ? ['Disable auto-sync until the last step is complete.'] : [];
  const commitStep =
    'Commit the removal of replicas. Do not sync before that commit, because Argo CD would manage the field again.';
  const releaseStep = buildReleaseFieldStep(diff);
  if (!releaseStep) return { ...fix, steps: [...pauseSteps, commitStep] };
  return {
    ...fix,
    steps: [
      ...pauseSteps,
      'Remove replicas from the last-applied annotation with the command below, which does not scale the workload. Without this step, the count is reset to 1 until the autoscaler reacts.',
      commitStep,
    ],
    ...releaseStep,
  };
}
