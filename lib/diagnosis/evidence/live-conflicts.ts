import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import { getNestedField, type JsonObject } from '#lib/json/json.ts';
import { hasPathPrefix, type PathSegments } from '#lib/json/path.ts';
import { validateObject } from '#lib/kubernetes/validation/validate-object.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { ManifestEdit } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { FieldDiff } from '../field-diff.ts';
import { buildRestoreLiveEdit } from '../manifest-edits.ts';
import { getPathKey, getRawDifferences } from '../resource-diffs.ts';
import { parseInvalidFieldPaths, type AppFailure } from './failures.ts';

/** Fields of the live object that survive an apply and make the result invalid. */
export interface LiveConflict {
  resource: ObservedResource;
  diffs: FieldDiff[];
  /** Edits to the live object that remove the conflict and leave the object valid. */
  liveEdits: ManifestEdit[];
}

/** Each candidate costs one validation of the object. */
export const MAX_CANDIDATE_COUNT = 100;
/** An error can name a sibling of the conflicting field, or a child of its sibling. */
const MAX_ERROR_DISTANCE = 2;

/** Returns `undefined` if the target manifest is itself invalid, or if no live field explains the validation error. */
export function findLiveConflict(context: DiagnosisContext, failure: AppFailure): LiveConflict | undefined {
  const resource = context.findResource(failure.resource);
  if (!resource?.live || !resource.target || validateObject(resource.ref, resource.target).length > 0) return undefined;
  const { target } = resource;
  const errorPaths = parseInvalidFieldPaths(failure.message).map(parseErrorPath);
  const { sides, differences } = getRawDifferences(resource);
  const allDiffs = differences.map((difference) => new FieldDiff(context, resource, sides, difference, 'unseen'));
  const diffs = allDiffs
    .filter((diff) => (diff.type === 'live-only' || diff.isListKeyChange) && isNearError(diff, errorPaths))
    .slice(0, MAX_CANDIDATE_COUNT)
    .filter((diff) => isNamedByError(diff, errorPaths, target) || invalidatesTarget(diff, target));
  if (diffs.length === 0) return undefined;
  // Removing a field alone can be invalid or be undone by defaulting, so its siblings get their target values too.
  const parentKeys = new Set(diffs.map(({ path }) => getPathKey(path.slice(0, -1))));
  const siblings = allDiffs.filter(
    (diff) =>
      ['changed', 'desired-only'].includes(diff.type) &&
      !diff.isListItem &&
      parentKeys.has(getPathKey(diff.path.slice(0, -1))),
  );
  return { resource, diffs, liveEdits: [...new Set([...diffs, ...siblings])].map(buildRestoreLiveEdit) };
}

/** Converts `spec.ports[0].name` to `['spec', 'ports', 0, 'name']`. */
function parseErrorPath(fieldPath: string): PathSegments {
  return fieldPath
    .split(/[.[\]]+/)
    .filter(Boolean)
    .map((segment) => (/^\d+$/.test(segment) ? Number(segment) : segment));
}

function getKeys(path: PathSegments): string[] {
  return path.filter((segment) => typeof segment === 'string');
}

function isNearError({ keys }: FieldDiff, errorPaths: PathSegments[]): boolean {
  const scope = keys.slice(0, Math.max(keys.length - MAX_ERROR_DISTANCE, 1));
  return errorPaths.some((path) => hasPathPrefix(getKeys(path), scope));
}

function isNamedByError(diff: FieldDiff, errorPaths: PathSegments[], target: JsonObject): boolean {
  if (diff.type !== 'live-only' || diff.isListItem) return false;
  return errorPaths.some(
    (path) => getKeys(path).join() === diff.keys.join() && getNestedField(target, ...path) === undefined,
  );
}

/** Whether the target manifest becomes invalid if the live field, or the live item with the changed key, is added. */
export function invalidatesTarget(diff: FieldDiff, target: JsonObject): boolean {
  const { resource, liveSegments, targetSegments } = diff;
  const itemDepth = diff.isListKeyChange ? -1 : undefined;
  const segments = targetSegments.slice(0, itemDepth);
  const value = getNestedField(resource.live, ...liveSegments.slice(0, itemDepth));
  const edit = { segments: diff.isListKeyChange || diff.isListItem ? segments.with(-1, '-') : segments, value };
  return validateObject(resource.ref, applyManifestEdits(target, [edit])).length > 0;
}
