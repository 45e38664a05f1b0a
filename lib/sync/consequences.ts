import { formatResourceName, getResourceKey } from '#lib/kubernetes/resource.ts';
import { getEffectiveType, type SyncEffect } from '#lib/model/sync-plan.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';

const MAX_NAMED_RESOURCES = 3;

/** Most important first. */
const VERBS = {
  dataLoss: 'loses data in',
  revert: 'reverts live edits in',
  delete: 'deletes',
  recreate: 'deletes and recreates',
  scale: 'scales',
  restart: 'restarts',
  create: 'creates',
  update: 'updates',
  hook: 'runs the hook',
};

/** For each type of consequence, the names of the affected resources by resource key. */
export type Consequences = Map<string, Map<string, string>>;

export function indexConsequences(effects: SyncEffect[]): Consequences {
  const consequences: Consequences = new Map(Object.keys(VERBS).map((type) => [type, new Map()]));
  const add = (type: string, { resource }: SyncEffect) =>
    consequences.get(type)?.set(getResourceKey(resource), formatResourceName(resource));
  for (const effect of effects) {
    add(effect.isRecreated ? 'recreate' : getEffectiveType(effect), effect);
    if (effect.dataLoss) add('dataLoss', effect);
  }
  // A restart or a scaling implies the update.
  for (const type of ['restart', 'scale']) {
    for (const key of consequences.get(type)?.keys() ?? []) consequences.get('update')?.delete(key);
  }
  return consequences;
}

/** Such as "restarts Deployment api; creates Service api". Empty if there is nothing besides `excludedKey`. */
export function formatConsequences(consequences: Consequences, excludedKey = ''): string {
  return Object.entries(VERBS)
    .flatMap(([type, verb]) => {
      const names = consequences.get(type) ?? new Map<string, string>();
      const count = names.size - Number(names.has(excludedKey));
      const firstNames = names
        .entries()
        .filter(([key]) => key !== excludedKey)
        .map(([, name]) => name)
        .take(MAX_NAMED_RESOURCES);
      return count > 0 ? [`${verb} ${formatTruncatedList([...firstNames], MAX_NAMED_RESOURCES, count)}`] : [];
    })
    .join('; ');
}
