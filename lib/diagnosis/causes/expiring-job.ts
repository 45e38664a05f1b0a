import { getNestedField } from '#lib/json/json.ts';
import type { Cause } from '../cause.ts';
import { wasCreatedBySync } from '../evidence/source/resource-creation.ts';
import { buildAnnotationEdit, HOOK_DELETE_POLICY_EDIT } from '../manifest-edits.ts';

const TTL_PATH = ['spec', 'ttlSecondsAfterFinished'];

export const expiringJob: Cause = {
  id: 'expiring-job',
  verdict: 'defect',
  title: 'Job deleted by its TTL',
  headline: 'A finished Job is deleted by its TTL',
  explanation:
    'Kubernetes deletes the finished Job, and Argo CD then reports it as missing. With self-heal, the Job runs repeatedly.',
  detectionSummary: 'A deployed Job is missing, has `ttlSecondsAfterFinished` and is not a hook.',
  fixSummary: 'Make the Job a hook, or remove the TTL.',
  example: `kind: Job
target: { spec: { ttlSecondsAfterFinished: 60 } }
live: null`,
  detectMissingResource(resource, context) {
    const ttlSeconds = getNestedField(resource.target, ...TTL_PATH);
    if (typeof ttlSeconds !== 'number' || wasCreatedBySync(context, resource) === false) return undefined;
    return {
      label: 'TTL expired',
      evidence: `The Job is deleted ${ttlSeconds} seconds after it finishes and is not a hook, so Argo CD reports it as missing. Ignore rules do not apply to missing resources.`,
      highlightPath: TTL_PATH,
      fixes: [
        {
          title: 'Make the Job a hook',
          steps: [
            'Argo CD does not compare hooks, and deletes them according to their delete policy. A hook runs on every sync, so the Job must be idempotent.',
          ],
          edits: [
            buildAnnotationEdit('argocd.argoproj.io/hook', 'Sync'),
            HOOK_DELETE_POLICY_EDIT,
            { segments: TTL_PATH },
          ],
        },
        {
          title: 'Keep the finished Job',
          steps: [
            'If the Job must not run on every sync, remove the TTL. The Job runs once more when it is recreated.',
          ],
          edits: [{ segments: TTL_PATH }],
        },
      ],
    };
  },
};
