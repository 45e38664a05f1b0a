import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import { describeValue } from '#lib/diagnosis/messages/describe-value.ts';
import { findCurrentRules } from '#lib/diff/ignore/match-rules.ts';
import { predictResourceDiff } from '#lib/diff/predict-resource.ts';
import type { Jq } from '#lib/jq/types.ts';
import { mapProperties, replaceNestedField } from '#lib/json/edit.ts';
import { getNestedField, getNestedObject, isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import { fieldPathToPointer, formatFieldPath, type FieldPath } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { getMaskByIndex } from '#lib/kubernetes/masking/mask-secrets.ts';
import {
  formatResourceName,
  getResourceKey,
  getResourceRef,
  groupByResource,
  isSecret,
  TRACKING_ID_ANNOTATION,
  type ResourceRef,
} from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource, type AppObservation, type ObservedResource } from '#lib/model/observation.ts';
import type { RevisionChange } from '#lib/model/sync-plan.ts';
import { createFieldIndex } from './field-index.ts';
import { isHookManifest, resolveNamespace } from './hooks.ts';

export interface AppAtRevision {
  /** The app as Argo CD would see it if it tracked the revision. */
  observation: AppObservation;
  /** The real app's findings that still apply. */
  findings: Finding[];
  changes: RevisionChange[];
}

/** Replaces the app's manifests with those of another revision. `observation` must have its current render. */
export async function applyRevision(
  observation: AppObservation,
  manifests: JsonObject[],
  jq: Jq,
): Promise<AppAtRevision> {
  const { findings } = getDiagnosis(observation);
  const findingsByResource = groupByResource(findings);
  const [current, proposed] = [observation.fetchedEvidence.rendered ?? [], manifests].map((render) =>
    indexManifests(observation, render),
  ) as [ManifestIndex, ManifestIndex];
  const resources = new Map(observation.resources.map((resource) => [getResourceKey(resource.ref), resource]));
  const changes: RevisionChange[] = [];
  const supersededFindings = new Set<Finding>();

  for (const [key, { ref }] of new Map([...current, ...proposed])) {
    const [before, after] = [current.get(key)?.manifest, proposed.get(key)?.manifest];
    const ownFindings = findingsByResource.get(key) ?? [];
    const fieldChanges = findRevisionChanges(ref, before, after, ownFindings);
    if (fieldChanges.length === 0) continue;
    changes.push(...fieldChanges.map(({ change }) => change));
    const changed = createFieldIndex(fieldChanges.map(({ field }) => field));
    for (const finding of ownFindings) {
      if (finding.verdict !== 'drift' && (!after || changed.overlaps(finding.field ?? [])))
        supersededFindings.add(finding);
    }
    const resource = await replaceTarget(observation, ref, after && !isHookManifest(after) ? after : null, jq);
    if (resource.live ?? resource.target) resources.set(key, resource);
    else resources.delete(key);
  }
  return {
    observation: {
      ...observation,
      // No earlier sync attempted the revision.
      app: { ...observation.app, sync: observation.app.sync === 'Unknown' ? 'Unknown' : 'OutOfSync', revisions: [] },
      resources: [...resources.values()],
      fetchedEvidence: { ...observation.fetchedEvidence, rendered: manifests, rerendered: undefined },
    },
    findings: findings.filter((finding) => !supersededFindings.has(finding)),
    changes,
  };
}

type ManifestIndex = Map<string, { ref: ResourceRef; manifest: JsonObject }>;

function indexManifests(observation: AppObservation, render: JsonObject[]): ManifestIndex {
  return new Map(
    render.map((manifest) => {
      const ref = resolveNamespace(observation, getResourceRef(manifest));
      return [getResourceKey(ref), { ref, manifest }];
    }),
  );
}

function findRevisionChanges(
  resource: ResourceRef,
  before: JsonObject | undefined,
  after: JsonObject | undefined,
  findings: Finding[],
): { change: RevisionChange; field: FieldPath }[] {
  const name = formatResourceName(resource);
  const liveEdits = findings.filter(({ verdict }) => verdict === 'drift');
  if (!before || !after) {
    const message = `${after ? 'Adds' : 'Removes'} ${name}.`;
    return [{ field: [], change: { resource, path: null, message, conflictsWithLiveEdit: liveEdits.length > 0 } }];
  }
  const toIndex = (some: Finding[]) => createFieldIndex(some.flatMap(({ field }) => (field ? [field] : [])));
  const edited = toIndex(liveEdits);
  const generated = toIndex(findings.filter(({ cause }) => getCauseById(cause)?.isRegeneratedOnRender));
  return findDifferences(before, after)
    .filter(({ path }) => !generated.covers(path))
    .map(({ path, type, live, desired }) => {
      const values =
        type === 'reordered' ? 'is reordered' : `changes from ${describeValue(live)} to ${describeValue(desired)}`;
      const message = `${formatFieldPath(path)} of ${name} ${values}.`;
      return {
        field: path,
        change: { resource, path: fieldPathToPointer(path), message, conflictsWithLiveEdit: edited.overlaps(path) },
      };
    });
}

/** The resource with `manifest` as its target, compared again with the app's rules. */
async function replaceTarget(
  observation: AppObservation,
  ref: ResourceRef,
  manifest: JsonObject | null,
  jq: Jq,
): Promise<ObservedResource> {
  const previous = findObservedResource(observation, ref);
  const live = previous?.live ?? null;
  const target = manifest && toTarget(ref, manifest, previous?.target ?? null);
  const resource = { ref, sync: 'OutOfSync', live, target, normalizedLive: null, predictedLive: null } as const;
  if (!live || !target) return { ...resource, normalizedLive: live, predictedLive: target };
  const rules = findCurrentRules(observation, ref);
  const { states } = await predictResourceDiff(observation, { ...resource, live, target }, rules, jq);
  return {
    ...resource,
    ...states,
    sync: isJsonEqual(states.normalizedLive, states.predictedLive) ? 'Synced' : 'OutOfSync',
  };
}

/** Applies what the application controller does to a rendered manifest. */
function toTarget(ref: ResourceRef, manifest: JsonObject, previous: JsonObject | null): JsonObject {
  const trackingPath = ['metadata', 'annotations', TRACKING_ID_ANNOTATION];
  const trackingId = getNestedField(previous, ...trackingPath) ?? getNestedField(manifest, ...trackingPath);
  const namespaced = replaceNestedField(manifest, ['metadata', 'namespace'], ref.namespace || undefined);
  const target = replaceNestedField(namespaced, trackingPath, trackingId);
  if (!isSecret(ref) || !target.data) return target;
  // Masks from different responses are not comparable, so a key that both revisions have counts as unchanged.
  const data = mapProperties(
    getNestedObject(target, 'data'),
    (_, key) => getNestedField(previous, 'data', key) ?? getMaskByIndex(0),
  );
  return { ...target, data };
}
