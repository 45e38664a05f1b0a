import { findCurrentRules } from '#lib/diff/ignore/match-rules.ts';
import { getKnownTypeFields } from '#lib/diff/known-types.ts';
import { isValueGuard } from '#lib/jq/syntax.ts';
import { isJsonEqual } from '#lib/json/json.ts';
import { toPointer } from '#lib/json/path.ts';
import { resolveFieldPath } from '#lib/json/resolve-field-path.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { findDefaultValues } from '#lib/kubernetes/schema/defaults.ts';
import { detectEquivalence, isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import type { IgnoreRule, ObservedApp } from '#lib/model/application.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { hasSyncOption, RESPECT_IGNORE_DIFFERENCES_OPTION } from '#lib/model/sync-options.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import type { FieldDiff } from '../field-diff.ts';

/** Returns the ignore rules that match the resource, except those that ignore only `/status`. */
export function getActiveRules({ observation }: DiagnosisContext, { ref }: ObservedResource): IgnoreRule[] {
  return findCurrentRules(observation, ref)
    .map(({ rule }) => rule)
    .filter(
      ({ jsonPointers, jqPathExpressions, managedFieldsManagers }) =>
        jsonPointers?.some((pointer) => pointer !== '/status') ||
        jqPathExpressions?.length ||
        managedFieldsManagers?.length,
    );
}

/** Whether an ignore rule is the reason that Argo CD's diff omits the raw difference `diff`. */
export function isRemovedByRule(diff: FieldDiff): boolean {
  const rules = diff.context.memoize(getActiveRules, diff.resource);
  if (rules.length === 0) return false;
  // A rule that selects by value removes the target side only, which hides the difference from any live value.
  const hasValueGuard = rules.some(({ jqPathExpressions = [] }) =>
    jqPathExpressions.some((expression) => isValueGuard(expression) && expression.includes(diff.key)),
  );
  if (hasValueGuard && diff.type === 'changed' && !detectEquivalence(diff.liveValue, diff.targetValue)) return true;
  if (isReplacedByDefault(diff)) return true;
  const normalized = resolveFieldPath(diff.path, diff.sides, diff.resource.normalizedLive, 'live');
  if (diff.liveValue !== undefined) {
    const isPartlyKept = typeof normalized.value === 'object' && diff.type === 'live-only';
    return !isJsonEqual(normalized.value, diff.liveValue) && !isPartlyKept;
  }
  // The live object lacks the field, so the only evidence is a removed ancestor or the text of the rule.
  const pointer = `${toPointer(diff.targetSegments)}/`;
  return (
    normalized.segments.length < diff.liveSegments.length ||
    diff.isListItem ||
    diff.isFreeForm ||
    rules.some(
      ({ jsonPointers = [], jqPathExpressions = [] }) =>
        jsonPointers.some((rulePointer) => pointer.startsWith(`${rulePointer}/`)) ||
        jqPathExpressions.some((expression) => expression.includes(diff.key)),
    )
  );
}

/** Returns the app's sync option, if any, with which a successful sync can skip a change to an ignored field. */
export function getSkippingOption(app: ObservedApp | undefined): string | undefined {
  return [RESPECT_IGNORE_DIFFERENCES_OPTION, 'ApplyOutOfSyncOnly=true'].find((option) => hasSyncOption(app, option));
}

/** Whether a sync may have kept the live value because of a sync option, so that an earlier commit was never applied. */
export function mayBeSkippedOnSync(diff: FieldDiff): boolean {
  const { context, resource } = diff;
  const option = getSkippingOption(context.app);
  if (!option || !context.memoize(hasDeployedSeveralVersions)) return false;
  // ApplyOutOfSyncOnly skips a resource whose only change is ignored. Last-applied, if there is one, reveals that.
  if (option !== RESPECT_IGNORE_DIFFERENCES_OPTION)
    return diff.visibility === 'hidden-by-rule' && diff.isManagedOnlyByGitOps && !diff.targetChange.isRecorded;
  // The option also treats a value that `knownTypeFields` normalizes as ignored, even without a rule.
  const hasKnownTypeFields = getKnownTypeFields(resource.ref, context.observation.system.overrides).length > 0;
  if (!hasKnownTypeFields && context.memoize(getActiveRules, resource).length === 0) return false;
  const isInList = diff.path.length > diff.keys.length || Array.isArray(diff.targetValue);
  const isInAtomicList =
    isInList &&
    (!isBuiltInKind(resource.ref) || diff.fieldManagers.some(({ atomicAncestorPath }) => atomicAncestorPath));
  return diff.visibility === 'hidden-by-rule' || isInAtomicList;
}

export function hasDeployedSeveralVersions({ app }: DiagnosisContext): boolean {
  const versions = new Set(app?.history.map(({ revisions, sources }) => JSON.stringify([revisions, sources])));
  return versions.size > 1 || app?.isHistoryTruncated === true;
}

/** Argo CD adds defaults back after the rules, so an ignored field whose live value is its default looks untouched. */
function isReplacedByDefault({ type, path, sides, keys, resource, liveValue, targetValue }: FieldDiff): boolean {
  if (type !== 'changed' || isEmptyValue(targetValue) || detectEquivalence(liveValue, targetValue)) return false;
  return (
    isJsonEqual(resolveFieldPath(path, sides, resource.predictedLive, 'desired').value, liveValue) &&
    findDefaultValues(resource.ref, keys).some((value) => isJsonEqual(value, liveValue))
  );
}
