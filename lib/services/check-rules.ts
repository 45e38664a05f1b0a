import * as z from 'zod/mini';
import type { RuleEntryError } from '#lib/diff/ignore/apply-rules.ts';
import type { Jq } from '#lib/jq/types.ts';
import type { ObservedApplicationSet } from '#lib/model/application-set.ts';
import type { ApplicationSource } from '#lib/model/application-source.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { isRealChange } from '#lib/model/verdict.ts';
import type { CheckResult } from '#lib/report/json/check.ts';
import { redactResult } from '#lib/report/redaction/redact-result.ts';
import { simulateParsedTemplate } from '#lib/rules/application-set/simulate-parsed-template.ts';
import { mergeOutcomes } from '#lib/rules/application-set/simulate-set.ts';
import { parseRules, type ParsedRules } from '#lib/rules/parse-rules.ts';
import type { RuleOutcome } from '#lib/rules/simulate/outcome.ts';
import { predictRules } from '#lib/rules/simulate/predict-rules.ts';
import { getLineNumber } from '#lib/utils/lines.ts';
import { InputError } from '#lib/yaml/input-error.ts';
import { APP_INPUT_SCHEMA } from './diagnose-app.ts';
import { getPrimaryObservation, observeAppOrSet } from './observe-application-set.ts';
import type { ReportedError } from './reported-error.ts';

const CHECK_RULES_INPUT_SCHEMA = z.extend(APP_INPUT_SCHEMA, {
  files: z.array(z.object({ name: z.string(), text: z.string() })),
  showSecrets: z._default(z.boolean(), false),
});

export interface CheckRulesResult {
  /** The named app, or the first app of the named ApplicationSet. */
  observation: AppObservation;
  errors: ReportedError[];
  /** One per file, in input order. */
  results: CheckResult[];
  /** The rules of some file leave an app Unknown or hide a real change. */
  hasUnsafeRules: boolean;
}

/**
 * Simulates the rules of each file in place of the app's own. A template, or any file if `app` names an ApplicationSet,
 * is simulated on every generated app. Throws an `InputError` for a file that does not parse.
 */
export async function checkRules(
  source: ApplicationSource,
  input: z.input<typeof CHECK_RULES_INPUT_SCHEMA>,
  jq: Jq,
): Promise<CheckRulesResult> {
  const { app, files, showSecrets } = CHECK_RULES_INPUT_SCHEMA.parse(input);
  const appName = app.split('/').at(-1) ?? '';
  // A file with several documents is resolved after the name of the app's ApplicationSet is known.
  const hasTemplate = files
    .map((file) => parseRulesFile(file, [appName], true))
    .some(({ template, problems }) => template ?? problems.some(({ code }) => code === 'ambiguous-document'));
  const target = await observeAppOrSet(source, app, { includesSiblings: () => hasTemplate });
  const observation = getPrimaryObservation(target);
  const { errors } = target;
  const redact = (source: AppObservation, outcome: RuleOutcome) =>
    showSecrets ? outcome : redactResult(source, outcome);

  const simulateFile = async (fileName: string, rules: ParsedRules): Promise<Pick<CheckResult, 'outcome' | 'apps'>> => {
    if (target.observation && !rules.template) {
      return { outcome: redact(observation, await predictRules(observation, rules, jq)) };
    }
    const set: ObservedApplicationSet = target.set ?? {
      ...observation.app,
      observations: [observation],
      unreadApps: [],
    };
    const { members, caveats } = await simulateParsedTemplate(set, rules, jq);
    errors.push(...caveats.map((caveat) => ({ message: `${fileName}: ${caveat}` })));
    const apps = members.map((member) => ({
      app: member.observation.app,
      outcome: redact(member.observation, member.outcome),
    }));
    const namedApp = apps.find((member) => member.app === target.observation?.app);
    return { outcome: namedApp?.outcome ?? mergeOutcomes(apps.map((member) => member.outcome)), apps };
  };
  const results = await Array.fromAsync(files, async (file): Promise<CheckResult> => {
    const { name, text } = file;
    const rules = parseRulesFile(file, [appName, target.set?.name ?? appName]);
    return {
      fileName: name,
      ...(await simulateFile(name, rules)),
      getErrorLine: (error: RuleEntryError) =>
        error.key === undefined ? getLineNumber(text, rules.locateError(error).start) : undefined,
      warnings: rules.problems.map(({ message, start }) => ({ message, line: getLineNumber(text, start) })),
    };
  });

  const getOutcomes = ({ outcome, apps }: CheckResult) => apps?.map((member) => member.outcome) ?? [outcome];
  for (const result of results) {
    const unevaluated = getOutcomes(result).flatMap((outcome) =>
      outcome.errors.filter(({ type }) => type === 'unevaluated'),
    );
    for (const message of new Set(unevaluated.map((error) => error.message))) {
      errors.push({ message: `${result.fileName}: a jq expression could not be evaluated: ${message}` });
    }
  }
  const hasUnsafeRules = results
    .flatMap(getOutcomes)
    .some(({ sync, hides }) => sync === 'Unknown' || hides.some(isRealChange));
  return { observation, errors, results, hasUnsafeRules };
}

function parseRulesFile(
  { name, text }: { name: string; text: string },
  documentNames: string[],
  allowsAmbiguity = false,
) {
  // An empty file usually means that an earlier pipeline step failed.
  if (!text.trim()) throw new InputError('The rules file is empty. To check with no rules, write [].', undefined, name);
  const rules = parseRules(text, ...documentNames);
  const error = rules.problems.find(
    ({ severity, code }) => severity === 'error' && !(allowsAmbiguity && code === 'ambiguous-document'),
  );
  if (error) throw new InputError(error.message, getLineNumber(text, error.start), name);
  return rules;
}
