import { translatePath } from '#lib/diff/path-mapping.ts';
import { getNestedArray, getNestedField, getNestedString, isObject, type Json } from '#lib/json/json.ts';
import { formatFieldPath, type PathSegments } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { getManagedFieldsEntries } from '#lib/kubernetes/managed-fields.ts';
import { getPodTemplatePath, isRollingWorkload } from '#lib/kubernetes/pod-template.ts';
import { getResourceKey, isSecret } from '#lib/kubernetes/resource.ts';
import { isMergedList } from '#lib/kubernetes/schema/merge-keys.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { FieldDiff } from '../field-diff.ts';
import { getRawDifferences, getVisibleDifferences } from '../resource-diffs.ts';
import { getActiveRules, isRemovedByRule } from './active-rules.ts';
import { getLastSyncWriteMs } from './ownership/field-managers.ts';
import { isIgnoredAsGenerated } from './source/generated-values.ts';
import { isNondeterministicValue } from './source/renders.ts';

// All functions in this file assume that the app syncs with `RespectIgnoreDifferences=true`.

/** A list item that Git removed and that a sync adds again, with only its merge key and `ignoredFields`. */
export interface RestoredItem {
  item: FieldDiff;
  ignoredFields: string[];
}

/** A generated value that a sync replaces at `path` of `resource`, while a rule preserves the old one in `preserved`. */
export interface SplitValue {
  resource: ObservedResource;
  path: PathSegments;
  preserved: FieldDiff;
}

/** A preserved checksum annotation, and the changed Secret or ConfigMap whose rollout it blocks. */
export interface BlockedRestart {
  checksum: FieldDiff;
  config: ObservedResource;
  /** The change is already in the cluster. */
  isApplied: boolean;
}

const CHECKSUM_KEY = /checksum|hash|digest/i;
/** Writes that are closer together than this belong to one sync. */
const SAME_SYNC_WINDOW_MS = 5000;

export function findRestoredItems(context: DiagnosisContext): RestoredItem[] {
  return context.observation.resources.flatMap((resource) =>
    context.memoize(getRuleScopedDiffs, resource).flatMap((item) => {
      if (item.type !== 'live-only' || !item.isListItem || !item.findFieldManager('gitops')) return [];
      if (!isMergedList(resource.ref, item.liveSegments.slice(0, -1))) return [];
      const normalizedPath = translatePath(item.liveSegments, resource.live, resource.normalizedLive);
      if (!normalizedPath) return [];
      const ignoredFields = findDifferences(item.liveValue, getNestedField(resource.normalizedLive, ...normalizedPath))
        .filter(({ type }) => type === 'live-only')
        .map(({ path }) => formatFieldPath(path));
      return ignoredFields.length > 0 ? [{ item, ignoredFields }] : [];
    }),
  );
}

export function findSplitValues(context: DiagnosisContext): SplitValue[] {
  // Two workloads can have different checksums without any effect, so annotations are excluded.
  const preservedDiffs = context.observation.resources
    .flatMap((resource) => context.memoize(getPreservedDiffs, resource))
    .filter((diff) => !diff.keys.includes('annotations') && diff.isManagedOnlyByGitOps && isIgnoredAsGenerated(diff));
  if (preservedDiffs.length === 0) return [];
  const preservedByValue = new Map(
    preservedDiffs.filter((diff) => !diff.isMasked).map((diff) => [diff.targetValue, diff]),
  );
  const preservedCertificate = findPreservedCertificate(context, preservedDiffs);

  return context.observation.resources.flatMap((resource) => {
    const preservedPaths = new Set(
      context.memoize(getPreservedDiffs, resource).map((diff) => String(diff.targetSegments)),
    );
    const isGeneratedBundle = (path: PathSegments) =>
      path.at(-1) === 'caBundle' &&
      getFieldDiffs(context, resource).some(
        (diff) =>
          String(diff.targetSegments) === String(path) &&
          diff.type === 'changed' &&
          diff.isManagedOnlyByGitOps &&
          isNondeterministicValue(diff),
      );
    for (const { path, value } of getStrings(resource.target)) {
      if (preservedPaths.has(String(path))) continue;
      const preserved =
        preservedByValue.get(value) ??
        (preservedCertificate && isGeneratedBundle(path) ? preservedCertificate : undefined);
      if (preserved) return [{ resource, path, preserved }];
    }
    return [];
  });
}

export function findBlockedRestarts(context: DiagnosisContext): BlockedRestart[] {
  return context.observation.resources.flatMap((workload) => {
    const checksums = findPreservedChecksums(context, workload);
    if (checksums.length === 0) return [];
    // Any other change to the pod template restarts the pods.
    if (getVisibleDifferences(workload).differences.some(({ path }) => isInPodTemplate(workload, path))) return [];
    for (const config of getReferencedConfigs(context, workload)) {
      const otherKind = isSecret(config.ref) ? /config(?!.*secret)/i : /secret/i;
      const checksum = checksums.find(({ key }) => !otherKind.test(key));
      const isPending = getVisibleDifferences(config).differences.some(({ path }) => path[0] === 'data');
      if (checksum && (isPending || isAppliedAfterRollout(context, config, workload))) {
        return [{ checksum, config, isApplied: !isPending }];
      }
    }
    return [];
  });
}

/** Returns the checksum annotations of a workload's pod template in which a sync keeps the live value. */
export function findPreservedChecksums(context: DiagnosisContext, workload: ObservedResource): FieldDiff[] {
  if (!isRollingWorkload(workload.ref)) return [];
  return context
    .memoize(getPreservedDiffs, workload)
    .filter(
      ({ path, keys, key }) =>
        isInPodTemplate(workload, path) && keys.includes('annotations') && CHECKSUM_KEY.test(key),
    );
}

function isInPodTemplate({ ref }: ObservedResource, path: readonly unknown[]): boolean {
  return getPodTemplatePath(ref)?.every((key, depth) => path[depth] === key) ?? false;
}

function getFieldDiffs(context: DiagnosisContext, resource: ObservedResource): FieldDiff[] {
  const { sides, differences } = getRawDifferences(resource);
  return differences.map((difference) => new FieldDiff(context, resource, sides, difference, 'hidden-by-rule'));
}

/** Returns the raw differences of `resource` if an ignore rule matches it. */
function getRuleScopedDiffs(context: DiagnosisContext, resource: ObservedResource): FieldDiff[] {
  const hasRules = resource.sync !== 'Unknown' && context.memoize(getActiveRules, resource).length > 0;
  return hasRules ? getFieldDiffs(context, resource) : [];
}

/** Returns the changed fields in which a sync keeps the live value. */
function getPreservedDiffs(context: DiagnosisContext, resource: ObservedResource): FieldDiff[] {
  return context
    .memoize(getRuleScopedDiffs, resource)
    .filter((diff) => diff.type === 'changed' && isRemovedByRule(diff));
}

/** Secret data is masked, so a CA bundle is assumed to belong to a preserved certificate only if no other one changes. */
function findPreservedCertificate(
  { observation }: DiagnosisContext,
  preservedDiffs: FieldDiff[],
): FieldDiff | undefined {
  const isCertificateKey = (key: unknown) => /\.(crt|pem)$/.test(String(key));
  const hasChangingCertificate = observation.resources.some(
    (resource) =>
      isSecret(resource.ref) &&
      getVisibleDifferences(resource).differences.some(({ path }) => isCertificateKey(path[1])),
  );
  return hasChangingCertificate
    ? undefined
    : preservedDiffs.find((diff) => diff.isMasked && isCertificateKey(diff.key));
}

function* getStrings(
  value: Json | undefined,
  path: PathSegments = [],
): Generator<{ path: PathSegments; value: string }> {
  if (typeof value === 'string') yield { path, value };
  const children = Array.isArray(value) ? value.entries() : isObject(value) ? Object.entries(value) : [];
  for (const [segment, child] of children) yield* getStrings(child, [...path, segment]);
}

/** Returns the app's Secrets and ConfigMaps that the pods of `workload` mount or read into environment variables. */
export function getReferencedConfigs(context: DiagnosisContext, workload: ObservedResource): ObservedResource[] {
  const configs = new Map<string, ObservedResource>();
  for (const { path, value: name } of getStrings(getNestedField(workload.target, 'spec'))) {
    const kind = /(?:^|,)(secret|configMap)(?:KeyRef|Ref)?,(?:name|secretName)$/.exec(String(path))?.[1];
    if (!kind) continue;
    const ref = {
      group: '',
      kind: kind === 'secret' ? 'Secret' : 'ConfigMap',
      namespace: workload.ref.namespace,
      name,
    };
    const config = context.findResource(ref);
    if (config) configs.set(getResourceKey(ref), config);
  }
  return [...configs.values()];
}

/** Whether a sync changed `config` after the last rollout, and did not change `workload`, as a label update would. */
export function isAppliedAfterRollout(
  context: DiagnosisContext,
  config: ObservedResource,
  workload: ObservedResource,
): boolean {
  const lastChangeMs = Math.max(getLastRolloutMs(workload), getLastSyncWriteMs(workload, context));
  return getLastSyncWriteMs(config, context) > lastChangeMs + SAME_SYNC_WINDOW_MS;
}

/** A StatefulSet or DaemonSet has no `Progressing` condition, but each rollout updates its status. */
function getLastRolloutMs({ live }: ObservedResource): number {
  const progressing = getNestedArray(live, 'status', 'conditions').find(
    (condition) => getNestedString(condition, 'type') === 'Progressing',
  );
  const statusEntry = getManagedFieldsEntries(live).find(({ subresource }) => subresource === 'status');
  return Date.parse(getNestedString(progressing, 'lastUpdateTime') ?? statusEntry?.time ?? '');
}
