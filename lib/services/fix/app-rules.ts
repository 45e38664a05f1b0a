import { findApplicationManifest, getApplicationRef } from '#lib/checkout/locate/application-manifest.ts';
import { writeRules, type RuleChange } from '#lib/checkout/rule-edits.ts';
import type { FixSession } from '#lib/checkout/session.ts';
import type { WorkingTree } from '#lib/checkout/working-tree.ts';
import { isRuleMatch } from '#lib/diff/ignore/match-rules.ts';
import type { Jq } from '#lib/jq/types.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { auditAppRules } from '#lib/rules/audit/audit.ts';
import { mergeRules } from '#lib/rules/merge-rules.ts';
import { predictRules } from '#lib/rules/simulate/predict-rules.ts';
import type { RuleProposal } from '#lib/rules/types.ts';
import { proposeRule } from '../rules/propose-rule.ts';
import { isSelfHealing, listRemainingNoise, recordProposal, type AppProgress } from './app-progress.ts';
import { assertSafeRules } from './rule-checks.ts';

/** Adds rules for the remaining noise of one app to its Application, and records the result in `progress`. */
export async function addAppRules(session: FixSession, tree: WorkingTree, progress: AppProgress): Promise<WorkingTree> {
  const { observation } = progress.app;
  const { app } = observation;
  const { jq } = session.environment;
  const request = { fields: listRemainingNoise(progress), includesRecurringFields: isSelfHealing(progress) };
  const proposal = await proposeRule(observation, request, jq);
  const { added, syncOptions } = proposal;
  const corrections = await findCorrections(observation, proposal, jq);
  const newRules = [...added, ...corrections.map(({ corrected }) => corrected)];
  const ignoreDifferences = mergeRules(
    app.ignoreDifferences.map((existing) => corrections.find(({ rule }) => rule === existing)?.corrected ?? existing),
    added,
  );
  const outcome =
    corrections.length > 0 ? await predictRules(observation, { ignoreDifferences, syncOptions }, jq) : proposal.outcome;
  assertSafeRules(observation, newRules, outcome);

  const owner = {
    ref: getApplicationRef(app),
    parent: app.owner,
    findManifest: () => findApplicationManifest(session, tree, app),
    currentRules: app,
  };
  const editedTree =
    newRules.length > 0 ? await writeRules(session, tree, owner, { added, corrections, syncOptions }) : tree;
  recordProposal(progress, { ...proposal, ignoreDifferences, outcome }, editedTree !== tree);
  return editedTree;
}

/** No additional rule clears a difference that an existing rule creates by matching one side only. */
async function findCorrections(
  observation: AppObservation,
  { rejectedFields }: RuleProposal,
  jq: Jq,
): Promise<RuleChange['corrections']> {
  if (rejectedFields.length === 0) return [];
  const { rules: audits } = await auditAppRules(observation, jq);
  return audits.flatMap(({ rule, problems, corrected }) =>
    corrected && problems.includes('one-sided') && rejectedFields.some(({ resource }) => isRuleMatch(rule, resource))
      ? { rule, corrected: corrected.rule }
      : [],
  );
}
