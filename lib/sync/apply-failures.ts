import { parseInvalidFieldPaths } from '#lib/diagnosis/evidence/failures.ts';
import { toFieldPath } from '#lib/diff/path-mapping.ts';
import { getNestedArray, getNestedField, getNestedObject, type JsonObject } from '#lib/json/json.ts';
import {
  fieldPathToPointer,
  formatFieldPath,
  toPathSegments,
  type FieldPath,
  type PathSegments,
} from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { applyThreeWayStrategicMerge } from '#lib/kubernetes/merge/strategic-merge.ts';
import { applyStructuredMerge } from '#lib/kubernetes/merge/structured-merge.ts';
import type { MergeContext } from '#lib/kubernetes/merge/strategic-merge.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { getGroupKind } from '#lib/kubernetes/pod-template.ts';
import { formatResourceName } from '#lib/kubernetes/resource.ts';
import { getMergeKey } from '#lib/kubernetes/schema/merge-keys.ts';
import { findImmutableChanges } from '#lib/kubernetes/validation/immutable-fields.ts';
import { validateObject } from '#lib/kubernetes/validation/validate-object.ts';
import type { SyncFailure } from '#lib/model/sync-plan.ts';
import { formatNumber } from '#lib/utils/format.ts';
import type { PlannedApply } from './plan-apply.ts';

const MAX_ANNOTATION_BYTES = 262_144;
const MIN_NODE_PORT = 30_000;
const MAX_NODE_PORT = 32_767;
const MAX_FAILURES_PER_RESOURCE = 5;

export interface ApplyVerdict {
  failures: SyncFailure[];
  /** The sync deletes the object and creates it again. */
  isRecreated: boolean;
  /** The API server's own response decided the result. */
  isVerified: boolean;
}

/** Decides whether the API server accepts an apply, from static checks and the dry run if there is one. */
export function checkApply(planned: PlannedApply): ApplyVerdict {
  const { ref, live, method, force, dryRun } = planned;
  if (force && method === 'server-side') {
    const failure = createFailure(planned, 'rejected', null, 'Force=true cannot be used with server-side apply');
    return { failures: [failure], isRecreated: false, isVerified: true };
  }
  const rejection = dryRun?.status === 'rejected' && isRejectionRelevant(planned, dryRun.message) && dryRun.message;
  const isVerified = dryRun?.status === 'accepted' || Boolean(rejection);
  const isExact = dryRun?.status === 'accepted' && method === 'server-side';
  const staticFailures = [...(isExact ? [] : findStaticFailures(planned)), ...findNodePortFailures(planned)];
  const failures = rejection ? [toServerFailure(planned, rejection, staticFailures)] : staticFailures;

  // `kubectl apply --force` and `kubectl auth reconcile` delete an object that they cannot update.
  const isRbacReconciled = ref.group === 'rbac.authorization.k8s.io' && method === 'client-side';
  const isImmutable = ({ type }: SyncFailure) => type === 'immutable-field';
  const isNeverDeleted = method === 'replace' && /^(CustomResourceDefinition|Namespace)$/.test(ref.kind);
  const isRecreated =
    live !== null &&
    !isNeverDeleted &&
    ((force && method === 'replace') || ((force || isRbacReconciled) && failures.some(isImmutable)));
  const remaining = isRecreated ? failures.filter((failure) => !isImmutable(failure)) : failures;
  return { failures: remaining.slice(0, MAX_FAILURES_PER_RESOURCE), isRecreated, isVerified };
}

function findStaticFailures(planned: PlannedApply): SyncFailure[] {
  const { ref, live, method, manifest, before, after, changes, unknownFields } = planned;
  const toField = (document: JsonObject, segments: PathSegments) =>
    toFieldPath(segments, 'live', { live: document, desired: document });
  const violations = validateObject(ref, after);
  // The API server tolerates some violations in a stored object that it would reject in a new one.
  const tolerated = new Set(
    before && violations.length > 0 ? validateObject(ref, before).map((violation) => JSON.stringify(violation)) : [],
  );
  const replaceHint = method === 'replace' ? ', and Replace=true is still an update' : '';
  return [
    ...(method === 'server-side' ? unknownFields : []).map((segments) =>
      createFailure(planned, 'unknown-field', toField(manifest, segments), `is not in the schema of ${ref.kind}`),
    ),
    ...violations
      .filter((violation) => !tolerated.has(JSON.stringify(violation)))
      .map(({ segments, reason }) => createFailure(planned, 'invalid', toField(after, segments), reason)),
    ...(live ? findImmutableChanges(ref, live, changes) : []).map(({ path }) =>
      createFailure(planned, 'immutable-field', path, `is immutable${replaceHint}`),
    ),
    ...findMethodFailures(planned),
  ];
}

/** A dry run allocates no port. A cluster can have another range, which the Service's own live ports would show. */
function findNodePortFailures(planned: PlannedApply): SyncFailure[] {
  const { ref, before, after } = planned;
  const listPortsOutsideRange = (service: JsonObject | null) =>
    getNestedArray(service, 'spec', 'ports')
      .map((port) => getNestedField(port, 'nodePort'))
      .filter((port) => typeof port === 'number' && (port < MIN_NODE_PORT || port > MAX_NODE_PORT));
  if (getGroupKind(ref) !== '/Service' || listPortsOutsideRange(before).length > 0) return [];
  return listPortsOutsideRange(after).map((port) =>
    createFailure(
      planned,
      'invalid',
      ['spec', 'ports'],
      `has the nodePort ${port}, outside the default range of ${MIN_NODE_PORT} to ${MAX_NODE_PORT}`,
    ),
  );
}

/** Failures that depend on how the manifest is sent, and not on the resulting object. */
function findMethodFailures(planned: PlannedApply): SyncFailure[] {
  const { ref, live, method, manifest, changes } = planned;
  const context: MergeContext = { ref };
  if (method === 'server-side' && isBuiltInKind(ref)) {
    applyStructuredMerge(context, manifest, structuredClone(manifest), {});
    if (context.mergeKeyError !== 'duplicate') return [];
    return [
      createFailure(planned, 'invalid', null, 'server-side apply rejects a list with two items that share a key'),
    ];
  }
  if (method !== 'client-side') return [];
  if (live && changes.length > 0 && isBuiltInKind(ref)) applyThreeWayStrategicMerge(context, manifest, manifest, live);
  if (context.mergeKeyError === 'missing') {
    return [createFailure(planned, 'invalid', null, 'a list item lacks its merge key')];
  }
  const annotations = getNestedObject(manifest, 'metadata', 'annotations');
  const json = JSON.stringify([manifest, annotations]);
  // UTF-8 takes at most three bytes per UTF-16 code unit.
  if (json.length * 3 <= MAX_ANNOTATION_BYTES || new TextEncoder().encode(json).length <= MAX_ANNOTATION_BYTES)
    return [];
  const reason = `would exceed ${formatNumber(MAX_ANNOTATION_BYTES)} bytes, because client-side apply stores the manifest there`;
  return [createFailure(planned, 'invalid', ['metadata', 'annotations'], reason)];
}

/** The dry run is a server-side apply, which rejects some manifests that the sync's own method accepts. */
function isRejectionRelevant({ ref, method, before, after }: PlannedApply, message: string): boolean {
  if (method === 'server-side') return true;
  if (/duplicate entries for key/.test(message)) return false;
  // It keeps the fields that the other methods remove, which can make the object around them invalid.
  const parents = findDifferences(before ?? after, after)
    // A changed merge key, such as a port number, removes the old list item.
    .filter(
      ({ type, path }) =>
        type === 'live-only' || path.at(-1) === getMergeKey(ref, toPathSegments('live', path.slice(0, -2))),
    )
    .map(({ path }) => path.slice(0, -1).filter((segment) => typeof segment === 'string'))
    .filter((keys) => keys.length > 0)
    .map((keys) => `${keys.join('.')}.`);
  const invalidPaths = parseInvalidFieldPaths(message).map((path) => `${path.replaceAll(/\[[^\]]*\]/g, '')}.`);
  const isAboutLeftover = (path: string) => parents.some((parent) => path.startsWith(parent));
  return invalidPaths.length === 0 || !LEFTOVER_ERROR_PATTERN.test(message) || !invalidPaths.every(isAboutLeftover);
}

const LEFTOVER_ERROR_PATTERN =
  /Duplicate value|may not (be specified|specify more than|be used|be set|have more than)|must be unique|cannot be both set|mutually exclusive|exactly one|only one|Not found/i;

const SERVER_ERROR_TYPES: [RegExp, SyncFailure['type']][] = [
  [/no matches for kind|could not find the requested resource|resource mapping not found/, 'missing-crd'],
  [/field not declared in schema/, 'unknown-field'],
  [/immutable|may not change once set|updates to .* are forbidden|cannot change roleRef/, 'immutable-field'],
  [/is invalid|failed to create typed patch object/, 'invalid'],
];

export function getServerErrorType(message: string): SyncFailure['type'] {
  return SERVER_ERROR_TYPES.find(([pattern]) => pattern.test(message))?.[1] ?? 'rejected';
}

function toServerFailure({ ref }: PlannedApply, message: string, staticFailures: SyncFailure[]): SyncFailure {
  const type = getServerErrorType(message);
  const path = staticFailures.find((failure) => failure.type === type)?.path ?? null;
  return { type, resource: ref, path, message: `The API server rejects ${formatResourceName(ref)}: ${message}` };
}

function createFailure(
  { ref }: PlannedApply,
  type: SyncFailure['type'],
  field: FieldPath | null,
  reason: string,
): SyncFailure {
  return {
    type,
    resource: ref,
    path: field && fieldPathToPointer(field),
    message: `${formatResourceName(ref)} is rejected: ${field ? `${formatFieldPath(field)} ` : ''}${reason}.`,
  };
}
