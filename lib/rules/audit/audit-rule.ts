import { getKnownFindings } from '#lib/diagnosis/known-findings.ts';
import { findJqSyntaxErrors, type RuleEntryError } from '#lib/diff/ignore/apply-rules.ts';
import { getRuleId, type ConfiguredRule } from '#lib/diff/ignore/match-rules.ts';
import type { Jq } from '#lib/jq/types.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { correctRule } from './correct-rule.ts';
import { buildNoMatchProblem, checkRemovesNothing } from './no-op-checks.ts';
import { RULE_PROBLEMS, type ProblemReport, type RuleAudit } from './problem.ts';
import { computeRuleEffects } from './rule-effect.ts';
import {
  buildUnknownVerdictNotes,
  checkHiddenChanges,
  checkOneSidedRemoval,
  checkOverwrittenOnSync,
  checkUnsyncedLists,
} from './safety-checks.ts';

const SAFETY_CHECKS = [checkHiddenChanges, checkUnsyncedLists, checkOneSidedRemoval, checkOverwrittenOnSync];

/** Audits one rule against the resources of one app. */
export async function auditRule(
  observation: AppObservation,
  configuredRule: ConfiguredRule,
  jq: Jq,
): Promise<RuleAudit> {
  const { app, resources } = observation;
  const { rule } = configuredRule;
  const [syntaxErrors, effects, knownFindings] = await Promise.all([
    findJqSyntaxErrors([configuredRule], jq),
    computeRuleEffects(observation, configuredRule, jq),
    getKnownFindings(observation, jq),
  ]);
  const context = { observation, rule, effects, knownFindings };
  const hasComparisonFailed = resources.length === 0 && app.sync === 'Unknown';
  const { problems, details } = summarizeProblems([
    checkInvalidRule(configuredRule, syntaxErrors),
    effects.length === 0 && !hasComparisonFailed ? buildNoMatchProblem(rule, 'in this app') : undefined,
    syntaxErrors.length === 0 ? checkRemovesNothing(configuredRule, effects) : undefined,
    ...SAFETY_CHECKS.map((check) => check(context)),
  ]);
  const evaluationNotes = [...syntaxErrors, ...effects.flatMap((effect) => effect.errors)]
    .filter(({ type }) => type === 'unevaluated')
    .map(({ item, message }) => `jq expression ${item + 1} could not be evaluated: ${message}`);
  return {
    ...getRuleId(configuredRule),
    app: app.name,
    namespace: app.namespace,
    applicationSet:
      configuredRule.index !== undefined && app.owner?.kind === 'ApplicationSet' ? app.owner.name : undefined,
    rule,
    problems,
    details,
    notes: [
      ...buildUnknownVerdictNotes(context),
      ...(hasComparisonFailed ? ['Argo CD cannot compare this app, so only the syntax was checked.'] : []),
      ...new Set(evaluationNotes),
    ],
    corrected: await correctRule(context, configuredRule, problems, jq),
    matches: effects.length,
    hidesIn: problems.includes('hides-change') ? [{ namespace: app.namespace, name: app.name }] : [],
  };
}

export function checkInvalidRule({ rule, key }: ConfiguredRule, errors: RuleEntryError[]): ProblemReport | undefined {
  const error = errors.find(({ type }) => type === 'invalid');
  if (!error) return undefined;
  return {
    problem: 'invalid',
    evidence: `The jq expression ${rule.jqPathExpressions?.[error.item]} does not compile: ${error.message} As a result, ${key ? 'every app' : 'the app'} is Unknown and cannot sync.`,
    advice: 'Correct or delete the expression.',
  };
}

/** Returns the first report of each problem type, most urgent first. */
export function summarizeProblems(reports: (ProblemReport | undefined)[]): Pick<RuleAudit, 'problems' | 'details'> {
  const details = RULE_PROBLEMS.flatMap((problem) => reports.find((report) => report?.problem === problem) ?? []);
  return { problems: details.map(({ problem }) => problem), details };
}
