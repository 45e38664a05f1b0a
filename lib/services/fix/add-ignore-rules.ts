import type { FixSession } from '#lib/checkout/session.ts';
import { SkipError } from '#lib/checkout/skip-error.ts';
import type { WorkingTree } from '#lib/checkout/working-tree.ts';
import type { ApplicationSetListing } from '#lib/model/application-set.ts';
import { getAppKey } from '#lib/model/application.ts';
import { isSelfHealing, listRemainingNoise, skipRule, type AppProgress } from './app-progress.ts';
import { addAppRules } from './app-rules.ts';
import { addSetRules } from './set-rules.ts';

/** Adds ignore rules for the noise that no manifest edit fixed, and records the result in `progress`. */
export async function addIgnoreRules(
  session: FixSession,
  baseTree: WorkingTree,
  progress: AppProgress[],
  sets: Map<string, ApplicationSetListing>,
) {
  let tree = baseTree;
  const units = Map.groupBy(progress, (one) => {
    const { owner } = one.app.observation.app;
    return (owner?.kind === 'ApplicationSet' && sets.get(getAppKey(owner))) || one;
  });
  for (const [unit, members] of units) {
    // Self-heal can hide noise at the moment of the scan, so its rules do not depend on the findings alone.
    if (!members.some((one) => isSelfHealing(one) || listRemainingNoise(one).length > 0)) continue;
    try {
      tree = 'app' in unit ? await addAppRules(session, tree, unit) : await addSetRules(session, tree, unit, members);
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      for (const one of members) {
        for (const finding of listRemainingNoise(one)) skipRule(one, finding, error);
      }
    }
  }
  return tree;
}
