import { findJqSyntaxErrors } from '#lib/diff/ignore/apply-rules.ts';
import { getAnnotationRules } from '#lib/diff/ignore/annotation-rules.ts';
import { configureAnnotationRule, getUserDefinedRules, type ConfiguredRule } from '#lib/diff/ignore/match-rules.ts';
import { getCurrentRules } from '#lib/diff/predict-app.ts';
import type { Jq } from '#lib/jq/types.ts';
import type { AppObservation, SystemSettings } from '#lib/model/observation.ts';
import { memoizePerObservation } from '#lib/model/observation-context.ts';
import { auditIneffectiveAnnotations } from './annotation-checks.ts';
import { auditRule, checkInvalidRule, summarizeProblems } from './audit-rule.ts';
import { buildNoMatchProblem } from './no-op-checks.ts';
import type { RuleAudit } from './problem.ts';

/** Audits the app's own rules and resource annotations. `system` has the per-app results of `argocd-cm` rules, for `auditSystemRules`. */
export const auditAppRules = memoizePerObservation(
  async (observation: AppObservation, requestJq: Jq): Promise<{ rules: RuleAudit[]; system: RuleAudit[] }> => {
    const jq = requestJq.withoutSignal();
    const configuredRules = [
      ...getUserDefinedRules(getCurrentRules(observation)),
      ...getAnnotationRules(observation).map(configureAnnotationRule),
    ];
    const audits = await Promise.all(configuredRules.map((rule) => auditRule(observation, rule, jq)));
    return {
      rules: [...audits.filter(({ key }) => key === undefined), ...auditIneffectiveAnnotations(observation)],
      system: audits.filter(({ key, matches, corrected }) => key !== undefined && (matches > 0 || corrected)),
    };
  },
);

/**
 * Combines per-app results into one audit for each user-defined rule in `argocd-cm`. A rule is reported as a no-op only
 * if `appAudits` covers all apps.
 */
export function auditSystemRules(
  { overrides }: SystemSettings,
  appAudits: RuleAudit[],
  { coversAllApps }: { coversAllApps: boolean },
  jq: Jq,
): Promise<RuleAudit[]> {
  const auditsByKey = Map.groupBy(appAudits, ({ key }) => key);
  return Promise.all(
    getUserDefinedRules({ ignoreDifferences: [], overrides }).map((rule) =>
      combineAppAudits(rule, auditsByKey.get(rule.key) ?? [], coversAllApps, jq),
    ),
  );
}

async function combineAppAudits(
  configuredRule: ConfiguredRule,
  appAudits: RuleAudit[],
  coversAllApps: boolean,
  jq: Jq,
): Promise<RuleAudit> {
  const matchingAudits = appAudits.filter(({ matches }) => matches > 0);
  const isNoOp = matchingAudits.every(({ problems }) => problems.includes('removes-nothing'));
  const appReports = matchingAudits
    .flatMap(({ app, details }) => details.map((report) => ({ ...report, evidence: `In ${app}: ${report.evidence}` })))
    .filter(({ problem }) => problem !== 'removes-nothing' || (coversAllApps && isNoOp));
  const { problems, details } = summarizeProblems([
    checkInvalidRule(configuredRule, await findJqSyntaxErrors([configuredRule], jq)),
    coversAllApps && matchingAudits.length === 0
      ? buildNoMatchProblem(configuredRule.rule, 'in the apps that you can access')
      : undefined,
    ...appReports,
  ]);
  // A correction for one app could break the other apps that the rule matches.
  const canCorrect = isNoOp || matchingAudits.length === 1;
  const correctedAudit = appAudits.find(
    (audit) => audit.corrected && audit.problems.some((problem) => problems.includes(problem)),
  );
  return {
    ...configuredRule,
    problems,
    details,
    notes: [
      ...new Set(matchingAudits.flatMap(({ notes }) => notes)),
      ...(isNoOp && !coversAllApps ? ['The rule has no effect in the scanned apps, but may apply to other apps.'] : []),
    ],
    corrected: canCorrect ? correctedAudit?.corrected : undefined,
    matches: matchingAudits.reduce((sum, { matches }) => sum + matches, 0),
    hidesIn: matchingAudits.flatMap(({ hidesIn }) => hidesIn),
  };
}
