import { getNestedObject, type JsonObject } from '#lib/json/json.ts';
import { getAnnotation, getResourceRef } from '#lib/kubernetes/resource.ts';
import { formatList } from '#lib/utils/format.ts';
import type { Cause, LocatedDetection } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { wasCreatedBySync } from '../evidence/source/resource-creation.ts';
import { buildAnnotationEdit } from '../manifest-edits.ts';
import { describeValue } from '../messages/describe-value.ts';

/** In order of precedence: Argo CD's annotation overrides Helm's. */
const HOOK_PHASES_BY_ANNOTATION: Record<string, string[]> = {
  'argocd.argoproj.io/hook': ['PreSync', 'Sync', 'PostSync', 'SyncFail', 'PreDelete', 'PostDelete', 'Skip'],
  'helm.sh/hook': [
    ...['install', 'upgrade', 'delete', 'rollback'].flatMap((event) => [`pre-${event}`, `post-${event}`]),
    ...['test', 'test-success', 'test-failure', 'crd-install'],
  ],
};
const HOOK_ANNOTATION_PATTERN = /^(argocd\.argoproj\.io\/(hook|hook-delete-policy|sync-wave)|helm\.sh\/hook(-.+)?)$/;
const POD_ANNOTATIONS_PATH = ['spec', 'template', 'metadata', 'annotations'];

export const misplacedHook: Cause = {
  id: 'misplaced-hook',
  verdict: 'defect',
  requiresFullScan: true,
  title: 'Invalid hook annotation',
  headline: 'A hook annotation is misplaced or misspelled',
  explanation:
    "Argo CD reads hook annotations only from the object's own metadata, and the phase must match exactly. An ignore rule cannot fix this.",
  detectionSummary:
    'A missing Job has hook annotations on its pod template, or a manifest specifies a hook phase that does not exist.',
  fixSummary: "Move the annotations to the Job's own metadata, or correct the phase.",
  example: `kind: Job
target: { spec: { template: { metadata: { annotations: { helm.sh/hook: pre-install } } } } }
live: null`,
  detectMissingResource(resource, context) {
    const podAnnotations = Object.entries(getNestedObject(resource.target, ...POD_ANNOTATIONS_PATH));
    const misplaced = podAnnotations.filter(([key]) => HOOK_ANNOTATION_PATTERN.test(key));
    const misplacedKeys = misplaced.map(([key]) => key);
    const hookKey = misplacedKeys.find((key) => key.endsWith('/hook'));
    if (!hookKey || wasCreatedBySync(context, resource) === false) return undefined;
    const { kind } = resource.ref;
    return {
      label: 'misplaced hook',
      evidence: `${formatList(misplacedKeys)} ${misplaced.length > 1 ? 'are' : 'is'} set on the pod template, which Argo CD does not check for hooks. The ${kind} is therefore a regular resource, and is reported as missing each time it is cleaned up. Ignore rules do not apply to missing resources.`,
      highlightPath:
        misplaced.length === podAnnotations.length ? POD_ANNOTATIONS_PATH : [...POD_ANNOTATIONS_PATH, hookKey],
      fixes: [
        {
          title: `Move the annotations to the ${kind}`,
          steps: [
            `Move the annotations from the pod template to the ${kind}'s own metadata. A hook runs on every sync, so the ${kind} must be idempotent.`,
          ],
          edits: misplaced.flatMap(([key, value]) => [
            buildAnnotationEdit(key, value),
            { segments: [...POD_ANNOTATIONS_PATH, key] },
          ]),
        },
      ],
    };
  },
  detectInApp: (context) =>
    (context.observation.fetchedEvidence.rendered ?? []).flatMap((manifest) => detectInvalidPhase(manifest, context)),
};

function detectInvalidPhase(manifest: JsonObject, { app }: DiagnosisContext): LocatedDetection[] {
  const [key = '', validPhases = []] =
    Object.entries(HOOK_PHASES_BY_ANNOTATION).find(([name]) => getAnnotation(manifest, name) !== undefined) ?? [];
  const value = getAnnotation(manifest, key);
  if (value === undefined || value.split(',').some((phase) => validPhases.includes(phase.trim()))) return [];
  const intendedPhase = validPhases.find((phase) => normalizePhase(phase) === normalizePhase(value));
  const ref = getResourceRef(manifest);
  return [
    {
      resource: { ...ref, namespace: ref.namespace || (app?.destination.namespace ?? '') },
      field: null,
      visibility: 'unseen',
      label: 'invalid hook phase',
      evidence: `${key} is ${describeValue(value)}, which is not a valid phase. Argo CD skips this ${ref.kind} without reporting an error.`,
      fixes: [
        {
          title: 'Correct the phase',
          steps: [`Use one of ${validPhases.join(', ')}. The hook has never run, so review what it does first.`],
          edits: intendedPhase ? [buildAnnotationEdit(key, intendedPhase)] : undefined,
        },
      ],
    },
  ];
}

function normalizePhase(phase: string): string {
  return phase.toLowerCase().replace(/[^a-z]/g, '');
}
