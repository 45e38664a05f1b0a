import { getAnnotationRules } from '#lib/diff/ignore/annotation-rules.ts';
import { diagnoseWithFixes } from '#lib/fixes/root-fixes.ts';
import type { Jq } from '#lib/jq/types.ts';
import { isEmptyRule, type IgnoreRule } from '#lib/model/application.ts';
import type { Observation } from '#lib/model/observation.ts';
import { draftRules } from '#lib/rules/generate/draft-rules.ts';
import { getGeneratedValueWarnings, isGeneratedValue } from '#lib/rules/generate/generated-values.ts';
import type { RecurringField } from '#lib/rules/generate/recurring-fields.ts';
import { addRespectOption, decideRespectOption } from '#lib/rules/generate/sync-options.ts';
import { mergeAnnotationRules, mergeOverrides, mergeRules } from '#lib/rules/merge-rules.ts';
import { computeRuleOutcome, getRuleSet } from '#lib/rules/simulate/compute-outcome.ts';
import { getFieldKey } from '#lib/rules/simulate/outcome-field.ts';
import type { RuleProposal, RuleRequest, RuleSet } from '#lib/rules/types.ts';

/** Generates the narrowest rules for the requested fields, merges them with the existing rules, and simulates them. */
export async function proposeRule(observation: Observation, request: RuleRequest, jq: Jq): Promise<RuleProposal> {
  const { scope = 'resource' } = request;
  const { added, rejectedFields, warnings, recurringFields } = await draftRules(observation, request, jq);
  const coversRecurringFields = recurringFields.length > 0;
  const rules = addRules(observation, added, request);
  const outcome = await computeRuleOutcome(observation, rules, jq);
  const { outcomes, warning } =
    added.length > 0
      ? await decideRespectOption([{ observation, rules, outcome, coversRecurringFields }], scope, jq)
      : {};
  return addRootFixAdvice(observation, recurringFields, {
    ...rules,
    syncOptions: outcomes ? addRespectOption(rules.syncOptions) : rules.syncOptions,
    scope,
    added,
    rejectedFields,
    warnings: warning ? [...warnings, warning] : warnings,
    outcome: outcomes?.[0] ?? outcome,
  });
}

/** Names the root fix of each rejected field, and of the generated values that the rules ignore. */
export function addRootFixAdvice(
  observation: Observation,
  recurringFields: RecurringField[],
  proposal: RuleProposal,
): RuleProposal {
  const { outcome, rejectedFields, warnings, syncOptions } = proposal;
  const generatedFields = outcome.clears.filter(({ cause = '' }) => isGeneratedValue({ cause }));
  const recurringGeneratedFields = recurringFields.filter(({ isGenerated }) => isGenerated);
  if (rejectedFields.length + generatedFields.length + recurringGeneratedFields.length === 0) return proposal;
  const findings = new Map(diagnoseWithFixes(observation).map((finding) => [getFieldKey(finding), finding]));
  const generatedFindings = generatedFields.flatMap((field) => findings.get(getFieldKey(field)) ?? []);
  return {
    ...proposal,
    rejectedFields: rejectedFields.map((field) => ({
      ...field,
      instead: findings.get(getFieldKey(field))?.fixes[0]?.title,
    })),
    warnings: [
      ...getGeneratedValueWarnings(
        [...generatedFindings, ...recurringGeneratedFields],
        generatedFindings[0]?.fixes[0],
        syncOptions,
      ),
      ...warnings,
    ],
  };
}

function addRules(observation: Observation, added: IgnoreRule[], { scope, usesAnnotations }: RuleRequest): RuleSet {
  const current = getRuleSet(observation);
  if (scope === 'fleet') return { ...current, overrides: mergeOverrides(current.overrides, added) };
  if (!usesAnnotations) return { ...current, ignoreDifferences: mergeRules(current.ignoreDifferences, added) };
  const otherRules = added.map(({ jsonPointers, ...rule }) => rule).filter((rule) => !isEmptyRule(rule));
  return {
    ...current,
    ignoreDifferences: mergeRules(current.ignoreDifferences, otherRules),
    annotationRules: mergeAnnotationRules(getAnnotationRules(observation), added),
  };
}
