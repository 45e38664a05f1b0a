import { formatTruncatedNames, type RuleAudit, type RuleProblem } from './problem.ts';

const NO_OP_PROBLEMS = new Set<RuleProblem>(['matches-nothing', 'removes-nothing']);

/**
 * Evaluates each rule of an ApplicationSet's template across the generated apps in `audits`, because a change to it reaches
 * all of them. Returns the audits in their order.
 */
export function reconcileApplicationSetAudits(audits: RuleAudit[]): RuleAudit[] {
  const getTemplateRuleKey = ({ namespace, applicationSet, index, rule }: RuleAudit) =>
    `${namespace}/${applicationSet} ${index} ${rule.kind}`;
  const auditsByRule = Map.groupBy(
    audits.filter(({ applicationSet }) => applicationSet),
    getTemplateRuleKey,
  );
  const summaries = new Map(auditsByRule.entries().map(([key, siblings]) => [key, summarizeSiblings(siblings)]));
  return audits.map((audit) => {
    const summary = summaries.get(getTemplateRuleKey(audit));
    if (!summary) return audit;
    const { effectiveAppNames, canCorrect } = summary;
    const details = audit.details.filter(({ problem }) => !effectiveAppNames || !NO_OP_PROBLEMS.has(problem));
    const notes = [
      details.length < audit.details.length &&
        `The rule has no effect in this app, but is needed in ${effectiveAppNames}.`,
      (details.length > 0 || (canCorrect && audit.corrected !== undefined)) &&
        `Change the rule in the template of the ApplicationSet ${audit.applicationSet}, keep its template expressions, and test the change on every generated app with \`syncsift check ${audit.applicationSet}\`.`,
    ];
    return {
      ...audit,
      details,
      problems: details.map(({ problem }) => problem),
      notes: [...audit.notes, ...notes.filter((note) => note !== false)],
      corrected: canCorrect ? audit.corrected : undefined,
    };
  });
}

function summarizeSiblings(siblings: RuleAudit[]) {
  const effectiveApps = siblings.filter(({ problems }) => !problems.some((problem) => NO_OP_PROBLEMS.has(problem)));
  return {
    effectiveAppNames: formatTruncatedNames(effectiveApps.map(({ app = '' }) => app)),
    // A correction that differs between apps has a rendered parameter in it, or is not safe in one of them.
    canCorrect: new Set(siblings.map(({ corrected }) => JSON.stringify(corrected?.rule))).size === 1,
  };
}
