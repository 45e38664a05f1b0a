import { removeNestedField, replaceNestedField } from '#lib/json/edit.ts';
import { getNestedField, getNestedString, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { resolveFieldPath } from '#lib/json/resolve-field-path.ts';
import { removeServerMetadata } from '#lib/kubernetes/last-applied.ts';
import { getGroupKind } from '#lib/kubernetes/pod-template.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import type { DryRunItem, DryRunner } from '#lib/model/dry-run.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { getResourceSyncOptions } from '#lib/model/sync-options.ts';
import { getServerErrorType } from './apply-failures.ts';
import { sendInBatches } from './dry-run-batches.ts';
import type { DryRunResult, DryRunResults } from './dry-run-result.ts';
import type { PlannedApply } from './plan-apply.ts';
import { getResourcePlans } from './plan-sync.ts';

interface Candidate extends DryRunItem {
  apply: PlannedApply;
  droppedFields: PathSegments[];
}

/** Dry-runs each manifest whose apply could change something. It stores nothing, but it calls admission webhooks. */
export async function runDryRuns(
  observation: AppObservation,
  send: DryRunner,
  findings?: Finding[],
): Promise<DryRunResults> {
  const candidates = [...getResourcePlans(observation, findings).values()].flatMap(
    ({ ref, apply, failures }): Candidate[] => {
      if (!apply || (apply.resource.sync === 'Synced' && apply.changes.length + failures.length === 0)) return [];
      // Argo CD runs no dry run without a live state, so the manifest stands in for that of a new resource.
      const live = removeServerMetadata(apply.live ?? apply.manifest);
      return [{ ref, live, manifest: addRemovalsAsNulls(apply), apply, droppedFields: [] }];
    },
  );
  const outcomes = await sendInBatches(candidates, send, observation.system.version, dropUnknownFields);
  return new Map(
    outcomes.map(([candidate, outcome]): [string, DryRunResult] => [
      getResourceKey(candidate.ref),
      outcome.status === 'accepted'
        ? { status: 'accepted', predictedLive: outcome.predictedLive, droppedFields: candidate.droppedFields }
        : outcome.status === 'rejected' && isPrerequisiteError(observation, candidate, outcome.message)
          ? {
              status: 'skipped',
              reason: 'the sync first creates or changes a CRD, a namespace or another prerequisite',
            }
          : outcome,
    ]),
  );
}

/** The dry run keeps a field that only the sync's own method removes, and a CRD may require it. A null removes a scalar. */
function addRemovalsAsNulls({ ref, method, manifest, before, after, changes }: PlannedApply): JsonObject {
  if (method === 'server-side' || isBuiltInKind(ref) || !before) return manifest;
  return changes.reduce((result, { type, path, live }) => {
    const key = path.at(-1);
    if (type !== 'live-only' || typeof live === 'object' || typeof key !== 'string') return result;
    const parent = resolveFieldPath(path.slice(0, -1), { live: before, desired: after }, manifest, 'desired');
    return isObject(parent.value) ? replaceNestedField(result, [...parent.segments, key], null) : result;
  }, manifest);
}

/** Only server-side apply rejects unknown fields. For the other methods, the dry run is repeated without them. */
function dropUnknownFields(candidate: Candidate, error: string): Candidate | undefined {
  if (candidate.apply.method === 'server-side') return undefined;
  const paths = [...error.matchAll(/(?:^|\s)\.(\S+): field not declared in schema/g)].flatMap(([, path = '']) =>
    expandKeys(candidate.manifest, path.replaceAll(/\[[^\]]*\]/g, '').split('.')),
  );
  if (paths.length === 0) return undefined;
  const manifest = paths.reduce(removeNestedField, candidate.manifest);
  const live = candidate.apply.live ? candidate.live : manifest;
  return { ...candidate, manifest, live, droppedFields: [...candidate.droppedFields, ...paths] };
}

/** The paths in `value` that have these keys, through every item of each list. */
function expandKeys(value: Json | undefined, keys: string[]): PathSegments[] {
  const [key, ...rest] = keys;
  if (value === undefined) return [];
  if (key === undefined) return [[]];
  if (Array.isArray(value))
    return value.flatMap((item, index) => expandKeys(item, keys).map((path) => [index, ...path]));
  return isObject(value) ? expandKeys(getNestedField(value, key), rest).map((path) => [key, ...path]) : [];
}

/** Whether the dry run fails only because it runs before the sync's other changes. */
function isPrerequisiteError(observation: AppObservation, { ref, apply }: Candidate, message: string): boolean {
  const type = getServerErrorType(message);
  const { app, resources } = observation;
  const isDefinitionInSync = resources.some(
    ({ ref: other, target, sync }) =>
      other.kind === 'CustomResourceDefinition' &&
      sync !== 'Synced' &&
      getGroupKind(ref) ===
        `${getNestedString(target, 'spec', 'group')}/${getNestedString(target, 'spec', 'names', 'kind')}`,
  );
  const skipsMissingKind = [...app.syncOptions, ...getResourceSyncOptions(apply.target)].includes(
    'SkipDryRunOnMissingResource=true',
  );
  const missingName = /"([^"]+)" not found/.exec(message)?.[1];
  const isCreatedBySync =
    resources.some(({ ref: other, live }) => !live && other.name === missingName && other !== ref) ||
    (missingName === app.destination.namespace && app.syncOptions.includes('CreateNamespace=true'));
  return isDefinitionInSync || isCreatedBySync || (type === 'missing-crd' && skipsMissingKind);
}
