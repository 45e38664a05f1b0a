import { isJsonEqual, isObject, type Json } from '#lib/json/json.ts';
import { toPointer } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { VERDICTS } from '#lib/model/verdict.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { FieldDiff } from '../field-diff.ts';
import { getPathKey, getRawDifferences, getVisibleDifferences } from '../resource-diffs.ts';
import { classifyFieldDiff, type Classification } from './classification.ts';

/** Classifies each field in Argo CD's diff of `resource`. */
export function classifyVisibleFields(resource: ObservedResource, context: DiagnosisContext): Classification[] {
  const { sides, differences } = getVisibleDifferences(resource);
  return differences.flatMap((difference) =>
    classifySubtree(new FieldDiff(context, resource, sides, difference, 'diff')),
  );
}

/** A map that exists on one side only yields one classification if all its fields have the same cause, else one each. */
function classifySubtree(diff: FieldDiff): Classification[] {
  const oneSidedClassification = classifyOneSidedRemoval(diff);
  if (oneSidedClassification) return [oneSidedClassification];
  const keyChange = findListKeyChange(diff);
  if (keyChange) return [{ ...classifyFieldDiff(keyChange), field: diff.path }];
  const childDiffs = splitFieldDiff(diff);
  if (childDiffs.length === 0) return [classifyFieldDiff(diff)];
  const isFreeFormMap = childDiffs.some(({ isFreeForm }) => isFreeForm);
  const isSourceOnlyChange =
    !isFreeFormMap &&
    diff.isManagedOnlyByGitOps &&
    diff.targetChange.state === 'changed' &&
    isJsonEqual(diff.targetChange.deployedValue, diff.liveValue);
  if (isSourceOnlyChange) return [classifyFieldDiff(diff)];
  // Argo CD adds defaults to a map that it would create. They exist in neither state and are not separate differences.
  const children = childDiffs
    .filter(({ liveValue, targetValue }) => liveValue !== undefined || targetValue !== undefined)
    .flatMap(classifySubtree);
  if (children.length === 0) return [classifyFieldDiff(diff)];
  if (isFreeFormMap || new Set(children.map(({ cause }) => cause)).size > 1) return children;
  const parent = classifyFieldDiff(diff);
  const canMerge = parent.cause === children[0]?.cause && (children.length > 1 || diff.type === 'desired-only');
  return canMerge ? [parent] : children;
}

/** Splits a non-empty map that exists on one side only into one diff per key. Returns `[]` for any other diff. */
export function splitFieldDiff(diff: FieldDiff): FieldDiff[] {
  const { context, resource, sides, visibility } = diff;
  const { live, desired, path } = diff.difference;
  const isOneSidedMap = isObject(live) !== isObject(desired) && (live == null || desired == null);
  if (diff.isListItem || !isOneSidedMap || isEmptyValue(live ?? desired)) return [];
  return findDifferences(live ?? {}, desired ?? {}, path).map(
    (difference) => new FieldDiff(context, resource, sides, difference, visibility),
  );
}

/** If a list item's merge key was edited, Argo CD's diff shows the target item as new. Returns that edit. */
function findListKeyChange(diff: FieldDiff): FieldDiff | undefined {
  if (!diff.isListItem || diff.difference.type !== 'desired-only') return undefined;
  return diff.context.memoize(indexListKeyChanges, diff.resource).get(toPointer(diff.targetSegments));
}

/** Indexes the merge keys that a user or a controller changed, by the pointer of their item in the target manifest. */
function indexListKeyChanges(context: DiagnosisContext, resource: ObservedResource): Map<string, FieldDiff> {
  const { sides, differences } = getRawDifferences(resource);
  return new Map(
    differences
      .filter(({ type, path }) => type === 'changed' || path.at(-1) === 'protocol')
      .map((difference) => new FieldDiff(context, resource, sides, difference, 'diff'))
      .filter((diff) => diff.isListKeyChange && diff.findFieldManager('user', 'controller', 'unknown'))
      .map((diff) => [toPointer(diff.targetSegments.slice(0, -1)), diff]),
  );
}

/** If an ignore rule removed the field from one side only, uses the most urgent raw difference under the field. */
function classifyOneSidedRemoval(diff: FieldDiff): Classification | undefined {
  const { context, resource, difference } = diff;
  if (!isRemoved(difference.live, diff.liveValue) && !isRemoved(difference.desired, diff.targetValue)) return undefined;
  const { sides, differences } = getRawDifferences(resource);
  const pathKey = getPathKey(diff.path);
  const [mostUrgent] = differences
    .filter(({ path }) => getPathKey(path).startsWith(pathKey))
    .map((rawDifference) => classifyFieldDiff(new FieldDiff(context, resource, sides, rawDifference, 'diff')))
    .sort((a, b) => getRank(a) - getRank(b));
  return (
    mostUrgent && {
      ...mostUrgent,
      field: diff.path,
      evidence: `An ignore rule removes this field from one side only. Without the rule: ${mostUrgent.evidence}`,
    }
  );
}

function isRemoved(normalizedValue: Json | undefined, rawValue: Json | undefined): boolean {
  return isEmptyValue(normalizedValue) && typeof rawValue === 'object' && !isEmptyValue(rawValue);
}

/** Lower is more urgent. Server defaults rank below other noise. */
function getRank({ cause }: Classification): number {
  return VERDICTS.indexOf(cause.verdict) + (cause.isServerDefault ? 1 : 0);
}
