import * as z from 'zod/mini';
import type { RuleEntryError } from '#lib/diff/ignore/apply-rules.ts';
import type { ConfiguredRule } from '#lib/diff/ignore/match-rules.ts';
import type { Jq } from '#lib/jq/types.ts';
import { parseRules, type ParseDiagnostic, type ParsedRules } from '#lib/rules/parse-rules.ts';
import { isEmptyRule, type IgnoreRule } from '#lib/model/application.ts';
import { getSyncStatus, type Observation } from '#lib/model/observation.ts';
import { toPathSegments, toPointer, type Side } from '#lib/json/path.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { simulateParsedTemplate } from '#lib/rules/application-set/simulate-parsed-template.ts';
import { addCaveats, mergeOutcomes } from '#lib/rules/application-set/simulate-set.ts';
import { buildNoMatchProblem, checkRemovesNothing } from '#lib/rules/audit/no-op-checks.ts';
import { computeRuleEffects } from '#lib/rules/audit/rule-effect.ts';
import { isAdditiveChange, parseOverrides, replaceOverrides, toIgnoreRule } from '#lib/rules/parse-overrides.ts';
import type { RuleOutcome } from '#lib/rules/simulate/outcome.ts';
import { predictRules } from '#lib/rules/simulate/predict-rules.ts';
import { buildOutcomeView, type OutcomeView } from '#lib/report/outcome-view.ts';
import type { TextRange } from '#lib/utils/lines.ts';

export const SIMULATE_RULES_REQUEST_SCHEMA = z.object({
  /** Rules that replace the app's own, or keys that replace those in `argocd-cm`. */
  text: z.string(),
  /** The key of the resource that is open in the editor. */
  resource: z.nullable(z.string()),
});

export type SimulateRulesRequest = z.output<typeof SIMULATE_RULES_REQUEST_SCHEMA>;

export interface SimulateRulesResponse {
  /** The simulated text, to which the offsets in `problems` refer. */
  text: string;
  problems: ParseDiagnostic[];
  /** Null if the text cannot be parsed. */
  outcome: OutcomeView | null;
  /** The pointers of the fields that the rules remove from the open resource. */
  removed: Record<Side, string[]>;
  /** Set if the text only adds entries to `argocd-cm`: its rules, for simulating their impact on all apps. */
  systemRules?: IgnoreRule[];
}

/** Editor text that has been parsed, as either the app's rules or keys of `argocd-cm`. */
interface EditorInput {
  problems: ParseDiagnostic[];
  /** The rules to check for having no effect. */
  rules: (ConfiguredRule & { range: TextRange })[];
  systemRules?: IgnoreRule[];
  simulate(): Promise<RuleOutcome>;
  /** Undefined for an error in a rule that is not in the text. */
  locateError(error: RuleEntryError): TextRange | undefined;
}

export async function simulateRules(
  observation: Observation,
  { text, resource }: SimulateRulesRequest,
  jq: Jq,
): Promise<SimulateRulesResponse> {
  const input = parseSystemRules(observation, text, jq) ?? parseAppRules(observation, text, jq);
  const { problems, systemRules } = input;
  if (problems.some(({ severity }) => severity === 'error')) {
    return { text, problems, outcome: null, removed: { live: [], desired: [] } };
  }
  const outcome = await input.simulate();
  const removals = outcome.removes.filter((removal) => getResourceKey(removal.resource) === resource);
  const getPointers = (side: Side) =>
    removals.flatMap((removal) => (removal[side] ? toPointer(toPathSegments(side, removal.field)) : []));
  const jqDiagnostics = outcome.errors.flatMap((error): ParseDiagnostic[] => {
    const range = input.locateError(error);
    return range
      ? [{ message: error.message, severity: error.type === 'invalid' ? 'error' : 'warning', ...range }]
      : [];
  });
  const rulesWithoutErrors = input.rules.filter(
    ({ index, key }) => !outcome.errors.some((error) => error.index === index && error.key === key),
  );
  return {
    text,
    problems: [...problems, ...jqDiagnostics, ...(await findNoOpRules(observation, rulesWithoutErrors, jq))],
    outcome: buildOutcomeView(outcome),
    removed: { live: getPointers('live'), desired: getPointers('desired') },
    systemRules,
  };
}

function parseAppRules(observation: Observation, text: string, jq: Jq): EditorInput {
  // An empty last list item is still being typed, so it is not reported.
  const completedText = text.trimEnd().replace(/\n *-$/, '');
  const parsed = parseRules(completedText, ...(observation.app ? [observation.app.name] : []));
  const isIncomplete = completedText !== text.trimEnd() && parsed.problems.at(-1)?.code === 'empty-rule';
  const rules = parsed.ignoreDifferences.map((rule, index) => ({ index, rule, range: parsed.locateRule(index) }));
  return {
    problems: isIncomplete ? parsed.problems.slice(0, -1) : parsed.problems,
    // A template's rules are for all of its apps.
    rules: parsed.template ? [] : rules,
    simulate: () => (parsed.template ? simulateTemplate : predictRules)(observation, parsed, jq),
    locateError: (error) => (error.index === undefined ? undefined : parsed.locateError(error)),
  };
}

function parseSystemRules(observation: Observation, text: string, jq: Jq): EditorInput | undefined {
  const parsed = parseOverrides(text);
  if (!parsed) return undefined;
  const { overrides, problems } = parsed;
  const currentOverrides = observation.system.overrides;
  const rules = overrides.map((override) => ({
    key: override.key,
    rule: toIgnoreRule(override),
    range: override.range,
  }));
  return {
    problems,
    rules,
    systemRules: isAdditiveChange(currentOverrides, overrides) ? rules.map(({ rule }) => rule) : undefined,
    simulate: () => predictRules(observation, { overrides: replaceOverrides(currentOverrides, overrides) }, jq),
    locateError: (error) => overrides.find(({ key }) => key === error.key)?.range,
  };
}

/** Explains each rule that matches no resource of the app or removes no field. */
async function findNoOpRules(observation: Observation, rules: EditorInput['rules'], jq: Jq) {
  if (getSyncStatus(observation) === 'Unknown' && observation.resources.length === 0) return [];
  const diagnostics = rules
    .filter(({ rule }) => rule.kind && !isEmptyRule(rule))
    .map(async ({ range, ...rule }): Promise<ParseDiagnostic[]> => {
      const effects = await computeRuleEffects(observation, rule, jq);
      const problem =
        effects.length > 0 ? checkRemovesNothing(rule, effects) : buildNoMatchProblem(rule.rule, 'in this app');
      return problem ? [{ severity: 'warning', message: problem.evidence, ...range }] : [];
    });
  return (await Promise.all(diagnostics)).flat();
}

async function simulateTemplate(observation: Observation, rules: ParsedRules, jq: Jq) {
  if (!observation.app) {
    const ignoreDifferences = rules.ignoreDifferences.filter((rule) => !JSON.stringify(rule).includes('{{'));
    return addCaveats(await predictRules(observation, { ...rules, ignoreDifferences }, jq), [
      'Imported files have no Application to render the template for, so only its literal rules were simulated.',
    ]);
  }
  const { name, namespace } = observation.app.owner ?? observation.app;
  const { members } = await simulateParsedTemplate(
    { name, namespace, observations: [observation], unreadApps: [] },
    rules,
    jq,
  );
  return addCaveats(mergeOutcomes(members.map(({ outcome }) => outcome)), [
    'The template was simulated only on this app. `syncsift check` simulates every generated app.',
  ]);
}
