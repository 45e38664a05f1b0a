import { getNestedArray, getNestedString } from '#lib/json/json.ts';
import { findPodDependencies } from '#lib/kubernetes/pod-dependencies.ts';
import { formatResourceName, getResourceKey } from '#lib/kubernetes/resource.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { getSyncWave, SYNC_WAVE_ANNOTATION } from '#lib/model/sync-options.ts';
import { formatList, joinSentences } from '#lib/utils/format.ts';
import type { Cause, FixDescriptor } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import type { AppFailure } from '../evidence/failures.ts';
import { buildAnnotationEdit } from '../manifest-edits.ts';
import { buildArgocdSnippet, buildKubectlReadSnippet, getResourceArguments } from '../messages/commands.ts';
import { formatTimeAgo } from '../messages/format-evidence.ts';
import { FINALIZER_STEP } from '../messages/prune-detection.ts';

interface Blocker {
  reason: string;
  fix: FixDescriptor;
}

export const stuckSync: Cause = {
  id: 'stuck-sync',
  verdict: 'defect',
  title: 'Sync is stuck',
  headline: 'A sync is stuck',
  explanation:
    'The sync is waiting for a resource to become healthy or to be deleted, or for a confirmation. No other sync of the app can start until then.',
  detectionSummary: 'The operation has been running for more than three minutes, and is not waiting for a hook.',
  fixSummary: 'Remove what blocks the sync, such as the wave order or a finalizer, and terminate the operation.',
  example: `kind: Deployment
runningOperation: waiting for healthy state of apps/Deployment/web`,
  detectFailure(failure, context) {
    if (failure.stage !== 'running') return undefined;
    const { reason, fix } = findBlocker(failure, context);
    const age = formatTimeAgo(context.app?.operation?.startedAt, context);
    return { label: 'stuck', evidence: `The sync started ${age} and is still running. ${reason}`, fixes: [fix] };
  },
};

function findBlocker({ message, resource: ref }: AppFailure, context: DiagnosisContext): Blocker {
  const resource = context.findResource(ref);
  const terminateSnippet = buildArgocdSnippet(context, 'Terminate the sync', 'terminate-op');
  const snippets = [
    ref
      ? buildKubectlReadSnippet(context, 'Inspect the resource', 'describe', ...getResourceArguments(ref))
      : buildArgocdSnippet(context, 'Show the operation', 'get', '--show-operation'),
    terminateSnippet,
  ];
  if (message.includes('pruning confirmation')) {
    return {
      reason: 'The sync is waiting for confirmation to prune a resource that has Prune=confirm.',
      fix: {
        title: 'Confirm the deletion, or terminate the sync',
        steps: [
          "Review every resource that the sync would prune. To delete them, click Confirm Pruning in Argo CD's UI. To keep them, terminate the sync.",
        ],
        snippets,
      },
    };
  }
  if (message.includes('waiting for deletion')) {
    const finalizers = getNestedArray(resource?.live, 'metadata', 'finalizers').map(String);
    return {
      reason: joinSentences(
        'The sync is waiting for this resource to be deleted.',
        finalizers.length > 0 && `The deletion is blocked by ${formatList(finalizers)} in metadata.finalizers.`,
      ),
      fix: {
        title: 'Unblock the deletion, or terminate the sync',
        steps: [FINALIZER_STEP],
        snippets,
      },
    };
  }
  const deadlock = resource && findWaveDeadlock(resource, context);
  if (deadlock) {
    return {
      reason: deadlock.reason,
      fix: {
        title: 'Put both resources in one sync wave, and terminate the sync',
        steps: [`Commit sync wave ${deadlock.wave} for this resource. Then terminate the sync, and start a new one.`],
        edits: [buildAnnotationEdit(SYNC_WAVE_ANNOTATION, String(deadlock.wave))],
        snippets: [terminateSnippet],
        terminatesOperation: true,
      },
    };
  }
  return {
    reason: message.includes('healthy state')
      ? 'The sync is waiting for this resource to become healthy before it applies the next wave.'
      : "Argo CD's message states what the sync is waiting for.",
    fix: {
      title: 'Inspect the resource, then terminate the sync',
      steps: [
        'A slow rollout completes without action. Otherwise fix the cause and terminate the sync, because a running sync does not pick up new commits.',
      ],
      snippets,
    },
  };
}

/** Finds a missing resource in a later wave without which `resource` cannot become healthy. */
function findWaveDeadlock(resource: ObservedResource, context: DiagnosisContext) {
  const laterResources = context.observation.resources.filter(
    ({ live, target }) => !live && target && getSyncWave(target) > getSyncWave(resource.target),
  );
  const dependencyKeys = getDependencyKeys(resource);
  const dependencies = laterResources.filter(({ ref }) => dependencyKeys.has(getResourceKey(ref)));
  const isUnboundClaim =
    resource.ref.kind === 'PersistentVolumeClaim' && getNestedString(resource.live, 'status', 'phase') !== 'Bound';
  const consumers = isUnboundClaim
    ? laterResources.filter((later) => getDependencyKeys(later).has(getResourceKey(resource.ref)))
    : [];
  const compareWaves = (a: ObservedResource, b: ObservedResource) => getSyncWave(a.target) - getSyncWave(b.target);
  const other = dependencies.sort(compareWaves).at(-1) ?? consumers.sort(compareWaves)[0];
  if (!other) return undefined;
  const wave = getSyncWave(other.target);
  const location = `${formatResourceName(other.ref)}, which is in the later wave ${wave}`;
  return {
    wave,
    reason: isUnboundClaim
      ? `The sync is waiting for this claim to be bound. With volumeBindingMode WaitForFirstConsumer, that requires a pod of ${location}.`
      : `The sync is waiting for this workload to become healthy, but its pods need ${location}.`,
  };
}

function getDependencyKeys({ ref, target }: ObservedResource): Set<string> {
  return new Set(target ? findPodDependencies(ref, target).map(getResourceKey) : []);
}
