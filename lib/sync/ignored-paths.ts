import { getAnnotationRules } from '#lib/diff/ignore/annotation-rules.ts';
import { findMatchingRules } from '#lib/diff/ignore/match-rules.ts';
import { splitOverride } from '#lib/diff/ignore/resource-overrides.ts';
import { getKnownTypeFields, normalizeKnownTypes } from '#lib/diff/known-types.ts';
import { translatePath } from '#lib/diff/path-mapping.ts';
import { removeNestedField } from '#lib/json/edit.ts';
import { getNestedField, isDeeplyEmpty, type JsonObject } from '#lib/json/json.ts';
import { toPathSegments, type PathSegments } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { removeServerMetadata, SERVER_METADATA_KEYS } from '#lib/kubernetes/last-applied.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import { simulateGoRoundTrip } from '#lib/kubernetes/round-trip.ts';
import type { Observation, ObservedResource, ResourceOverride } from '#lib/model/observation.ts';
import { memoizeByIdentity } from '#lib/utils/memoize.ts';

/** Removes the fields that ignore rules remove from a resource, from any version of that resource. */
export type IgnoredFieldRemover = (document: JsonObject) => JsonObject;

const getUserDefinedOverrides = memoizeByIdentity((overrides: ResourceOverride[]) =>
  overrides.map((override) => splitOverride(override).userDefined),
);

export function hasIgnoreRules(observation: Observation, ref: ResourceRef): boolean {
  const { app, system } = observation;
  if (system.areOverridesHidden) return true;
  const appRules = {
    ignoreDifferences: app?.ignoreDifferences ?? [],
    annotationRules: getAnnotationRules(observation),
  };
  return findMatchingRules(ref, appRules, { overrides: getUserDefinedOverrides(system.overrides) }).length > 0;
}

/**
 * Infers the ignored fields from what Argo CD's two diff states lack. That needs no jq, and it also covers system
 * rules that the user may not read.
 */
export function createIgnoredFieldRemover(observation: Observation, resource: ObservedResource): IgnoredFieldRemover {
  const { ref, live, target, normalizedLive, predictedLive } = resource;
  if (!hasIgnoreRules(observation, ref)) return (document) => document;
  const knownTypes = getKnownTypeFields(ref, observation.system.overrides);
  // Only a server-side diff drops resourceVersion. Its predicted state has mutated values, and no defaults put back.
  const hasDefaults = isBuiltInKind(ref) && (!live || !!getNestedField(normalizedLive, 'metadata', 'resourceVersion'));

  const sources = [
    [live, normalizedLive],
    [target, predictedLive],
  ].flatMap(([raw, normalized]) => {
    if (!raw || !normalized) return [];
    const typed = normalizeKnownTypes(isBuiltInKind(ref) ? simulateGoRoundTrip(raw) : raw, knownTypes);
    const source = removeNestedField(removeServerMetadata(typed, SERVER_METADATA_KEYS), ['status']);
    const paths = findDifferences(source, normalized)
      // An ignored field that has a default reappears with that default.
      .filter(({ type, live: value }) =>
        type === 'live-only' ? !isDeeplyEmpty(value) : type === 'changed' && hasDefaults,
      )
      .map(({ path }) => toPathSegments('live', path));
    return [{ source, paths }];
  });

  return (document) =>
    sources.reduce((remaining, { source, paths }) => {
      const translated = paths.map((path) => translatePath(path, source, remaining)).filter((path) => !!path);
      return translated.sort(compareDescending).reduce(removeNestedField, remaining);
    }, document);
}

/** Later list items come first, so that removing one does not shift the indexes of the rest. */
function compareDescending(left: PathSegments, right: PathSegments): number {
  const depth = left.findIndex((segment, index) => segment !== right[index]);
  const [a = '', b = ''] = [left[depth], right[depth]];
  return a < b ? 1 : a > b ? -1 : 0;
}
