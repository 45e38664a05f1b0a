import { getNestedField } from '#lib/json/json.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { formatCount, joinSentences, upperFirst } from '#lib/utils/format.ts';
import type { Detection, FixDescriptor, ManifestEdit } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { findAutoscaler, isReplicaCount, type Autoscaler } from '../evidence/autoscalers.ts';
import { getAppFailures } from '../evidence/failures.ts';
import { getEditAttribution } from '../evidence/ownership/edit-attribution.ts';
import { findEditedPolicyList, findReplacedFields } from '../evidence/related-edits.ts';
import type { FieldDiff } from '../field-diff.ts';
import { buildAdoptLiveValueEdits, buildRestoreLiveEdit } from '../manifest-edits.ts';
import { buildKubectlCommand, buildKubectlWriteSnippet } from './commands.ts';
import { describeValue } from './describe-value.ts';
import { describeLiveAndTargetValues, getSourceLabel } from './format-evidence.ts';
import { buildLivePatchStep } from './live-steps.ts';

/** Detects a change made by a user, whether or not Argo CD's diff shows it. */
export function detectManualEdit(diff: FieldDiff): Detection | undefined {
  const attribution = getEditAttribution(diff);
  if (!attribution) return undefined;
  const { targetChange, context } = diff;
  const isScaledToZero = diff.visibility !== 'diff' && isReplicaCount(diff) && diff.liveValue === 0;
  const stoppedAutoscaler = isScaledToZero ? findAutoscaler(diff) : undefined;
  return {
    label: attribution.label,
    evidence: joinSentences(
      describeLiveAndTargetValues(diff),
      attribution.evidence,
      stoppedAutoscaler &&
        `The workload has no pods, and ${stoppedAutoscaler.displayName} does not scale it up from 0.`,
      targetChange.state === 'changed' &&
        `${upperFirst(getSourceLabel(context))} has also changed the field, from ${describeValue(targetChange.deployedValue)}.`,
    ),
    fieldManager: diff.findFieldManager('user')?.name,
    fixes: stoppedAutoscaler ? [buildScaleUpFix(diff, stoppedAutoscaler)] : buildEditFixes(diff),
  };
}

/** The fix for a sync that failed on an edited list key or a replaced field restores it, so the first fix here must agree with it. */
function buildEditFixes(diff: FieldDiff): FixDescriptor[] {
  const { context, resource, isListKeyChange } = diff;
  const fixes = [buildKeepFix(diff), buildRevertFix(diff)];
  const failsSync = isListKeyChange || findReplacedFields(diff) !== undefined;
  return failsSync && context.memoize(getFailedResources).has(resource) ? fixes.reverse() : fixes;
}

function getFailedResources(context: DiagnosisContext) {
  return new Set(getAppFailures(context).map(({ resource }) => context.findResource(resource)));
}

/** lib/fixes replaces this fix if its edits contain a credential. */
function buildKeepFix(diff: FieldDiff): FixDescriptor {
  const edits = buildKeepEdits(diff);
  const step = edits
    ? 'If the edit is correct, commit it.'
    : 'The live value is masked. If the edit is correct, update the value at its source, such as a vault or an encrypted file.';
  return {
    title: 'Keep the edit',
    steps: [step],
    edits,
    overwritesTargetChange: diff.targetChange.state === 'changed',
  };
}

/** Includes the other fields of the same edit if the manifest would be invalid or more permissive without them. */
function buildKeepEdits(diff: FieldDiff): ManifestEdit[] | undefined {
  const listPath = findEditedPolicyList(diff);
  if (listPath) return [{ segments: listPath, value: getNestedField(diff.resource.live, ...listPath) }];
  const edits = (findReplacedFields(diff) ?? [diff]).map(buildAdoptLiveValueEdits);
  return edits.every((fieldEdits) => fieldEdits !== undefined) ? edits.flat() : undefined;
}

function buildRevertFix(diff: FieldDiff): FixDescriptor {
  const { context, resource, path, liveSegments, targetValue } = diff;
  const title = 'Revert the edit';
  const warning = 'The edit may be an incident mitigation, so check with its author first.';
  const replacedFields = findReplacedFields(diff);
  if (replacedFields) {
    return {
      title,
      steps: [
        warning,
        'An apply would keep the added field beside the one that it replaced, so patch the live object.',
      ],
      ...buildLivePatchStep(context, resource, replacedFields.map(buildRestoreLiveEdit)),
    };
  }
  const isUndeclared = diff.visibility === 'unseen' && diff.type === 'live-only';
  if (!isUndeclared && !diff.isListKeyChange) return { title, steps: [`${warning} Then sync.`], requiresSync: true };
  const step = isUndeclared
    ? `The manifest has never declared ${formatFieldPath(path)}, so remove it from the live object.`
    : `An apply would keep the edited item, because ${diff.key} is the list's merge key. Restore ${formatFieldPath(path)} in the live object.`;
  return {
    title,
    steps: [warning, step],
    ...buildLivePatchStep(context, resource, [{ segments: liveSegments, value: targetValue }]),
  };
}

/** A HorizontalPodAutoscaler does not scale a workload that has 0 replicas. */
function buildScaleUpFix({ context, resource, liveSegments }: FieldDiff, autoscaler: Autoscaler): FixDescriptor {
  const replicaCount = Math.max(autoscaler.minReplicas, 1);
  const command = buildKubectlCommand(['scale'], resource.ref, '--current-replicas=0', `--replicas=${replicaCount}`);
  return {
    title: `Scale the workload up to ${formatCount(replicaCount, 'replica')}`,
    steps: [
      'Confirm that the workload was not stopped intentionally. The autoscaler resumes when the count is above 0.',
    ],
    snippets: [buildKubectlWriteSnippet(context, 'Scale the workload', resource.ref, command)],
    liveEdits: [{ segments: liveSegments, value: replicaCount }],
  };
}
