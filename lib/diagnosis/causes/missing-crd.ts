import type { Cause } from '../cause.ts';
import { MISSING_KIND_ERROR_PATTERN } from '../evidence/failures.ts';
import { isKindServed } from '../evidence/schema.ts';

export const missingCrd: Cause = {
  id: 'missing-crd',
  verdict: 'defect',
  title: 'Missing CRD',
  headline: 'A CRD or API version is missing',
  explanation:
    'The cluster does not serve this kind or version. Argo CD validates all resources before a sync, so none of them is applied.',
  detectionSummary:
    'The sync error reports that the Kubernetes API could not find the kind or its version, and no live object or CRD in the app contradicts that.',
  fixSummary: 'Install the CRD first, or use an API version that the cluster serves.',
  example: `kind: Widget
deployed: null
syncError: The Kubernetes API could not find example.com/Widget for requested resource shop/web.`,
  detectFailure({ message, resource }, context) {
    if (!MISSING_KIND_ERROR_PATTERN.test(message) || isKindServed(context, resource)) return undefined;
    const servedVersion = /Version "([^"]+)" of \S+ is installed/.exec(message)?.[1];
    const kind = resource ? [resource.group, resource.kind].filter(Boolean).join('/') : 'a kind in this app';
    if (servedVersion) {
      return {
        label: 'unserved API version',
        evidence: `The cluster serves ${kind} as ${servedVersion}, but not in the manifest's version.`,
        fixes: [
          {
            title: `Migrate the manifest to ${servedVersion}`,
            steps: ['Change apiVersion and any fields that were renamed in that version.'],
          },
        ],
      };
    }
    return {
      label: 'missing CRD',
      evidence: `Argo CD reported that the cluster did not serve ${kind} at the time of the sync.`,
      fixes: [
        {
          title: 'Install the CRD first',
          steps: [
            'Confirm with kubectl api-resources that the kind is still missing. If it is listed, only sync again.',
            'Add the CRD to this app, or sync the app that contains it. If an operator installs it during this sync, give the resource a later sync wave and the sync option SkipDryRunOnMissingResource=true.',
          ],
        },
      ],
    };
  },
};
