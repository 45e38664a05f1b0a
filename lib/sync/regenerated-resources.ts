import { isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import { getResourceKey, getResourceRef } from '#lib/kubernetes/resource.ts';
import { SHORT_SHA_LENGTH, type AppObservation, type Observation } from '#lib/model/observation.ts';
import { resolveNamespace } from './hooks.ts';
import type { ResourcePlan } from './plan-resource.ts';

/**
 * Another name for the compared revision, if a second render could reveal generated values that no finding shows, as in
 * a new resource. Argo CD caches a render by revision name, so the alias is rendered anew and is never deployed.
 */
export function getSecondRenderRevision({ app, resources, fetchedEvidence }: AppObservation): string | undefined {
  const [source, ...otherSources] = app.sources;
  const [revision] = app.revisions;
  if (!source || !revision || otherSources.length > 0 || app.sourceTypes[0] !== 'Helm' || app.isHydrated) return;
  if (!fetchedEvidence.rendered || fetchedEvidence.rerendered) return;
  if (!resources.some(({ sync, target }) => target && sync === 'OutOfSync')) return;
  // The alias itself would be a difference between the renders.
  if (JSON.stringify(source).includes('ARGOCD_APP_REVISION')) return;
  if (!source.chart) return revision.slice(0, SHORT_SHA_LENGTH);
  // Helm matches a version in a repository index with or without the `v`. An OCI tag has one spelling.
  if (!/^https?:/.test(source.repoURL)) return;
  return revision.startsWith('v') ? revision.slice(1) : `v${revision}`;
}

/** Whether a resource that the sync applies differs between two renders, so that it is OutOfSync at the next one. */
export function appliesRegeneratedResource(
  observation: Observation,
  plans: ResourcePlan[],
  secondRender: JsonObject[],
): boolean {
  const [first, second] = [observation.fetchedEvidence.rendered ?? [], secondRender].map(
    (render) =>
      new Map(
        render.map((manifest) => [getResourceKey(resolveNamespace(observation, getResourceRef(manifest))), manifest]),
      ),
  );
  return plans.some(({ ref, apply }) => {
    const [left, right] = [first, second].map((manifests) => manifests?.get(getResourceKey(ref)));
    if (!apply || !left || !right) return false;
    return !isJsonEqual(apply.removeIgnoredFields(left), apply.removeIgnoredFields(right));
  });
}
