import { translatePath } from '#lib/diff/path-mapping.ts';
import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import { getNestedField, isJsonEqual, type Json, type JsonObject } from '#lib/json/json.ts';
import { toPointer, type PathSegments } from '#lib/json/path.ts';
import { isSecret } from '#lib/kubernetes/resource.ts';
import type { ObservedResource } from '#lib/model/observation.ts';

/**
 * Predicts `resource` after the next commit, which makes Argo CD render the chart again. The fields at `generatedPaths`
 * then differ even if they do not now. `manifest` is a local render, which supplies their new values.
 */
export function simulateNextRender(
  resource: ObservedResource,
  manifest: JsonObject,
  generatedPaths: PathSegments[],
): ObservedResource {
  const { ref, target, normalizedLive, predictedLive } = resource;
  if (!target || !normalizedLive || !predictedLive) return resource;
  const changes = generatedPaths.flatMap((path) => {
    const isMasked = isSecret(ref) && (path[0] === 'data' || path[0] === 'stringData');
    const targetPath = isMasked ? path.with(0, 'data') : path;
    const [livePath, predictedPath] = [normalizedLive, predictedLive].map((state) =>
      translatePath(targetPath, target, state),
    );
    const current = getNestedField(target, ...targetPath);
    // A field that a rule removes has no path, and one that already differs has a finding.
    if (
      !livePath ||
      !predictedPath ||
      typeof current === 'object' ||
      !isJsonEqual(getNestedField(normalizedLive, ...livePath), current)
    )
      return [];
    const value: Json | undefined = isMasked ? `${current}++++` : getNestedField(manifest, ...path);
    return value === undefined || value === current ? [] : { targetPath, predictedPath, value };
  });
  if (changes.length === 0) return resource;
  return {
    ...resource,
    sync: 'OutOfSync',
    target: applyManifestEdits(
      target,
      changes.map(({ targetPath, value }) => ({ segments: targetPath, value })),
    ),
    predictedLive: applyManifestEdits(
      predictedLive,
      changes.map(({ predictedPath, value }) => ({ segments: predictedPath, value })),
    ),
    generatedPointers: changes.map(({ targetPath }) => toPointer(targetPath)),
  };
}
