import { repeatedResource } from '#lib/diagnosis/causes/repeated-resource.ts';
import { isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import { removeServerMetadata, SERVER_METADATA_KEYS } from '#lib/kubernetes/last-applied.ts';
import { formatResourceName, getResourceKey, getResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import { InputError } from '#lib/yaml/input-error.ts';
import { createFinding } from '../create-finding.ts';

/** A missing namespace resolves to that of the only match in `live`. */
function createRefResolver(live: JsonObject[]) {
  const liveRefs = Map.groupBy(live.map(getResourceRef), (ref) => getResourceKey({ ...ref, namespace: '' }));
  return (manifest: JsonObject) => {
    const ref = getResourceRef(manifest);
    const [match, otherMatch] = liveRefs.get(getResourceKey(ref)) ?? [];
    return match && !otherMatch ? match : ref;
  };
}

/** Of several manifests for one resource, keeps the last, as Argo CD does. */
export function removeRepeatedManifests(manifests: JsonObject[], live: JsonObject[]): JsonObject[] {
  const resolveRef = createRefResolver(live);
  return [...new Map(manifests.map((manifest) => [getResourceKey(resolveRef(manifest)), manifest])).values()];
}

/** Groups the manifests that share a resource key. */
export function findRepeatedManifests(manifests: JsonObject[], live: JsonObject[] = []) {
  const resolveRef = createRefResolver(live);
  // Manifests with `generateName` have no name and are separate resources.
  const named = manifests.filter((manifest) => getResourceRef(manifest).name);
  return Map.groupBy(named, (manifest) => getResourceKey(resolveRef(manifest)))
    .values()
    .filter((copies) => copies.length > 1)
    .map((copies) => {
      const [first = {}, ...rest] = copies.map(({ status, ...copy }) =>
        removeServerMetadata(copy, SERVER_METADATA_KEYS),
      );
      return {
        ref: resolveRef(first),
        count: copies.length,
        isIdentical: rest.every((copy) => isJsonEqual(copy, first)),
      };
    })
    .toArray();
}

/** Throws an `InputError` if `live` has two different versions of a resource, since either could be the current one. */
export function assertUniqueLiveObjects(live: JsonObject[]): void {
  const conflict = findRepeatedManifests(live).find(({ isIdentical }) => !isIdentical);
  if (!conflict) return;
  throw new InputError(
    `The first side contains ${formatResourceName(conflict.ref)} ${conflict.count} times with different content. Pass the objects of one cluster, fetched once.`,
  );
}

export function findRepeatedResourceFindings(desired: JsonObject[], live: JsonObject[]): Finding[] {
  return findRepeatedManifests(desired, live).map(({ ref, count, isIdentical }, index) =>
    createFinding(
      repeatedResource,
      {
        resource: ref,
        visibility: 'unseen',
        label: `declared ${count} times`,
        evidence: `The desired side declares ${formatResourceName(ref)} ${count} times with ${isIdentical ? 'identical' : 'different'} content. Argo CD uses only the last one.`,
        fixes: [
          {
            title: 'Declare the resource once',
            steps: ['Merge the declarations into one, or rename one of them if both resources are needed.'],
            snippets: [],
            nextSync: '',
          },
        ],
      },
      index,
    ),
  );
}
