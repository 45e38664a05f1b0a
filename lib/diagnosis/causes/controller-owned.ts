import { getNestedField, getNestedObject, isDeeplyEmpty } from '#lib/json/json.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { findFieldOwners } from '#lib/kubernetes/managed-fields.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { joinSentences } from '#lib/utils/format.ts';
import type { Cause, FixDescriptor } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { mayBeSkippedOnSync } from '../evidence/active-rules.ts';
import { countDistinctFields, getFieldDiffsInList } from '../evidence/ownership/atomic-list.ts';
import { classifyFieldManager, hasManualEdits } from '../evidence/ownership/field-managers.ts';
import { hasSeveralUpdates, isSecondGeneration } from '../evidence/ownership/missing-fields.ts';
import type { ClassifiedManagerEntry, FieldDiff } from '../field-diff.ts';
import { isInSchema, isRequiredField } from '../evidence/schema.ts';
import { buildAdoptLiveValueEdits, buildRemoveFieldEdits } from '../manifest-edits.ts';
import { describeLiveAndTargetValues, formatManager } from '../messages/format-evidence.ts';
import { buildIgnoreRuleFix } from '../messages/ignore-rule-fix.ts';
import { buildExclusionStep } from '../messages/live-steps.ts';
import { buildReleaseFieldStep } from '../messages/release-field-step.ts';

export const controllerOwned: Cause = {
  id: 'controller-owned',
  verdict: 'noise',
  title: 'Managed by a controller',
  headline: 'A controller manages a declared field',
  explanation: 'A controller in the cluster writes this field, and writes it again after each sync.',
  detectionSummary:
    "The field manager is a known controller, updates a status, matches the object's API group or is referenced by the object's metadata. A controller-like name alone is not sufficient.",
  fixSummary:
    'Remove the field from the manifest, or declare the value that the controller sets. Ignore a required field, and remove a placeholder Secret from the source without pruning it.',
  example: `kind: ValidatingWebhookConfiguration
target: { webhooks: [{ name: validation.istio.io, failurePolicy: Ignore }] }
live: { webhooks: [{ name: validation.istio.io, failurePolicy: Fail }] }
managers: { pilot-discovery: [/webhooks/0/failurePolicy] }`,
  chartValues: [
    {
      chart: /^(base|istiod)$/,
      path: /\/failurePolicy$/,
      values: { base: { validationFailurePolicy: 'Fail' } },
      effect: 'The chart then renders the failurePolicy that Istio sets when istiod is ready.',
    },
  ],
  detectFieldDiff(diff) {
    if (diff.type === 'reordered' || diff.findFieldManager('user', 'unknown')) return undefined;
    const controller = diff.findFieldManager('controller');
    if (!isAggregatedRule(diff) && !(controller && isWrittenBy(controller, diff))) return undefined;
    return {
      label: controller?.displayName ?? 'aggregated',
      evidence: joinSentences(
        describeLiveAndTargetValues(diff),
        controller
          ? `The field is managed by ${formatManager(controller, diff.context)}.`
          : 'Kubernetes sets the rules of an aggregated ClusterRole.',
        controller?.controllerEvidence && `That manager ${controller.controllerEvidence}, so it is a controller.`,
      ),
      fieldManager: controller?.name,
      isVolatile: true,
      fixes: buildFixes(diff, controller),
    };
  },
};

function isAggregatedRule({ keys, resource }: FieldDiff): boolean {
  return keys[0] === 'rules' && getNestedField(resource.target, 'aggregationRule') !== undefined;
}

function isWrittenBy(controller: ClassifiedManagerEntry, diff: FieldDiff): boolean {
  if (!diff.isTargetUnchanged) {
    // If Argo CD also manages a live-only item, a commit removed it, whatever the controller added to it.
    const isAddedByController = diff.type === 'live-only' && !controller.isAtomic && !diff.findFieldManager('gitops');
    if (!isAddedByController) return false;
  }
  if (!controller.atomicAncestorPath) return true;
  // `managedFields` assigns an atomic list to its last manager, including any earlier user edits in it.
  const fieldPattern = controller.knownController?.fieldPattern;
  if (fieldPattern)
    return fieldPattern.test([...diff.keys, diff.type === 'changed' ? '' : JSON.stringify(diff.liveValue)].join('.'));
  if (mayBeSkippedOnSync(diff) || hasManualEdits(diff.resource, diff.context)) return false;
  if (isSecondGeneration(diff) || (diff.type === 'live-only' && !diff.isListItem && isDeeplyEmpty(diff.liveValue)))
    return true;
  // The only differing field can be a user's if the controller's own writes canceled out. Self-heal would revert it.
  if (hasSeveralUpdates(diff) && !diff.context.app?.automated?.selfHeal) return false;
  return countDistinctFields(getFieldDiffsInList(diff, controller.atomicAncestorPath.length)) <= 1;
}

function buildFixes(diff: FieldDiff, controller: ClassifiedManagerEntry | undefined): FixDescriptor[] {
  if (diff.isMasked) return [buildSecretFix(diff)];
  if (diff.targetValue !== undefined && isRequiredField(diff))
    return [
      buildIgnoreRuleFix(
        diff.context,
        'The manifest is invalid without this field, and the controller sets its value.',
      ),
    ];
  const hints = controller?.knownController?.hint ? [controller.knownController.hint] : [];
  const removeFix = buildRemoveFix(diff, hints);
  const adoptFix = {
    title: "Declare the controller's value",
    steps: [...hints, 'If the value is stable, set it in the manifest. Otherwise add an ignore rule for the field.'],
    edits: buildAdoptLiveValueEdits(diff),
  };
  // An apply replaces an atomic list, so omitting one of its fields only resets that field to its default.
  if (diff.targetValue === undefined || controller?.atomicAncestorPath) return [adoptFix];
  return isAggregatedRule(diff) ? [removeFix] : [removeFix, adoptFix];
}

function buildRemoveFix(diff: FieldDiff, hints: string[]): FixDescriptor {
  // Removing one list item from last-applied would change the indexes of the others.
  const releaseStep = diff.isListItem || diff.liveValue === undefined ? undefined : buildReleaseFieldStep(diff);
  const mayBeRequired = !isBuiltInKind(diff.resource.ref) && !diff.isFreeForm && isInSchema(diff) === undefined;
  const steps = [
    mayBeRequired &&
      'Check with `kubectl explain` that the field is optional, because its CRD is not in this app. Ignore a required field instead.',
    releaseStep &&
      joinSentences(
        diff.context.app?.automated && 'Disable auto-sync until the last step is complete.',
        `Remove ${formatFieldPath(diff.path)} from the last-applied annotation with the command below, and do not sync before the commit. Without this step, the next sync deletes the controller's value.`,
      ),
    'Remove the field so that only the controller manages it.',
  ];
  return {
    title: 'Remove the field from the manifest',
    steps: [...hints, ...steps.filter((step) => typeof step === 'string')],
    edits: buildRemoveFieldEdits(diff),
    ...releaseStep,
  };
}

/** Removing a key from the manifest would also remove the controller's value from the live Secret. */
function buildSecretFix({ context, resource }: FieldDiff): FixDescriptor {
  if (!context.memoize(isPlaceholderSecret, resource))
    return buildIgnoreRuleFix(context, 'Do not remove the key from the manifest, because that deletes its live value.');
  return {
    title: 'Remove the placeholder Secret from the source without pruning it',
    steps: [
      'Annotate the live Secret with the command below. Then remove the whole Secret from the source, not only its keys, which would delete their live values.',
      'Configure the controller to create the Secret, so that it also exists in a new cluster.',
    ],
    ...buildExclusionStep(context, resource),
    removesManifest: true,
  };
}

/** Whether a controller manages every key that the manifest declares. */
function isPlaceholderSecret(context: DiagnosisContext, resource: ObservedResource): boolean {
  return Object.keys(getNestedObject(resource.target, 'data')).every((key) =>
    findFieldOwners(resource.live ?? {}, ['data', key]).some(
      (entry) => classifyFieldManager(entry, resource, context).role === 'controller',
    ),
  );
}
