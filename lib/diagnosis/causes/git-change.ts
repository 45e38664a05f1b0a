import { TRACKING_ID_ANNOTATION } from '#lib/kubernetes/resource.ts';
import { hasSyncOption, RESPECT_IGNORE_DIFFERENCES_OPTION } from '#lib/model/sync-options.ts';
import { joinSentences } from '#lib/utils/format.ts';
import type { Cause, Detection, FixDescriptor } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { getActiveRules, getSkippingOption, mayBeSkippedOnSync } from '../evidence/active-rules.ts';
import { getNonStatusManagers } from '../evidence/ownership/field-managers.ts';
import { isIgnoredAsGenerated, mayBeGenerated } from '../evidence/source/generated-values.ts';
import { wasCreatedBySync } from '../evidence/source/resource-creation.ts';
import { getSourceState } from '../evidence/source/source-state.ts';
import type { FieldDiff } from '../field-diff.ts';
import { buildCommitRangeSnippets, describeSourceChanges } from '../messages/describe-source-changes.ts';
import { describeValue } from '../messages/describe-value.ts';
import { describeLiveAndTargetValues } from '../messages/format-evidence.ts';
import { describeRemovedResource } from '../messages/prune-detection.ts';

const SYNC_FIX: FixDescriptor = { title: 'Sync the app', steps: ['Review the change, then sync.'], requiresSync: true };

export const gitChange: Cause = {
  id: 'git-change',
  verdict: 'pending',
  title: 'Not deployed yet',
  headline: 'A source change is not deployed',
  explanation: "The source revision or the Application's own values changed, and no sync has applied the change yet.",
  detectionSummary:
    'The target value differs from last-applied or from the last deployed revision, or the source has changed and Argo CD is the only field manager.',
  fixSummary: 'Sync the app.',
  example: `kind: Deployment
deployed: { spec: { replicas: 2 } }
target: { spec: { replicas: 3 } }`,
  textOverrides: {
    terraform: {
      title: 'Not applied yet',
      headline: 'The configuration has changed',
      explanation: 'The configuration changed, and the change has not been applied.',
    },
    kustomize: {
      title: 'Set by the overlay',
      explanation: 'The overlay changes this field. No data loss was detected.',
    },
  },
  detectFieldDiff(diff) {
    if (!isPendingChange(diff)) return undefined;
    const { context, targetChange } = diff;
    const otherManager = diff.findFieldManager('controller', 'unknown');
    const hasThirdValue =
      targetChange.state === 'changed' &&
      diff.type === 'changed' &&
      !diff.isMasked &&
      targetChange.deployedValue !== undefined &&
      targetChange.deployedValue !== diff.liveValue;
    const wasSkipped =
      mayBeSkippedOnSync(diff) && diff.isManagedOnlyByGitOps && context.memoize(getSourceState).isDeployed;
    const evidence = joinSentences(
      describeLiveAndTargetValues(diff),
      hasThirdValue && `The last deployed value is ${describeValue(targetChange.deployedValue)}.`,
      isTrackingMetadata(diff) && "The field is Argo CD's resource tracking metadata.",
      wasSkipped && `${getSkippingOption(context.app)} has prevented syncs from applying the change.`,
      otherManager && `The live value is managed by ${otherManager.displayName}.`,
      diff.visibility === 'hidden-by-rule' && 'An ignore rule hides this change.',
    );
    return buildDetection(context, evidence, buildFieldFix(diff));
  },
  detectMissingResource: (resource, context) =>
    wasCreatedBySync(context, resource) === false
      ? buildDetection(context, 'The resource is new and has not been created yet.', SYNC_FIX)
      : undefined,
  detectExtraResource(resource, context) {
    if (resource.sync === undefined) return undefined;
    const managers = getNonStatusManagers(resource, context);
    const wasDeployed = managers.length === 0 || managers.some(({ role }) => role === 'gitops');
    if (!wasDeployed) return undefined;
    const { evidence, fixes } = describeRemovedResource(resource, context);
    return buildDetection(context, evidence, ...fixes);
  },
};

function isPendingChange(diff: FieldDiff): boolean {
  const { targetChange, context } = diff;
  if (isIgnoredAsGenerated(diff)) return false;
  if (targetChange.state === 'changed') return !mayBeGenerated(diff);
  if (isTrackingMetadata(diff)) return true;
  if (targetChange.state === 'unchanged')
    return mayBeSkippedOnSync(diff) && diff.isManagedOnlyByGitOps && diff.type !== 'live-only';
  const wasAppliedByGitOps =
    diff.isManagedOnlyByGitOps && (diff.fieldManagers.length > 0 || diff.type === 'desired-only');
  return wasAppliedByGitOps && !context.memoize(getSourceState).isDeployed && !mayBeGenerated(diff);
}

function isTrackingMetadata({ key, context, isManagedOnlyByGitOps }: FieldDiff): boolean {
  return isManagedOnlyByGitOps && (key === TRACKING_ID_ANNOTATION || key === context.observation.system.appLabelKey);
}

function buildFieldFix(diff: FieldDiff): FixDescriptor {
  const { context, resource } = diff;
  if (diff.visibility !== 'hidden-by-rule' && !mayBeSkippedOnSync(diff)) return SYNC_FIX;
  if (context.memoize(getActiveRules, resource).length > 0) {
    return {
      title: 'Narrow the ignore rule, then sync',
      steps: ['The rule matches more than noise. Change it so that it does not match this field.'],
      // The sync model applies the current rules, with which this option would preserve the live value.
      ...(!hasSyncOption(context.app, RESPECT_IGNORE_DIFFERENCES_OPTION) && { requiresSync: true }),
    };
  }
  return {
    title: `Remove ${RESPECT_IGNORE_DIFFERENCES_OPTION}, then sync`,
    steps: [
      'This option preserves any live list in which Argo CD normalizes a value, such as a CPU request, or adds an empty `resources`.',
    ],
    appSyncOptions: context.app?.syncOptions.filter((option) => option !== RESPECT_IGNORE_DIFFERENCES_OPTION),
    requiresSync: true,
  };
}

function buildDetection(context: DiagnosisContext, evidence: string, ...fixes: FixDescriptor[]): Detection {
  return {
    label: 'not deployed',
    evidence: joinSentences(evidence, context.memoize(describeSourceChanges)),
    fixes: fixes.map((fix) => ({ snippets: context.memoize(buildCommitRangeSnippets), ...fix })),
  };
}
