import { isRuleMatch } from '#lib/diff/ignore/match-rules.ts';
import type { Jq } from '#lib/jq/types.ts';
import type { AppId, IgnoreRule } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { mergeOverrides } from '../merge-rules.ts';
import type { OutcomeField } from './outcome.ts';
import { predictRules } from './predict-rules.ts';

/** The effect of a rule on several apps. */
export interface RuleImpact {
  /** The number of apps that were simulated. */
  scannedCount: number;
  becomeSynced: AppId[];
  /** The differences that are visible now, are not noise, and would be hidden. */
  hides: { app: AppId; fields: OutcomeField[] }[];
  /** The apps that would become OutOfSync or Unknown. */
  becomeOutOfSync: AppId[];
  /** The apps in which the rule ignores a field. `clearedCauses` are the causes that leave no visible difference. */
  affected: { app: AppId; clearedCauses: string[] }[];
  exact: boolean;
}

export function mergeRuleImpacts(impacts: RuleImpact[]): RuleImpact {
  return {
    scannedCount: impacts.reduce((sum, { scannedCount }) => sum + scannedCount, 0),
    becomeSynced: impacts.flatMap(({ becomeSynced }) => becomeSynced),
    hides: impacts.flatMap(({ hides }) => hides),
    becomeOutOfSync: impacts.flatMap(({ becomeOutOfSync }) => becomeOutOfSync),
    affected: impacts.flatMap(({ affected }) => affected),
    exact: impacts.every(({ exact }) => exact),
  };
}

/** Simulates adding `addedRules` to `argocd-cm` on one app. */
export async function computeRuleImpact(
  observation: AppObservation,
  addedRules: IgnoreRule[],
  jq: Jq,
): Promise<RuleImpact> {
  const { namespace, name, sync } = observation.app;
  const impact: RuleImpact = {
    scannedCount: 1,
    becomeSynced: [],
    hides: [],
    becomeOutOfSync: [],
    affected: [],
    exact: true,
  };
  const hasMatch = observation.resources.some(({ ref }) => addedRules.some((rule) => isRuleMatch(rule, ref)));
  if (sync === 'Unknown' || !hasMatch) return impact;

  const overrides = mergeOverrides(observation.system.overrides, addedRules);
  const outcome = await predictRules(observation, { overrides }, jq);
  const app = { namespace, name };
  const fields = outcome.clears.filter(({ verdict }) => verdict !== 'noise');
  if (outcome.sync !== sync) (outcome.sync === 'Synced' ? impact.becomeSynced : impact.becomeOutOfSync).push(app);
  if (fields.length > 0) impact.hides.push({ app, fields });
  if (outcome.clears.length > 0 || outcome.alsoIgnores.length > 0) {
    const collectCauses = (outcomeFields: OutcomeField[]) => new Set(outcomeFields.flatMap(({ cause }) => cause ?? []));
    const clearedCauses = [...collectCauses(outcome.clears).difference(collectCauses(outcome.remains))];
    impact.affected.push({ app, clearedCauses });
  }
  return { ...impact, exact: outcome.exact };
}
