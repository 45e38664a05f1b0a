import { formatFieldPath } from '#lib/json/path.ts';
import type { ObservedApp } from '#lib/model/application.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { getResourceSyncOptions, hasSyncOption } from '#lib/model/sync-options.ts';
import { joinSentences } from '#lib/utils/format.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import type { Cause, FixDescriptor } from '../cause.ts';
import { parseInvalidFieldPaths } from '../evidence/failures.ts';
import { getVisibleDifferences } from '../resource-diffs.ts';

const REPLACE_OPTION = 'Replace=true';

const UPGRADE_FIX: FixDescriptor = {
  title: 'Upgrade Argo CD',
  steps: ['Argo CD 3.5.1 creates RBAC objects only once, so this error does not occur there.'],
};

export const replaceConflict: Cause = {
  id: 'replace-conflict',
  verdict: 'defect',
  title: 'Replace=true conflict',
  headline: 'Replace=true makes the sync fail',
  explanation:
    'With `Replace=true`, Argo CD uses `kubectl create` or `kubectl replace`, also for hooks. Both fail in cases where an apply succeeds.',
  detectionSummary:
    '`Replace=true` is set, and either the error is "already exists" or a replace was rejected for a field that the source did not change.',
  fixSummary: 'Remove `Replace=true` from the app, and use server-side apply or a per-resource annotation instead.',
  example: `kind: Role
app: { syncOptions: [Replace=true] }
syncError: roles.rbac.authorization.k8s.io "web" already exists`,
  chartValues: [
    {
      chart: /^ingress-nginx$/,
      values: { controller: { admissionWebhooks: { certManager: { enabled: true } } } },
      effect:
        "cert-manager, which must be installed, then issues the webhook's certificate. The chart no longer renders the hooks that create it, so Replace=true can remain.",
    },
  ],
  detectFailure({ message, resource: ref, result }, context) {
    const resource = context.findResource(ref);
    const isAppOption = hasSyncOption(context.app, REPLACE_OPTION);
    const isCreateConflict =
      /already exists/.test(message) &&
      (isAppOption || getResourceSyncOptions(resource?.target).includes(REPLACE_OPTION));
    if (!isCreateConflict && !isUnchangedFieldRejected(message, resource)) return undefined;
    const isRbacConflict = isCreateConflict && ref?.group === 'rbac.authorization.k8s.io';
    const option = isAppOption ? "Replace=true in the app's sync options" : REPLACE_OPTION;
    const subject = result?.hookType ? `${result.hookType} hook` : 'resource';
    return {
      label: REPLACE_OPTION,
      evidence: joinSentences(
        `${option} applies to this ${subject}.`,
        isCreateConflict
          ? 'Argo CD therefore sends a create request, which fails because the object already exists. An ignore rule cannot fix this.'
          : 'The replacement omits immutable fields that the API server set, so it is rejected.',
        isRbacConflict && 'Argo CD itself created the object with `kubectl auth reconcile` just before that request.',
      ),
      fixes: [buildRemoveOptionFix(context.app, isAppOption), ...(isRbacConflict ? [UPGRADE_FIX] : [])],
    };
  },
};

/** Whether a replace failed on an immutable field that is not in the resource's diff. */
function isUnchangedFieldRejected(message: string, resource: ObservedResource | undefined): boolean {
  if (!message.includes('error when replacing') || !/immutable|may not change/.test(message)) return false;
  const differences = resource ? getVisibleDifferences(resource).differences : [];
  const changedPaths = differences.map(({ path }) => formatFieldPath(path));
  return !parseInvalidFieldPaths(message).some(
    (fieldPath) => fieldPath !== 'spec' && changedPaths.some((path) => path.startsWith(fieldPath)),
  );
}

function buildRemoveOptionFix(app: ObservedApp | undefined, isAppOption: boolean): FixDescriptor {
  const steps = [
    'If the option was added for large resources such as CRDs, use ServerSideApply=true instead.',
    'If only one resource must be replaced, annotate it with `argocd.argoproj.io/sync-options: Replace=true`.',
  ];
  if (!app || !isAppOption) return { title: 'Remove Replace=true from the resource', steps };
  const syncOptions = app.syncOptions.filter((option) => option !== REPLACE_OPTION);
  return {
    title: 'Remove Replace=true from the app',
    steps,
    snippets: [
      { language: 'yaml', caption: 'The Application', text: toYaml({ spec: { syncPolicy: { syncOptions } } }) },
    ],
    appSyncOptions: syncOptions,
  };
}
