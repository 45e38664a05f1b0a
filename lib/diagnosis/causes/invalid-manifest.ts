import { formatList } from '#lib/utils/format.ts';
import type { Cause, Detection } from '../cause.ts';
import { parseInvalidFieldPaths } from '../evidence/failures.ts';
import { findLiveConflict } from '../evidence/live-conflicts.ts';
import { buildLiveConflictFix } from '../messages/live-conflict-fix.ts';

const VALIDATION_ERROR_PATTERN = /is invalid|Invalid value|Required value|Unsupported value|violates PodSecurity/;

export const invalidManifest: Cause = {
  id: 'invalid-manifest',
  verdict: 'defect',
  predictedFailure: { type: 'invalid', error: 'Invalid value' },
  title: 'Invalid manifest',
  headline: 'The cluster rejects a manifest',
  explanation: 'The API server or an admission policy validated the manifest and rejected it.',
  detectionSummary: 'The sync error is a validation error or an admission denial that no other cause matches.',
  fixSummary: 'Correct the field that the error names.',
  example: `kind: Service
deployed: { spec: { ports: [{ port: 80 }] } }
target: { spec: { ports: [{ port: 80000 }] } }
syncError: 'Service "web" is invalid: spec.ports[0].port: Invalid value: 80000: must be between 1 and 65535'`,
  detectFailure(failure, context) {
    const { message } = failure;
    const policy = /(?:admission webhook|ValidatingAdmissionPolicy) ["']([^"']+)["'].* denied/.exec(message)?.[1];
    if (policy) {
      return buildDetection(
        `The admission policy ${policy} denied the request.`,
        'Change the manifest to comply with the policy, or request an exception.',
      );
    }
    const namespace = /namespaces "([^"]+)" not found/.exec(message)?.[1];
    if (namespace) {
      return buildDetection(
        `The namespace ${namespace} does not exist.`,
        'Add the Namespace to the source, or add the sync option CreateNamespace=true to the app.',
      );
    }
    const quota = /exceeded quota: ([\w.-]+)/.exec(message)?.[1];
    if (quota) {
      const step = `Raise the ResourceQuota ${quota}, delete unused objects that count against it, or request less in the manifest.`;
      return {
        label: 'quota exceeded',
        evidence: `The object exceeds the ResourceQuota ${quota} of its namespace.`,
        fixes: [{ title: 'Raise the quota or reduce usage, then sync', steps: [step] }],
      };
    }
    if (!VALIDATION_ERROR_PATTERN.test(message)) return undefined;
    const fields = formatList(parseInvalidFieldPaths(message));
    const conflict = findLiveConflict(context, failure);
    if (conflict) {
      return {
        label: 'rejected',
        evidence: `The API server rejected ${fields}. The manifest omits that field, but the live object has it as an earlier server default, which the apply does not remove.`,
        fixes: [buildLiveConflictFix(context, conflict)],
      };
    }
    return buildDetection(
      `The API server rejected ${fields || 'the manifest'}.`,
      `Correct ${fields || 'the manifest'} according to the error message.`,
    );
  },
};

function buildDetection(evidence: string, step: string): Detection {
  return { label: 'rejected', evidence, fixes: [{ title: 'Correct the manifest', steps: [step] }] };
}
