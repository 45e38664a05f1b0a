import { getNestedArray, getNestedField } from '#lib/json/json.ts';
import { getAnnotation } from '#lib/kubernetes/resource.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { getPruneOption } from '#lib/model/sync-options.ts';
import { formatList } from '#lib/utils/format.ts';
import type { Detection, FixDescriptor } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { buildKubectlReadSnippet, getResourceArguments } from './commands.ts';
import { buildDeleteStep, buildExclusionStep } from './live-steps.ts';

const REMOVAL_EVIDENCE = 'The resource was removed from the source.';

export const FINALIZER_STEP =
  "Check that the finalizer's controller is running, and that nothing still uses the resource. Removing a finalizer manually skips its cleanup.";

/** Describes a deployed resource that the source no longer has, according to its prune settings. */
export function describeRemovedResource(
  resource: ObservedResource,
  context: DiagnosisContext,
): Pick<Detection, 'evidence' | 'fixes'> {
  const finalizers = getNestedArray(resource.live, 'metadata', 'finalizers').map(String);
  if (finalizers.length > 0 && getNestedField(resource.live, 'metadata', 'deletionTimestamp')) {
    const snippet = buildKubectlReadSnippet(
      context,
      'Inspect the resource',
      'describe',
      ...getResourceArguments(resource.ref),
    );
    return {
      evidence: `${REMOVAL_EVIDENCE} Its deletion has begun, and is waiting for ${formatList(finalizers)} in metadata.finalizers.`,
      fixes: [
        {
          title: 'Unblock the deletion',
          steps: ['Another sync does not complete the deletion.', FINALIZER_STEP],
          snippets: [snippet],
        },
      ],
    };
  }
  const pruneOption = resource.live && getPruneOption(context.app, resource.live);
  const buildKeepFix = (): FixDescriptor => ({
    title: 'Keep the resource',
    steps: ['Annotate the live object, so that Argo CD does not prune it or report the app as OutOfSync.'],
    ...buildExclusionStep(context, resource),
  });
  if (pruneOption === 'false') {
    const deleteFix = {
      title: 'Delete the resource manually',
      steps: ['Prune=false marks a resource that was meant to be kept. Back up its data before you delete it.'],
      ...buildDeleteStep(context, resource.ref),
    };
    return {
      evidence: `${REMOVAL_EVIDENCE} Prune=false prevents its deletion, so the app remains OutOfSync after a sync.`,
      fixes: [buildKeepFix(), deleteFix],
    };
  }
  const pruneFix: FixDescriptor = {
    title: 'Delete the resource by syncing with pruning',
    steps: [
      'Confirm that the resource is no longer needed, then sync with pruning.',
      ...(pruneOption === 'confirm' ? ["Prune=confirm requires a confirmation in Argo CD's UI during the sync."] : []),
    ],
    requiresSync: true,
  };
  if (getAnnotation(resource.live, 'helm.sh/resource-policy') !== 'keep')
    return { evidence: REMOVAL_EVIDENCE, fixes: [pruneFix] };
  return {
    evidence: `${REMOVAL_EVIDENCE} Its annotation helm.sh/resource-policy: keep does not prevent pruning. Only Prune=false does.`,
    fixes: [buildKeepFix(), pruneFix],
  };
}
