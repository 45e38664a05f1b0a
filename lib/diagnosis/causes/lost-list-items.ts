import { getNestedArray, getNestedField, isJsonEqual, isObject, type Json } from '#lib/json/json.ts';
import { analyzeListReplacement } from '#lib/json/patch/list-replacement.ts';
import { toPathSegments, toPointer, type FieldPath } from '#lib/json/path.ts';
import { getListItemSegments } from '#lib/json/structural-diff.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { getLastApplied } from '#lib/kubernetes/last-applied.ts';
import { isMergedList } from '#lib/kubernetes/schema/merge-keys.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { Cause, LocatedDetection } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { findBuiltInListLoss } from '../evidence/built-in-list-loss.ts';
import { hasOverlayListLoss, isReplacedByPatch, isUnmergedList } from '../evidence/list-loss.ts';
import { buildListLossDetection } from '../messages/list-loss-detection.ts';

export const lostListItems: Cause = {
  id: 'lost-list-items',
  verdict: 'defect',
  title: 'List replaced by a patch',
  headline: 'A Kustomize patch drops list items',
  explanation:
    "Kustomize merges a list only if it knows the list's merge key, which excludes every list of a custom resource and built-in lists such as tolerations, args and rules. A patch for one item then replaces the whole list without a warning, which drops the other items and that item's other fields.",
  detectionSummary:
    "The new list looks like the body of a patch: it sets a value, and loses either items and fields of the remaining item, or most of that item's fields. A plain removal does not match.",
  fixSummary: 'Use a JSON 6902 patch with a `test` operation, which preserves the rest of the list.',
  example: `kind: Widget
source: Kustomize
deployed: { spec: { pools: [{ name: web, size: 2, zone: a }, { name: batch, size: 1 }] } }
target: { spec: { pools: [{ name: web, size: 6 }] } }`,
  detectInApp(context) {
    const { capabilities, resources } = context.observation;
    const mayBePatched =
      capabilities.supportsKustomize && (!context.app || context.app.sourceTypes.includes('Kustomize'));
    return resources
      .filter(({ sync }) => mayBePatched && sync === 'OutOfSync')
      .flatMap((resource) =>
        capabilities.comparesBaseWithOverlay
          ? findOverlayListLosses(resource)
          : findTargetListLosses(resource, context),
      );
  },
};

/** A list that differs, with its path in the diff and its items on each side. */
interface ChangedList {
  field: FieldPath;
  before: Json[];
  after: Json[];
}

/** Without the overlay as evidence, only a custom resource's list that looks like the body of a patch is reported. */
function findTargetListLosses(resource: ObservedResource, context: DiagnosisContext): LocatedDetection[] {
  const { ref, live, target } = resource;
  if (!live || isBuiltInKind(ref)) return [];
  return findChangedLists(live, target, []).flatMap(({ field, before, after }): LocatedDetection[] => {
    const segments = toPathSegments('live', field);
    if (!isReplacedByPatch(analyzeListReplacement(before, after, segments))) return [];
    // The live list can contain server defaults, which were never in the source. Argo's own CRDs define none.
    const base =
      resource.deployed ??
      getLastApplied(live) ??
      context.findRenderedManifest('deployed', ref) ??
      (ref.group === 'argoproj.io' ? live : null);
    const list = base && analyzeListReplacement(getNestedArray(base, ...segments), after, segments);
    if (!list || !isReplacedByPatch(list)) return [];
    return [{ resource: ref, field, visibility: 'diff', ...buildListLossDetection(base, segments, list) }];
  });
}

function findOverlayListLosses({ ref, live: base, target, removedPointers }: ObservedResource): LocatedDetection[] {
  if (!base) return [];
  const findLosses = ({ field, before, after }: ChangedList): LocatedDetection[] => {
    const segments = toPathSegments('live', field);
    const isMerged = isMergedList(ref, segments);
    const isExplicit = removedPointers?.some((pointer) => isSameOrNestedPointer(pointer, toPointer(segments)));
    const findLoss = () => {
      if (isBuiltInKind(ref) && !isMerged) {
        return findBuiltInListLoss({ ref, segments, before, after, isBuildOutput: !removedPointers });
      }
      const list = analyzeListReplacement(before, after, segments);
      return (isMerged ? isUnmergedList(list) : hasOverlayListLoss(list)) ? list : undefined;
    };
    const list = isExplicit ? undefined : findLoss();
    if (list) return [{ resource: ref, field, visibility: 'diff', ...buildListLossDetection(base, segments, list) }];
    // The items of a merged list can contain lists that are replaced, such as a container's `args`.
    return (isMerged ? getListItemSegments(before, after) : [])
      .flatMap((item) => findChangedLists(before[item.live ?? -1], after[item.desired ?? -1], [...field, item]))
      .flatMap(findLosses);
  };
  return findChangedLists(base, target, []).flatMap(findLosses);
}

function isSameOrNestedPointer(left: string, right: string): boolean {
  return `${left}/`.startsWith(`${right}/`) || `${right}/`.startsWith(`${left}/`);
}

/** Returns the outermost lists that differ and are not empty in `after`. */
function findChangedLists(before: Json | undefined, after: Json | undefined, field: FieldPath): ChangedList[] {
  if (Array.isArray(before) && Array.isArray(after))
    return after.length === 0 || isJsonEqual(before, after) ? [] : [{ field, before, after }];
  if (!isObject(before) || !isObject(after) || field[0] === 'status' || field[0] === 'metadata') return [];
  return Object.keys(after).flatMap((key) =>
    findChangedLists(getNestedField(before, key), after[key], [...field, key]),
  );
}
