import { getNestedField, getNestedObject, getNestedString } from '#lib/json/json.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { findImmutableChanges } from '#lib/kubernetes/validation/immutable-fields.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { hasSyncOption } from '#lib/model/sync-options.ts';
import { formatTruncatedList, joinSentences } from '#lib/utils/format.ts';
import { formatShellCommand } from '#lib/utils/shell-quote.ts';
import type { Cause, FixDescriptor } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { parseInvalidFieldPaths } from '../evidence/failures.ts';
import { FieldDiff } from '../field-diff.ts';
import {
  buildAdoptLiveValueEdits,
  buildRemoveFieldEdits,
  buildSyncOptionEdits,
  HOOK_DELETE_POLICY_EDIT,
  isAllocatedValue,
} from '../manifest-edits.ts';
import { buildKubectlCommand, buildKubectlWriteSnippet } from '../messages/commands.ts';
import { buildDeleteStep } from '../messages/live-steps.ts';
import { buildReleaseFieldStep } from '../messages/release-field-step.ts';
import { getVisibleDifferences } from '../resource-diffs.ts';

const IMMUTABLE_ERROR_PATTERN =
  /is immutable|are immutable|may not change once set|may not be (updated|changed)|cannot (change|be (updated|changed|modified))|updates to .* are forbidden|pod updates may not change|can not be less than/i;

const DELETE_OLD_HOOK_FIX: FixDescriptor = {
  title: 'Delete the previous hook before each run',
  steps: ['Setting any delete policy overrides the default, BeforeHookCreation. Add it explicitly.'],
  edits: [HOOK_DELETE_POLICY_EDIT],
};

const DATA_KIND_PATTERN = /^(PersistentVolume(Claim)?|CustomResourceDefinition|Namespace)$/;

const ORPHAN_STEPS = new Map([
  [
    'Deployment',
    'With --cascade=orphan, the pods keep running. ReplicaSets that the new selector does not match are not adopted, so delete them when the new pods are ready.',
  ],
  [
    'DaemonSet',
    'With --cascade=orphan, the pods keep running. Pods that the new selector does not match are not adopted, and can hold a host port that their replacements need. Delete them after the sync, one node at a time.',
  ],
  [
    'StatefulSet',
    'With --cascade=orphan, the pods keep running. They need the labels of the new selector, or they are not adopted and block their replacements. If that changes a label that a Service selects, the pods get no traffic until the sync updates the Service. Existing claims are kept, and keep their size.',
  ],
]);

export const immutableField: Cause = {
  id: 'immutable-field',
  verdict: 'defect',
  predictedFailure: { type: 'immutable-field', error: 'Invalid value: field is immutable' },
  title: 'Immutable field',
  headline: 'A manifest changes an immutable field',
  explanation: 'Some fields cannot be updated after an object is created. Changing one requires a new object.',
  detectionSummary: 'The sync error reports that a field is immutable, or that updates to it are forbidden.',
  fixSummary: 'Declare the live value, or delete and recreate the object.',
  example: `kind: Deployment
deployed: { spec: { selector: { matchLabels: { app: web } } } }
target: { spec: { selector: { matchLabels: { app: shop } } } }
syncError: 'Deployment.apps "web" is invalid: spec.selector: Invalid value: {}: field is immutable'`,
  detectFailure({ message, resource, result }, context) {
    if (!IMMUTABLE_ERROR_PATTERN.test(message)) return undefined;
    const diffs = findImmutableDiffs(context.findResource(resource), context);
    const paths = diffs.length > 0 ? diffs.map(({ path }) => formatFieldPath(path)) : parseInvalidFieldPaths(message);
    return {
      label: 'immutable',
      evidence: joinSentences(
        `The API server rejected an update to ${formatTruncatedList(paths) || 'a field'}, which is immutable.`,
        result?.hookType &&
          'The hook from an earlier sync still exists, and its delete policy does not remove it first.',
        message.includes('error when replacing') && 'Replace=true without Force=true is still an update.',
        hasSyncOption(context.app, 'Force=true') &&
          "Argo CD reads Force=true from the resource's annotation, not from the app's sync options.",
      ),
      fixes: result?.hookType ? [DELETE_OLD_HOOK_FIX] : buildFixes(resource, diffs, context),
    };
  },
};

/** Returns the differences in Argo CD's diff that are in immutable fields of a built-in kind. */
function findImmutableDiffs(resource: ObservedResource | undefined, context: DiagnosisContext): FieldDiff[] {
  if (!resource?.live) return [];
  const { sides, differences } = getVisibleDifferences(resource);
  return findImmutableChanges(resource.ref, resource.live, differences)
    .map((difference) => new FieldDiff(context, resource, sides, difference, 'diff'))
    .filter(({ liveValue, targetValue }) => liveValue !== undefined || targetValue !== undefined);
}

function buildFixes(ref: ResourceRef | null, diffs: FieldDiff[], context: DiagnosisContext): FixDescriptor[] {
  const paths = formatTruncatedList(diffs.map(({ path }) => formatFieldPath(path))) || 'the field';
  // Has no edits, because only the author of the commit can decide to revert it.
  const revertFix = {
    title: 'Revert the field',
    steps: [`If the change was unintended, restore the live value of ${paths} in the manifest.`],
  };
  if (!ref) return [revertFix];
  const recreateFix = buildRecreateFix(ref, context);
  const [diff, otherDiff] = diffs;
  if (diff && !otherDiff && isAllocatedValue(diff)) {
    const releaseStep = buildReleaseFieldStep(diff);
    const omitFix = {
      title: 'Omit the field from the manifest',
      steps: [
        `The cluster allocated ${paths}, and the manifest's empty value tries to unset it.`,
        ...(releaseStep ? ['Remove the field from last-applied with the command below before you commit.'] : []),
      ],
      edits: buildRemoveFieldEdits(diff),
      ...releaseStep,
    };
    return [omitFix, recreateFix];
  }
  if (diff && diffs.every(isSetInCluster)) {
    const declareFix = {
      title: 'Declare the live value',
      steps: [
        `The source has not changed ${paths}. The live value was set in the cluster, and a sync cannot undo that.`,
      ],
      edits: diffs.flatMap((fieldDiff) => buildAdoptLiveValueEdits(fieldDiff) ?? buildRemoveFieldEdits(fieldDiff)),
    };
    return [declareFix, recreateFix];
  }
  const mayLoseData = DATA_KIND_PATTERN.test(ref.kind) || describeDeletionLoss(context.findResource(ref));
  return mayLoseData ? [revertFix, recreateFix] : [recreateFix, revertFix];
}

function isSetInCluster(diff: FieldDiff): boolean {
  if (diff.targetChange.state === 'changed') return false;
  return (
    diff.type === 'live-only' ||
    (diff.isTargetUnchanged && diff.type === 'changed' && !diff.isManagedOnlyByGitOps && !diff.isMasked)
  );
}

/** Describes the state that a sync does not restore after the live object is deleted. */
function describeDeletionLoss(resource: ObservedResource | undefined): string | undefined {
  if (!resource?.live) return undefined;
  const { ref, live, target } = resource;
  if (!isBuiltInKind(ref))
    return `The controller of a ${ref.kind} can delete what it created for it, including data and cloud resources. Back that up first.`;
  if (ref.kind === 'Service' && getNestedField(live, 'spec', 'type') === 'LoadBalancer')
    return 'The load balancer is deleted too, and its replacement can have another address.';
  const declaredData = { ...getNestedObject(target, 'data'), ...getNestedObject(target, 'stringData') };
  const undeclaredKeys = Object.keys(getNestedObject(live, 'data')).filter((key) => !Object.hasOwn(declaredData, key));
  return undeclaredKeys.length > 0
    ? `The deletion loses keys that the manifest does not declare: ${formatTruncatedList(undeclaredKeys)}. Back them up first.`
    : undefined;
}

function buildRecreateFix(ref: ResourceRef, context: DiagnosisContext): FixDescriptor {
  if (ref.kind === 'Job') {
    return {
      title: 'Delete and recreate the Job on each sync',
      steps: ["Add both options to the Job's sync options annotation. The Job must be idempotent."],
      edits: buildSyncOptionEdits(context.findResource(ref), 'Force=true', 'Replace=true'),
    };
  }
  if (DATA_KIND_PATTERN.test(ref.kind)) {
    return {
      title: 'Migrate to a new object',
      steps: [
        `Deleting a ${ref.kind} deletes its contents. Revert the field, add a new object with a different name, and migrate the data.`,
      ],
    };
  }
  const labelCommand = buildLabelPodsCommand(context.findResource(ref));
  const orphanStep = ORPHAN_STEPS.get(ref.kind);
  const loss = describeDeletionLoss(context.findResource(ref));
  return {
    title: 'Delete the object, then sync',
    steps: [
      ...(loss ? [loss] : []),
      orphanStep ??
        'The object and anything that depends on it are unavailable until it is recreated. Confirm that this is acceptable.',
    ],
    ...buildDeleteStep(context, ref, ...(orphanStep ? ['--cascade=orphan'] : [])),
    ...(labelCommand && {
      snippets: [
        buildKubectlWriteSnippet(
          context,
          'Delete the live object and label its pods',
          ref,
          `${buildKubectlCommand(['delete'], ref, '--cascade=orphan')} &&\n${labelCommand}`,
        ),
      ],
    }),
    requiresSync: true,
  };
}

/** Gives a StatefulSet's pods the labels of its new selector, so that it adopts them and replaces them in order. */
function buildLabelPodsCommand(resource: ObservedResource | undefined): string | undefined {
  if (resource?.ref.kind !== 'StatefulSet') return undefined;
  const { ref, live, target } = resource;
  const labels = Object.entries(getNestedObject(target, 'spec', 'selector', 'matchLabels'))
    .filter(([key, value]) => getNestedField(live, 'spec', 'selector', 'matchLabels', key) !== value)
    .map(([key, value]) => `${key}=${String(value)}`);
  const revisions = new Set(
    ['currentRevision', 'updateRevision'].flatMap((key) => getNestedString(live, 'status', key) ?? []),
  );
  if (labels.length === 0 || revisions.size === 0) return undefined;
  const selector = `controller-revision-hash in (${[...revisions].join()})`;
  return formatShellCommand(
    'kubectl',
    'label',
    'pods',
    '-n',
    ref.namespace,
    '-l',
    selector,
    '--overwrite',
    '--',
    ...labels,
  );
}
