import { getNestedField } from '#lib/json/json.ts';
import { isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import type { Cause, FixDescriptor } from '../cause.ts';
import { isReconcileTrigger, isRestartTrigger } from '../evidence/restart-trigger.ts';
import type { FieldDiff } from '../field-diff.ts';
import { buildRemoveFieldEdits } from '../manifest-edits.ts';
import { describeValue } from '../messages/describe-value.ts';
import { formatManager } from '../messages/format-evidence.ts';

export const restartAnnotation: Cause = {
  id: 'restart-annotation',
  verdict: 'noise',
  title: 'Rollout restart annotation',
  headline: 'A rollout restart changed the pod template',
  explanation:
    'A rollout restart writes an annotation to the pod template. The annotation has no other effect, and neither has one that requests a reconciliation, such as `force-sync`.',
  detectionSummary:
    'The field is a known restart or reconcile trigger, or an annotation with a similar key and a timestamp value, and its target value is unchanged.',
  fixSummary: "Remove the annotation, or an empty `annotations`, from the manifest's pod template.",
  example: `kind: Deployment
target: { spec: { template: { metadata: { annotations: { restartedAt: '2026-01-05T09:00:00Z' } } } } }
live: { spec: { template: { metadata: { annotations: { restartedAt: '2026-03-02T14:30:00Z' } } } } }
managers: { kubectl-patch: [/spec/template/metadata/annotations/restartedAt] }`,
  skipsIntentCheck: true,
  detectFieldDiff(diff) {
    const isRestart = isRestartTrigger(diff);
    if (!(isRestart || isReconcileTrigger(diff)) || diff.targetChange.state === 'changed') return undefined;
    const manager = diff.findFieldManager('user', 'controller', 'unknown');
    const isRestarted = diff.targetValue ? manager && diff.isTargetUnchanged : manager || !diff.hasManagedFields;
    if (!isRestarted) return undefined;
    return {
      label: isRestart ? 'restart' : 'reconcile request',
      evidence: `${isRestart ? 'The workload was restarted' : 'A reconciliation was requested'}${manager ? ` with ${formatManager(manager, diff.context)}` : ''}, which set this field to ${describeValue(diff.liveValue)}.`,
      fieldManager: manager?.name,
      isVolatile: true,
      fixes: [buildFix(diff)],
    };
  },
};

function buildFix(diff: FieldDiff): FixDescriptor {
  const isDeclared = diff.targetValue !== undefined;
  if (diff.keys.includes('env')) {
    return {
      title: 'Switch Reloader to its annotation strategy',
      steps: [
        'Reloader triggers a rollout by writing a STAKATER_ environment variable to the container. Run it with --reload-strategy=annotations (the Helm value reloader.reloadStrategy), so that it writes a pod annotation instead.',
        ...(isDeclared ? ['Remove the variable from the manifest.'] : []),
      ],
      edits: isDeclared
        ? [{ segments: diff.targetSegments.slice(0, diff.targetSegments.lastIndexOf('env') + 2) }]
        : undefined,
    };
  }
  const parentSegments = diff.targetSegments.slice(0, -1);
  const targetParent = getNestedField(diff.resource.target, ...parentSegments);
  if (!isDeclared && targetParent !== undefined && isEmptyValue(targetParent)) {
    return {
      title: 'Remove the empty annotations',
      steps: ['An empty `annotations` in the manifest makes Argo CD remove all live annotations at that path.'],
      edits: [{ segments: parentSegments }],
    };
  }
  return {
    title: 'Omit the annotation from the manifest',
    steps: ['Argo CD does not compare an annotation that exists only in the live object.'],
    edits: isDeclared ? buildRemoveFieldEdits(diff) : undefined,
  };
}
