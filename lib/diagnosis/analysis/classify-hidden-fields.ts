import { getNestedField, getNestedString, isDeeplyEmpty } from '#lib/json/json.ts';
import { isRollingWorkload } from '#lib/kubernetes/pod-template.ts';
import { getAnnotation } from '#lib/kubernetes/resource.ts';
import { containsPresenceField } from '#lib/kubernetes/schema/presence-fields.ts';
import { isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { TOOL_METADATA_KEY_PATTERN, WHOLE_OBJECT_MANAGER_PATTERN } from '../catalog/user-tools.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { getActiveRules, isRemovedByRule, mayBeSkippedOnSync } from '../evidence/active-rules.ts';
import { findAutoscaler, isReplicaCount } from '../evidence/autoscalers.ts';
import { getNonStatusManagers, hasManualEdits } from '../evidence/ownership/field-managers.ts';
import {
  isIgnoredAsGenerated,
  mayBeUnappliedChange,
  mayBeUndeployedChange,
} from '../evidence/source/generated-values.ts';
import { isLeftoverField, mayHaveLeftoverFields } from '../evidence/ownership/leftovers.ts';
import { hasKnownDefaultValue } from '../evidence/schema.ts';
import { FieldDiff } from '../field-diff.ts';
import { getPathKey, getRawDifferences, getVisibleDifferences } from '../resource-diffs.ts';
import { classifyFieldDiff, type Classification } from './classification.ts';
import { splitFieldDiff } from './classify-visible-fields.ts';

/** How a path relates to the paths in Argo CD's diff. `covered` means that it equals one or is a descendant of one. */
type PathRelation = 'covered' | 'ancestor' | 'unrelated';

/** Classifies the differences that Argo CD's diff omits. Omitted noise has no effect, so it is not reported. */
export function classifyHiddenFields(resource: ObservedResource, context: DiagnosisContext): Classification[] {
  const hasRules = context.memoize(getActiveRules, resource).length > 0;
  const hasComparisonFailed = resource.sync === 'Unknown';
  const mayHaveHiddenChanges =
    hasRules ||
    hasComparisonFailed ||
    hasManualEdits(resource, context) ||
    isScaledToZero(resource) ||
    mayHaveLeftoverFields(resource, context);
  if (!mayHaveHiddenChanges) return [];
  const { sides, differences } = getRawDifferences(resource);
  const getPathRelation = createVisiblePathMatcher(resource);

  const classifyDiff = (diff: FieldDiff): Classification[] => {
    const relation = getPathRelation(getPathKey(diff.path));
    if (relation === 'covered') return [];
    const shouldSplit = relation === 'ancestor' || (diff.type === 'live-only' && !isSingleUserValue(diff));
    const childDiffs = shouldSplit ? splitFieldDiff(diff) : [];
    if (childDiffs.length > 0 || relation === 'ancestor') return childDiffs.flatMap(classifyDiff);
    if (!hasComparisonFailed && isRemovedByRule(diff)) {
      const ignoredDiff = new FieldDiff(context, resource, sides, diff.difference, 'hidden-by-rule');
      const classification = classifyFieldDiff(ignoredDiff);
      return classification.cause.verdict === 'unknown' && isExpectedByRule(ignoredDiff) ? [] : [classification];
    }
    if (diff.type === 'live-only')
      return isAddedByUser(diff) || isLeftoverField(diff) || isUndeclaredScaleToZero(diff)
        ? [classifyFieldDiff(diff)]
        : [];
    return hasComparisonFailed && (diff.userManager || diff.targetChange.state === 'changed')
      ? [classifyFieldDiff(diff)]
      : [];
  };

  return differences
    .flatMap((difference) => classifyDiff(new FieldDiff(context, resource, sides, difference, 'unseen')))
    .filter(({ cause }) => cause.verdict !== 'noise');
}

/** An ignore rule declares that its fields are expected to differ, unless a commit or a user may have changed them. */
function isExpectedByRule(diff: FieldDiff): boolean {
  if (diff.type !== 'changed') return !isUndeclaredScaleToZero(diff) && !mayBePreservedKey(diff);
  if (mayBeUndeployedChange(diff)) return false;
  if (isIgnoredAsGenerated(diff)) return !mayBeUnappliedChange(diff);
  return !mayBeSkippedOnSync(diff) && !isUnattributedScaleToZero(diff);
}

/** Whether a commit may have removed this data key, which syncs then applied again because it is ignored. */
function mayBePreservedKey(diff: FieldDiff): boolean {
  const isAppliedKey = diff.keys[0] === 'data' && diff.fieldManagers.length > 0 && diff.isManagedOnlyByGitOps;
  return diff.type === 'live-only' && isAppliedKey && mayBeSkippedOnSync(diff);
}

/** Whether a user set the map as a whole: it is atomic, or is a `valueFrom`, which has exactly one key. */
function isSingleUserValue({ userManager, key }: FieldDiff): boolean {
  return userManager !== undefined && (userManager.isAtomic || key === 'valueFrom');
}

function isScaledToZero({ ref, live }: ObservedResource): boolean {
  return isRollingWorkload(ref) && getNestedField(live, 'spec', 'replicas') === 0;
}

/** Scaling to 0 records no field manager. True unless an autoscaler or a downscaler shows that it holds the count at 0. */
function isUnattributedScaleToZero(diff: FieldDiff): boolean {
  if (diff.liveValue !== 0 || !isReplicaCount(diff) || diff.fieldManagers.length > 0) return false;
  const isDownscaled = getNonStatusManagers(diff.resource, diff.context).some(({ knownController }) =>
    getAnnotation(diff.resource.live, knownController?.identifyingAnnotation ?? ''),
  );
  return !isDownscaled && !findAutoscaler(diff)?.isIdle;
}

function isUndeclaredScaleToZero(diff: FieldDiff): boolean {
  return isScaledToZero(diff.resource) && isUnattributedScaleToZero(diff);
}

function createVisiblePathMatcher(resource: ObservedResource): (pathKey: string) => PathRelation {
  const differences = getVisibleDifferences(resource).differences.filter(({ type }) => type !== 'reordered');
  const visibleKeys = new Set(differences.map(({ path }) => getPathKey(path)));
  const ancestorKeys = new Set(
    differences.flatMap(({ path }) => path.map((_, depth) => getPathKey(path.slice(0, depth)))),
  );
  return (pathKey) => {
    for (let end = pathKey.indexOf('/'); end !== -1; end = pathKey.indexOf('/', end + 1)) {
      if (visibleKeys.has(pathKey.slice(0, end + 1))) return 'covered';
    }
    return ancestorKeys.has(pathKey) ? 'ancestor' : 'unrelated';
  };
}

function isAddedByUser(diff: FieldDiff): boolean {
  const manager = diff.findFieldManager('user');
  if (!manager || diff.findFieldManager('controller')) return false;
  if (hasKnownDefaultValue(diff) || TOOL_METADATA_KEY_PATTERN.test(diff.key)) return false;
  // The autoscaler overwrites an undeclared count within its range.
  if (isReplicaCount(diff) && findAutoscaler(diff)?.canScaleTo(Number(diff.liveValue))) return false;
  if (diff.keys[0] === 'metadata' && !diff.isFreeForm) return false;
  // A tool that deployed the object before Argo CD adopted it also manages all of its defaulted fields.
  const { time = '', name } = manager;
  const { history = [], isHistoryTruncated, createdAt = '' } = diff.context.app ?? {};
  const adoptedAt = isHistoryTruncated ? createdAt : (history[0]?.deployedAt ?? '');
  const isCreator =
    time === getNestedString(diff.resource.live, 'metadata', 'creationTimestamp') ||
    (WHOLE_OBJECT_MANAGER_PATTERN.test(name) && time < adoptedAt);
  if (isCreator) return false;
  // An empty list item is significant: in a NetworkPolicy it allows all traffic.
  if (diff.isListItem || (Array.isArray(diff.liveValue) && diff.liveValue.length > 0)) return true;
  if (manager.atomicAncestorPath) return !isEmptyValue(diff.liveValue);
  // `runAsUser: 0` is a setting, whereas `resources: {}` is a serialization artifact.
  return !isDeeplyEmpty(diff.liveValue) || containsPresenceField(diff.key, diff.liveValue);
}
