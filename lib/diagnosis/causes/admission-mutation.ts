import { getNestedString, isObject } from '#lib/json/json.ts';
import type { Cause } from '../cause.ts';
import { mayBeSkippedOnSync } from '../evidence/active-rules.ts';
import { getNonStatusManagers } from '../evidence/ownership/field-managers.ts';
import { mayHaveUpdatedChart } from '../evidence/source/chart-version.ts';
import { isNondeterministicValue } from '../evidence/source/renders.ts';
import { isInSchema } from '../evidence/schema.ts';
import { mayBeGeneratorOutputs } from '../evidence/source/value-patterns.ts';
import type { FieldDiff } from '../field-diff.ts';
import { buildAdoptLiveValueEdits } from '../manifest-edits.ts';
import { describeLiveAndTargetValues } from '../messages/format-evidence.ts';

/** A `managedFields` entry that predates its object by more than this was restored from a backup. */
const RESTORE_THRESHOLD_MS = 60_000;

export const admissionMutation: Cause = {
  id: 'admission-mutation',
  verdict: 'noise',
  title: 'Admission mutation',
  headline: 'An admission webhook mutates applied values',
  explanation: 'A mutating admission webhook or policy changes the object each time Argo CD applies it.',
  detectionSummary:
    'The target value is unchanged, the render is deterministic and Argo CD is the only field manager, but a live value or list item differs from what was applied.',
  fixSummary: 'Declare the mutated value, or exclude the object from the webhook.',
  example: `kind: Pod
target: { spec: { containers: [{ name: web, image: 'nginx:1.29' }] } }
live: { spec: { containers: [{ name: web, image: 'mirror.example.com/nginx:1.29' }] } }`,
  isReproducedOnApply: true,
  detectFieldDiff(diff) {
    if (!diff.isManagedOnlyByGitOps || diff.targetChange.state !== 'unchanged') return undefined;
    if (wasRestoredFromBackup(diff) || !isMutation(diff)) return undefined;
    return {
      label: 'webhook',
      evidence: `${describeLiveAndTargetValues(diff)} No other manager has written the field since Argo CD applied it, so a mutating admission webhook or policy changed it.`,
      fixes: [
        {
          title: 'Declare the mutated value',
          steps: ['Set the mutated value in the manifest, or exclude this object from the webhook.'],
          edits: buildAdoptLiveValueEdits(diff),
        },
      ],
    };
  },
};

function isMutation(diff: FieldDiff): boolean {
  if (diff.type === 'live-only') return (diff.isListItem || diff.isFreeForm) && !mayBeSkippedOnSync(diff);
  if (diff.type === 'desired-only') {
    return (
      diff.fieldManagers.some(({ atomicAncestorPath }) => !atomicAncestorPath) &&
      isInSchema(diff) !== false &&
      !mayBeSkippedOnSync(diff)
    );
  }
  // A value without a manager was changed by a later write that records none, such as scaling to 0.
  if (diff.type !== 'changed' || diff.fieldManagers.length === 0 || diff.isMasked) return false;
  if (mayBeSkippedOnSync(diff)) return isSameImage(diff) && hasSameRepositoryAndTag(diff);
  if (isSameImage(diff) || diff.targetChange.isRecorded) return true;
  // Without last-applied, the render itself may have changed: a remote base, a republished chart or a timestamp.
  if (diff.key === 'image' || isObject(diff.targetValue)) return false;
  if (diff.context.app?.sourceTypes.some((type) => type === 'Plugin' || type === 'Kustomize')) return false;
  if (mayHaveUpdatedChart(diff)) return false;
  return !(isNondeterministicValue(diff) ?? mayBeGeneratorOutputs(diff));
}

/** A restored object has a new `creationTimestamp`, but the `managedFields` and values of an older apply. */
function wasRestoredFromBackup({ resource, context }: FieldDiff): boolean {
  const createdAtMs = Date.parse(getNestedString(resource.live, 'metadata', 'creationTimestamp') ?? '');
  return getNonStatusManagers(resource, context).some(
    ({ role, time = '' }) => role === 'gitops' && Date.parse(time) < createdAtMs - RESTORE_THRESHOLD_MS,
  );
}

/** Whether the live image is the target image in another registry or pinned to a digest. */
function isSameImage({ key, liveValue, targetValue }: FieldDiff): boolean {
  if (key !== 'image' || typeof liveValue !== 'string' || typeof targetValue !== 'string' || targetValue.includes('@'))
    return false;
  const [liveName, targetName] = [getImageNameAndTag(liveValue), getImageNameAndTag(targetValue)];
  return liveName === targetName || (liveValue.includes('@') && liveName === targetName.replace(/:.*/, ''));
}

function getImageNameAndTag(image: string): string {
  return image.replace(/@.*/, '').replace(/.*\//, '');
}

/** Rules out an unapplied commit that changed the image's repository or tag. */
function hasSameRepositoryAndTag({ liveValue, targetValue }: FieldDiff): boolean {
  const targetWithoutRegistry = String(targetValue).replace(/^[^/]*[.:][^/]*\//, '');
  return `/${String(liveValue).replace(/@.*/, '')}`.endsWith(`/${targetWithoutRegistry}`);
}
