import type { ObservedResource } from '#lib/model/observation.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { FieldDiff } from '../field-diff.ts';
import { getPathKey, getRawDifferences } from '../resource-diffs.ts';
import { invalidatesTarget, MAX_CANDIDATE_COUNT } from './live-conflicts.ts';

/** Lists in which the fields of an item combine, so that a mix of two versions can allow what neither does. */
const POLICY_LIST_PATTERN =
  /^((Cluster)?Role\/rules|(Cluster)?RoleBinding\/subjects|NetworkPolicy\/spec\/(in|e)gress)$/;

/**
 * Returns the fields of an edit that replaced a field with a mutually exclusive one, such as `value` with `valueFrom`,
 * if `diff` is part of one. Either half of that edit alone is invalid.
 */
export function findReplacedFields({ context, resource, path }: FieldDiff): FieldDiff[] | undefined {
  const index = context.memoize(indexReplacedFields, resource);
  if (index.size === 0) return undefined;
  return path.map((_, depth) => index.get(getPathKey(path.slice(0, depth + 1)))).find(Boolean);
}

function indexReplacedFields(context: DiagnosisContext, resource: ObservedResource): Map<string, FieldDiff[]> {
  const { sides, differences } = getRawDifferences(resource);
  const oneSidedFields = differences.filter(
    ({ type, path }) => type.endsWith('-only') && typeof path.at(-1) === 'string',
  );
  const replacements = Map.groupBy(oneSidedFields, ({ path }) => getPathKey(path.slice(0, -1)))
    .values()
    .filter((siblings) => new Set(siblings.map(({ type }) => type)).size > 1)
    .take(MAX_CANDIDATE_COUNT)
    .map((siblings) => {
      const diffs = siblings.map((difference) => new FieldDiff(context, resource, sides, difference, 'unseen'));
      const added = diffs.find(
        (diff) =>
          diff.type === 'live-only' &&
          !diff.isFreeForm &&
          diff.userManager &&
          invalidatesTarget(diff, resource.target ?? {}),
      );
      return added ? [added, ...diffs.filter((diff) => diff.type === 'desired-only' && diff.isTargetUnchanged)] : [];
    })
    .filter((diffs) => diffs.length > 1);
  return new Map(replacements.flatMap((diffs) => diffs.map(({ path }) => [getPathKey(path), diffs] as const)));
}

/** Returns the path of the policy list that contains `diff`, if several of its fields differ and the source changed none. */
export function findEditedPolicyList(diff: FieldDiff): string[] | undefined {
  const { context, resource } = diff;
  const listPath = getListPath(diff);
  if (!POLICY_LIST_PATTERN.test([resource.ref.kind, ...listPath].join('/'))) return undefined;
  return context.memoize(findEditedListKeys, resource).has(String(listPath)) ? listPath : undefined;
}

function findEditedListKeys(context: DiagnosisContext, resource: ObservedResource): Set<string> {
  const { sides, differences } = getRawDifferences(resource);
  const diffs = differences.map((difference) => new FieldDiff(context, resource, sides, difference, 'diff'));
  const editedLists = Map.groupBy(diffs, (diff) => String(getListPath(diff)))
    .entries()
    .filter(([, group]) => group.length > 1 && group.every(({ isTargetUnchanged }) => isTargetUnchanged));
  return new Set(editedLists.map(([listKey]) => listKey));
}

function getListPath({ keys }: FieldDiff): string[] {
  return keys.slice(0, keys[0] === 'spec' ? 2 : 1);
}
