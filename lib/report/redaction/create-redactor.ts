import { isJsonEqual, type Json, type JsonObject } from '#lib/json/json.ts';
import { getLastApplied, removeServerMetadata } from '#lib/kubernetes/last-applied.ts';
import { getResourceKey, getResourceRef } from '#lib/kubernetes/resource.ts';
import type { Observation } from '#lib/model/observation.ts';
import { Redactor } from './redactor.ts';

/**
 * Collects credentials from every observed state, displayed or not, because evidence quotes earlier values and an
 * error message can quote any value. `otherSources` are further data to collect from.
 */
export function createRedactor(
  { app, resources, fetchedEvidence, evidenceWarnings }: Observation,
  otherSources: Json = null,
): Redactor {
  const states = resources.flatMap(({ sync, live, target, predictedLive, deployed }) =>
    // Normalized live has no value that live lacks, and neither has the predicted state of a Synced resource.
    [...new Set([live, ...(sync === 'Synced' ? [] : [predictedLive]), deployed, getLastApplied(live), target])].map(
      (state) => state && removeServerMetadata(state),
    ),
  );
  const { rendered = [], rerendered = [], deployed = [], ...otherEvidence } = fetchedEvidence;
  const manifests = removeDuplicates([...states.filter((state) => !!state), ...rendered, ...rerendered, ...deployed]);
  const sources = [manifests, app ?? null, otherEvidence, evidenceWarnings, otherSources] as Json;
  const resourceNames = resources.flatMap(({ ref }) => [ref.name, ref.namespace]);
  const appNames = app ? [app.name, app.namespace, app.project] : [];
  return new Redactor(sources, [...new Set([...appNames, ...resourceNames])]);
}

/** The target, the last-applied manifest and the renders are often equal, and comparing is cheaper than searching. */
function removeDuplicates(manifests: JsonObject[]): JsonObject[] {
  const previousByKey = new Map<string, JsonObject>();
  return manifests.filter((manifest) => {
    const key = getResourceKey(getResourceRef(manifest));
    const isDuplicate = isJsonEqual(manifest, previousByKey.get(key));
    previousByKey.set(key, manifest);
    return !isDuplicate;
  });
}
