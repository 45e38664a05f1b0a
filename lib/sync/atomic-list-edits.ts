import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import { toDiffSides } from '#lib/diff/path-mapping.ts';
import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import type { JsonObject } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { resolveFieldPath } from '#lib/json/resolve-field-path.ts';
import { findFieldOwners } from '#lib/kubernetes/managed-fields.ts';
import { isMergedList } from '#lib/kubernetes/schema/merge-keys.ts';
import type { ApplyInput } from './plan-apply.ts';
import type { ApplyOptions } from './sync-task.ts';

/**
 * An apply replaces an atomic list whole. The merges keep a list that only has extra fields, because those are usually
 * defaults that the API server sets again. This removes the extra fields that a finding shows not to be defaults.
 */
export function removeEditsInAtomicLists(
  { resource, findings }: ApplyInput,
  method: ApplyOptions['method'],
  { live, manifest, merged }: Record<'live' | 'manifest' | 'merged', JsonObject>,
): JsonObject {
  const isInAtomicList = (segments: PathSegments) =>
    method === 'server-side'
      ? findFieldOwners(live, segments).some(({ atomicAncestorPath }) => atomicAncestorPath)
      : segments.some(
          (segment, depth) => typeof segment === 'number' && !isMergedList(resource.ref, segments.slice(0, depth)),
        );

  const removals = findings.flatMap(({ field, path, cause, visibility }) => {
    if (!field || path === null || getCauseById(cause)?.isReproducedOnApply) return [];
    const sides = visibility === 'diff' ? toDiffSides(resource) : { live: resource.live, desired: resource.target };
    const declared = resolveFieldPath(field, sides, manifest, 'desired');
    // The manifest must declare the list item, and not the field.
    if (declared.value !== undefined || !declared.segments.some((segment) => typeof segment === 'number')) return [];
    const { value, segments } = resolveFieldPath(field, sides, merged, 'live');
    return value !== undefined && isInAtomicList(segments) ? [{ segments }] : [];
  });
  return applyManifestEdits(merged, removals);
}
