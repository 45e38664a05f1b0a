// After a server-side apply, kubectl takes over the fields of the manager that last applied the object client-side, and
// applies again. That removes what the manager declared and the manifest does not. A dry run skips the second apply.
import { translatePath } from '#lib/diff/path-mapping.ts';
import { findRemovedPaths } from '#lib/json/edit.ts';
import type { JsonObject } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { getLastApplied } from '#lib/kubernetes/last-applied.ts';
import { hasClientSideApplier, migrateClientSideAppliers } from '#lib/kubernetes/managed-fields.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import { applyManifest } from './apply-manifest.ts';

/** The paths in `merged`, the result of the first server-side apply, that the second one removes. */
export function findMigrationRemovals(
  ref: ResourceRef,
  { live, manifest, merged }: Record<'live' | 'manifest' | 'merged', JsonObject>,
): PathSegments[] {
  if (!hasClientSideApplier(live)) return [];
  const migrated = applyManifest(ref, 'server-side', manifest, migrateClientSideAppliers(live));
  const lastApplied = getLastApplied(live);
  // The manager also owns the defaults of its request, which the API server sets again.
  return findRemovedPaths(merged, migrated).filter((path) => translatePath(path, merged, lastApplied) !== undefined);
}
