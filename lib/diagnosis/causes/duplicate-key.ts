import { getNestedArray, getNestedField, isJsonEqual, isObject, type Json } from '#lib/json/json.ts';
import { toPathSegments, type FieldPath } from '#lib/json/path.ts';
import { getListItemSegments } from '#lib/json/structural-diff.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { getMergeKey } from '#lib/kubernetes/schema/merge-keys.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { Cause, Detection, LocatedDetection, ManifestEdit } from '../cause.ts';
import { PATCH_ERROR_PATTERN } from '../evidence/failures.ts';
import { describeValue } from '../messages/describe-value.ts';
import { getPathKey, getVisibleDifferences } from '../resource-diffs.ts';

/** In other merged lists, such as `topologySpreadConstraints`, a repeated merge key is valid. */
const UNIQUE_KEY_LIST_PATTERN = /^(containers|initContainers|env|volumes|volumeMounts|ports)$/;
const CHECKED_KIND_PATTERN = /^(Pod|Deployment|StatefulSet|DaemonSet|ReplicaSet|Job|CronJob|Service)$/;

export const duplicateKey: Cause = {
  id: 'duplicate-key',
  verdict: 'defect',
  title: 'Duplicate list key',
  headline: 'A list has two items with the same key',
  explanation:
    'Kubernetes merges these lists by key. Client-side apply silently keeps one of the two items, and server-side apply rejects the manifest.',
  detectionSummary:
    'Two environment variables, ports, containers, volumes or volume mounts in one list have the same key, or an error reports "duplicate entries".',
  fixSummary: 'Remove one of the two items.',
  example: `kind: Pod
target:
  spec:
    containers:
      - name: web
        env: [{ name: LOG_LEVEL, value: info }, { name: LOG_LEVEL, value: debug }]`,
  detectFailure({ message, resource: ref }, context) {
    const resource = context.findResource(ref);
    if (resource && PATCH_ERROR_PATTERN.test(message)) return findResourceDuplicates(resource)[0];
    const key = /duplicate entries for key \[([^\]]*)\]/.exec(message)?.[1];
    return key === undefined
      ? undefined
      : buildDetection(`The manifest was rejected because two items of one list have the key ${key}.`);
  },
  detectInApp: ({ observation }) => observation.resources.flatMap(findResourceDuplicates),
};

function findResourceDuplicates(resource: ObservedResource): LocatedDetection[] {
  const { ref, live, target } = resource;
  if (!CHECKED_KIND_PATTERN.test(ref.kind) || !isBuiltInKind(ref)) return [];
  return findDuplicates(resource, getNestedField(live, 'spec'), getNestedField(target, 'spec'), ['spec']);
}

function buildDetection(evidence: string, edits?: ManifestEdit[]): Detection {
  return {
    label: 'duplicate key',
    evidence,
    fixes: [
      {
        title: 'Remove the duplicate item',
        steps: [
          'Remove the unintended item. In a chart, one item often comes from the template and the other from your values.',
          'Client-side apply can remove both items at first. If the app is still OutOfSync afterwards, sync again.',
        ],
        edits,
      },
    ],
  };
}

/** Finds the first duplicate in each list at or below `path`. `live` and `target` are the values at `path`. */
function findDuplicates(
  resource: ObservedResource,
  live: Json | undefined,
  target: Json | undefined,
  path: FieldPath,
): LocatedDetection[] {
  if (isObject(target)) {
    return Object.entries(target).flatMap(([key, value]) =>
      typeof value === 'object' ? findDuplicates(resource, getNestedField(live, key), value, [...path, key]) : [],
    );
  }
  const listName = String(path.at(-1));
  const mergeKey = UNIQUE_KEY_LIST_PATTERN.test(listName) && getMergeKey(resource.ref, toPathSegments('desired', path));
  if (!Array.isArray(target) || !mergeKey) return [];
  const indexByKey = new Map<string, number>();
  for (const [index, item] of target.entries()) {
    const keyValue = getNestedField(item, mergeKey);
    const key = JSON.stringify([keyValue, getNestedField(item, 'protocol') ?? 'TCP']);
    const previousIndex = indexByKey.get(key);
    indexByKey.set(key, index);
    if (keyValue === undefined || previousIndex === undefined) continue;
    if (resource.sync === 'Synced' && isJsonEqual(target[previousIndex], item)) continue;
    const detection = buildDetection(
      `The manifest declares ${describeValue(keyValue)} twice in ${listName}, at indexes ${previousIndex} and ${index}. Kubernetes does not reliably apply either item.`,
      [{ segments: [...toPathSegments('desired', path), previousIndex] }],
    );
    const isVisible = getVisibleDifferences(resource).differences.some((difference) =>
      getPathKey(difference.path).startsWith(getPathKey(path)),
    );
    return [{ ...detection, resource: resource.ref, field: path, visibility: isVisible ? 'diff' : 'unseen' }];
  }
  if (!/containers$/i.test(listName)) return [];
  return getListItemSegments(getNestedArray(live), target).flatMap((segment) =>
    findDuplicates(resource, getNestedField(live, segment.live ?? -1), target[segment.desired ?? -1], [
      ...path,
      segment,
    ]),
  );
}
