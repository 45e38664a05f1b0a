import { findPodDependencies } from '#lib/kubernetes/pod-dependencies.ts';
import { formatResourceName, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { formatList } from '#lib/utils/format.ts';
import type { Cause, FixDescriptor } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import {
  buildArgocdSnippet,
  buildKubectlReadSnippet,
  getResourceArguments,
  getResourceFlags,
} from '../messages/commands.ts';
import { formatTimeAgo } from '../messages/format-evidence.ts';

export const stuckHook: Cause = {
  id: 'stuck-hook',
  verdict: 'defect',
  title: 'Hook is stuck',
  headline: 'A sync is stuck on a hook',
  explanation: 'The sync is waiting for a hook that does not complete. No other sync of the app can start until then.',
  detectionSummary: 'The operation has been running for more than three minutes and is waiting for a hook.',
  fixSummary: 'Determine why the hook hangs, then terminate the operation.',
  example: `kind: Job
hook: { hookType: PreSync, hookPhase: Running }
runningOperation: waiting for completion of hook batch/Job/web`,
  detectFailure({ stage, message, resource }, context) {
    if (stage !== 'running' || !/(completion|deletion) of hook/.test(message)) return undefined;
    const awaitedEvent = message.includes('deletion') ? 'be deleted' : 'complete';
    const evidence = `The sync started ${formatTimeAgo(context.app?.operation?.startedAt, context)} and is still waiting for this hook to ${awaitedEvent}.`;
    const dependencies = resource && awaitedEvent === 'complete' ? findMissingDependencies(resource, context) : [];
    if (dependencies.length > 0) {
      return {
        label: 'stuck',
        evidence: `${evidence} Its pod needs ${formatList(dependencies.map(formatResourceName))}, which the app creates only after the hook.`,
        fixes: [buildDependencyFix(dependencies, context)],
      };
    }
    return {
      label: 'stuck',
      evidence,
      fixes: [
        {
          title: 'Inspect the hook, then terminate the sync',
          steps: [
            'Common causes are a pod that cannot start, a sidecar that never exits, and a finalizer. Set activeDeadlineSeconds on a Job so that it fails instead of hanging.',
          ],
          snippets: [
            ...(resource
              ? [buildKubectlReadSnippet(context, 'Inspect the hook', 'describe', ...getResourceArguments(resource))]
              : []),
            buildArgocdSnippet(context, 'Terminate the sync', 'terminate-op'),
          ],
        },
      ],
    };
  },
};

/** Returns the resources of the app that the hook's pod needs and that do not exist yet. */
function findMissingDependencies(hookRef: ResourceRef, context: DiagnosisContext): ResourceRef[] {
  const manifest = context.findRenderedManifest('rendered', hookRef);
  const dependencies = manifest ? findPodDependencies(hookRef, manifest) : [];
  const resources = new Set(dependencies.flatMap((ref) => context.findResource(ref) ?? []));
  return [...resources].filter(({ live }) => !live).map(({ ref }) => ref);
}

function buildDependencyFix(dependencies: ResourceRef[], context: DiagnosisContext): FixDescriptor {
  return {
    title: "Create the hook's dependencies first",
    steps: [
      `Terminate the sync, then sync only ${formatList(dependencies.map(formatResourceName))}. A selective sync does not run hooks. Then sync the whole app.`,
      'Argo CD also runs a Helm pre-upgrade hook on the first install. If the hook is needed only for upgrades, disable it until then.',
    ],
    snippets: [
      buildArgocdSnippet(context, 'Terminate the sync', 'terminate-op'),
      buildArgocdSnippet(context, 'Sync only the dependencies', 'sync', ...getResourceFlags(dependencies)),
    ],
  };
}
