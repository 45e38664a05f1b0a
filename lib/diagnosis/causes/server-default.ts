import { getNestedField } from '#lib/json/json.ts';
import type { Cause, Detection, FixDescriptor } from '../cause.ts';
import { mayBeSkippedOnSync } from '../evidence/active-rules.ts';
import { isReplicaCount } from '../evidence/autoscalers.ts';
import { wasDroppedOnApply } from '../evidence/ownership/missing-fields.ts';
import { hasKnownDefaultValue } from '../evidence/schema.ts';
import type { FieldDiff } from '../field-diff.ts';
import { buildAdoptLiveValueEdits, buildRemoveFieldEdits, isAllocatedValue } from '../manifest-edits.ts';
import { describeValue } from '../messages/describe-value.ts';
import { describeLiveAndTargetValues, getSourceLabel } from '../messages/format-evidence.ts';

const SERVER_SIDE_DIFF_FIX: FixDescriptor = {
  title: 'Enable server-side diff',
  steps: ['Annotate the Application. Argo CD then compares with a dry-run apply, which includes the same defaults.'],
  snippets: [
    {
      language: 'yaml',
      caption: 'The Application',
      text: 'metadata:\n  annotations:\n    argocd.argoproj.io/compare-options: ServerSideDiff=true\n',
    },
  ],
};

export const serverDefault: Cause = {
  id: 'server-default',
  verdict: 'noise',
  title: 'Server default',
  headline: 'The API server sets default values',
  explanation:
    'The manifest omits a field, and the API server sets its default. The diff shows the field if Argo CD replaces the list that contains it.',
  detectionSummary:
    'Only the live object has the field, and either its value is a known default, or the target is unchanged and Argo CD is the only field manager.',
  fixSummary:
    'Declare the default in the manifest, or enable server-side diff. Omit an allocated value such as `clusterIP` instead.',
  example: `kind: HTTPRoute
target: { spec: { rules: [{ backendRefs: [{ name: web }] }] } }
live: { spec: { rules: [{ backendRefs: [{ name: web, weight: 1 }] }] } }
apply: server-side`,
  isServerDefault: true,
  isReproducedOnApply: true,
  textOverrides: {
    terraform: { explanation: 'The configuration omits a field, and the API server sets its default.' },
  },
  detectFieldDiff(diff) {
    if (diff.liveValue === undefined && diff.targetValue === undefined) return detectPredictedOnlyDefault(diff);
    const isUnset = diff.type === 'live-only' || (diff.type === 'changed' && hasZeroTargetValue(diff));
    if (!isUnset || diff.isListItem || diff.isFreeForm) return undefined;
    const isKnownDefault = hasKnownDefaultValue(diff);
    if (!isKnownDefault && !isSetByServer(diff)) return undefined;
    if (isAllocatedValue(diff)) return buildAllocationDetection(diff);
    const reason = isKnownDefault
      ? 'The live value is the default for this field.'
      : 'No other manager has written the field, so the API server set it.';
    return {
      label: 'default',
      evidence: `${describeLiveAndTargetValues(diff)} ${reason}`,
      fixes: [
        {
          title: 'Declare the default',
          steps: ['Set the default value in the manifest.'],
          edits: buildAdoptLiveValueEdits(diff),
        },
        SERVER_SIDE_DIFF_FIX,
      ],
    };
  },
};

function buildAllocationDetection(diff: FieldDiff): Detection {
  const isDeclared = getNestedField(diff.resource.target, ...diff.targetSegments) !== undefined;
  const omitFix = {
    title: 'Omit the field from the manifest',
    steps: ['Remove the empty value. Do not declare the live value, which is specific to this object and cluster.'],
    edits: buildRemoveFieldEdits(diff),
  };
  return {
    label: 'allocated',
    evidence: `The field has no value in ${getSourceLabel(diff.context)}, so the cluster allocated one.`,
    fixes: isDeclared ? [omitFix, SERVER_SIDE_DIFF_FIX] : [SERVER_SIDE_DIFF_FIX],
  };
}

/** The API server's Go types treat an empty string, a port of 0 and an empty `clusterIPs` as unset. */
function hasZeroTargetValue(diff: FieldDiff): boolean {
  const { targetValue, key } = diff;
  return targetValue === '' || isAllocatedValue(diff) || (targetValue === 0 && /port$/i.test(key));
}

function isSetByServer(diff: FieldDiff): boolean {
  // Scaling to 0 also leaves a field without a manager, but no replica count defaults to 0.
  if (isReplicaCount(diff) && diff.liveValue === 0 && diff.fieldManagers.length === 0) return false;
  return diff.isManagedOnlyByGitOps && diff.targetChange.state === 'unchanged' && !mayBeSkippedOnSync(diff);
}

/** Argo CD adds defaults to the predicted live object. Some depend on another field, such as a Service's `type`. */
function detectPredictedOnlyDefault(diff: FieldDiff): Detection | undefined {
  if (diff.isListItem || !diff.isTargetUnchanged || !wasDroppedOnApply(diff)) return undefined;
  return {
    label: 'default',
    evidence: `Neither the live object nor the manifest has this field. Argo CD predicts the default ${describeValue(diff.difference.desired)}, which the API server did not store.`,
    fixes: [
      {
        title: 'Resolve the other differences first',
        steps: ['The default depends on another field of this object, and leaves the diff when that field matches.'],
      },
    ],
  };
}
