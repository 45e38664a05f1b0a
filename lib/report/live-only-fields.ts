import { describeValue } from '#lib/diagnosis/messages/describe-value.ts';
import { getPathKey, getRawDifferences } from '#lib/diagnosis/resource-diffs.ts';
import { isObject } from '#lib/json/json.ts';
import { fieldPathToPointer, formatFieldPath, toPathSegments } from '#lib/json/path.ts';
import { findDifferences, type Difference } from '#lib/json/structural-diff.ts';
import { findFieldOwners } from '#lib/kubernetes/managed-fields.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Observation, ObservedResource } from '#lib/model/observation.ts';
import { memoizePerObservation } from '#lib/model/observation-context.ts';

/** A field that exists only in the live object and is not in Argo CD's diff. */
export interface LiveOnlyField {
  resource: ResourceRef;
  path: string;
  title: string;
  /** A short description of the value that is safe to display, such as a certificate's subject and expiration date. */
  summary: string;
  /** The names of the field managers that own the field. */
  fieldManagers: string[];
}

/** Returns the live-only fields of all resources. Those with a field manager other than Argo CD come first. */
export const getLiveOnlyFields = memoizePerObservation(({ resources }: Observation) =>
  resources.flatMap(findLiveOnlyFields).sort((a, b) => Number(hasExternalManager(b)) - Number(hasExternalManager(a))),
);

function hasExternalManager({ fieldManagers }: LiveOnlyField): boolean {
  return fieldManagers.some((name) => !name.startsWith('argocd-'));
}

function findLiveOnlyFields(resource: ObservedResource): LiveOnlyField[] {
  const { live, normalizedLive, predictedLive, sync } = resource;
  if (!live) return [];
  const visiblePathKeys = new Set(
    sync === 'OutOfSync' ? findDifferences(normalizedLive, predictedLive).map(({ path }) => getPathKey(path)) : [],
  );
  return getRawDifferences(resource)
    .differences.filter(({ type }) => type === 'live-only')
    .flatMap(splitIntoLeaves)
    .filter(({ path }) => !path.some((_, depth) => visiblePathKeys.has(getPathKey(path.slice(0, depth + 1)))))
    .map(({ path, live: value }) => ({
      resource: resource.ref,
      path: fieldPathToPointer(path),
      title: formatFieldPath(path),
      summary: describeValue(value),
      fieldManagers: [...new Set(findFieldOwners(live, toPathSegments('live', path)).map(({ name }) => name))],
    }));
}

/** Splits a live-only map into one difference per leaf. A list item is not split. */
function splitIntoLeaves(difference: Difference): Difference[] {
  const { live, path } = difference;
  const children = isObject(live) && typeof path.at(-1) === 'string' ? findDifferences(live, {}, path) : [];
  return children.length > 0 ? children.flatMap(splitIntoLeaves) : [difference];
}
