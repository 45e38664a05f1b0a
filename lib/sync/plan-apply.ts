import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import { toFieldPath } from '#lib/diff/path-mapping.ts';
import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import { findRemovedPaths, removeNestedField } from '#lib/json/edit.ts';
import { getNestedField, isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { resolveFieldPath } from '#lib/json/resolve-field-path.ts';
import { findDifferences, type Difference } from '#lib/json/structural-diff.ts';
import { isAllocatedField } from '#lib/kubernetes/schema/allocated-fields.ts';
import { getGroupKind } from '#lib/kubernetes/pod-template.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import { getSerializedZeroValue } from '#lib/kubernetes/round-trip.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { findUnknownFields } from '#lib/kubernetes/validation/unknown-fields.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { Observation, ObservedResource } from '#lib/model/observation.ts';
import { RESPECT_IGNORE_DIFFERENCES_OPTION } from '#lib/model/sync-options.ts';
import { memoizeByIdentity } from '#lib/utils/memoize.ts';
import { applyManifest, toStoredForm } from './apply-manifest.ts';
import { removeEditsInAtomicLists } from './atomic-list-edits.ts';
import { findMigrationRemovals } from './client-side-migration.ts';
import type { DryRunResult } from './dry-run-result.ts';
import { createFieldIndex, type FieldIndex } from './field-index.ts';
import { createIgnoredFieldRemover, type IgnoredFieldRemover } from './ignored-paths.ts';
import { buildRespectedManifest } from './respect-ignore-differences.ts';
import { getApplyOptions, type ApplyOptions } from './sync-task.ts';

/** One resource that Git declares, and what is known about it. */
export interface ApplyInput {
  /** As Argo CD compared it. */
  resource: ObservedResource;
  /** These two differ from the resource's own when a fix is planned. */
  live: JsonObject | null;
  target: JsonObject;
  findings: Finding[];
  dryRun?: DryRunResult;
}

/** The result of applying one manifest, if the API server accepts it. */
export interface PlannedApply extends ApplyInput, ApplyOptions {
  ref: ResourceRef;
  /** What Argo CD sends. It differs from `target` under `RespectIgnoreDifferences`. */
  manifest: JsonObject;
  /** The stored forms. `before` is null for a new resource. */
  before: JsonObject | null;
  after: JsonObject;
  /** From `before` to `after`, without those that the API server or a webhook undoes. */
  changes: Difference[];
  /** Paths in `manifest` that the schema lacks. */
  unknownFields: PathSegments[];
  /** Whether a dry run, which is a single server-side apply, removes the same fields as the sync. */
  removesLikeDryRun: boolean;
  removeIgnoredFields: IgnoredFieldRemover;
  /** The fields of `before` and `after` that ignore rules remove. */
  ignoredFields: FieldIndex;
}

/** Each fix of a resource is planned against the same live object. */
const getStoredLive = memoizeByIdentity((live: JsonObject, ref: ResourceRef, system: Observation['system']) =>
  toStoredForm(ref, live, system),
);

export function planApply(observation: Observation, input: ApplyInput): PlannedApply {
  const { resource, live, target, dryRun } = input;
  const { ref } = resource;
  const { app, system } = observation;
  const options = getApplyOptions(observation, input);
  const removeIgnoredFields = createIgnoredFieldRemover(observation, resource);
  const manifest =
    live && app?.syncOptions.includes(RESPECT_IGNORE_DIFFERENCES_OPTION)
      ? buildRespectedManifest(ref, { live, target }, removeIgnoredFields, system)
      : target;
  // A cluster can be newer than the schema table, so a field that it has stored is known.
  const unknownFields =
    dryRun?.status === 'accepted'
      ? dryRun.droppedFields
      : findUnknownFields(ref, manifest).filter((path) => getNestedField(live, ...path) === undefined);
  const known = unknownFields.reduce(removeNestedField, manifest);

  const before = live && getStoredLive(live, ref, system);
  const merged = live ? applyManifest(ref, options.method, known, live) : known;
  const migrationRemovals =
    live && options.method === 'server-side' ? findMigrationRemovals(ref, { live, manifest: known, merged }) : [];
  const migrated = applyManifestEdits(
    merged,
    migrationRemovals.map((segments) => ({ segments })),
  );
  const applied = live
    ? removeEditsInAtomicLists(input, options.method, { live, manifest: known, merged: migrated })
    : merged;
  const after = toStoredForm(ref, applied, system);
  const sides = { live: before ?? after, desired: after };
  const ignoredFields = createFieldIndex(
    (['live', 'desired'] as const).flatMap((side) =>
      findRemovedPaths(sides[side], removeIgnoredFields(sides[side])).map((path) => toFieldPath(path, side, sides)),
    ),
  );
  const planned = {
    ...input,
    ...options,
    ref,
    manifest,
    before,
    after,
    unknownFields,
    removesLikeDryRun: options.method === 'server-side' && migrationRemovals.length === 0,
    removeIgnoredFields,
    ignoredFields,
  };
  return { ...planned, changes: before ? findLastingChanges(planned, before, system) : [] };
}

function findLastingChanges(
  planned: Omit<PlannedApply, 'changes'>,
  before: JsonObject,
  system: Observation['system'],
): Difference[] {
  const { ref, manifest, after, findings, dryRun, removesLikeDryRun, ignoredFields } = planned;
  const sides = { live: before, desired: after };
  const reproduced = createFieldIndex(
    findings.flatMap(({ cause, field }) => (field && getCauseById(cause)?.isReproducedOnApply ? [field] : [])),
  );
  const stored = dryRun?.status === 'accepted' ? toStoredForm(ref, dryRun.predictedLive, system) : undefined;

  return findDifferences(before, after).filter((change) => {
    if (isAllocatedByServer(ref, change) || isZeroValue(ref, change)) return false;
    if (isDefaultedOnCreateOnly(ref, change)) return true;
    // A dry run keeps what only another method removes, and its result has no new defaults and no ignored fields.
    const isDryRunDecisive =
      !ignoredFields.overlaps(change.path) &&
      (change.type === 'live-only'
        ? removesLikeDryRun
        : resolveFieldPath(change.path, sides, manifest, 'desired').value != null);
    if (!stored || !isDryRunDecisive) return !reproduced.covers(change.path);
    return !isJsonEqual(resolveFieldPath(change.path, sides, stored, 'live').value, change.live);
  });
}

/** An update that omits an allocated field of a Service keeps the live value. */
function isAllocatedByServer(ref: ResourceRef, { type, path }: Difference): boolean {
  return getGroupKind(ref) === '/Service' && type === 'live-only' && isAllocatedField(ref, String(path.at(-1)));
}

function isZeroValue(ref: ResourceRef, { path, live, desired }: Difference): boolean {
  const zeroValue = isBuiltInKind(ref) ? getSerializedZeroValue(String(path.at(-1))) : undefined;
  return zeroValue !== undefined && isJsonEqual(live ?? zeroValue, desired ?? zeroValue);
}

/** Admission sets a claim's default storage class when it is created, and not when it is updated. */
function isDefaultedOnCreateOnly(ref: ResourceRef, { type, path }: Difference): boolean {
  return getGroupKind(ref) === '/PersistentVolumeClaim' && type === 'live-only' && path[0] === 'spec';
}
