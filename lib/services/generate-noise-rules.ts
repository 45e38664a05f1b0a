import * as z from 'zod/mini';
import type { Jq } from '#lib/jq/types.ts';
import type { ObservedApplicationSet } from '#lib/model/application-set.ts';
import type { ApplicationSource } from '#lib/model/application-source.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import type { SetRulesResult } from '#lib/report/json/ignore.ts';
import { supportsIgnoreAnnotation } from '#lib/diff/ignore/annotation-rules.ts';
import { createRedactor } from '#lib/report/redaction/create-redactor.ts';
import { redactResult } from '#lib/report/redaction/redact-result.ts';
import { mergeOutcomes } from '#lib/rules/application-set/simulate-set.ts';
import { formatTemplateRules } from '#lib/rules/formats/applicationset.ts';
import { formatRule, getAvailableFormats } from '#lib/rules/formats/format-rule.ts';
import { RULE_FORMATS, type RuleSnippet } from '#lib/rules/formats/format.ts';
import { requestRecurrenceEvidence } from '#lib/rules/generate/recurring-fields.ts';
import type { RuleImpact } from '#lib/rules/simulate/impact.ts';
import { RULE_METHODS, RULE_SCOPES, type RuleProposal, type RuleRequest } from '#lib/rules/types.ts';
import type { AppScanner } from './app-scanner.ts';
import { APP_INPUT_SCHEMA, type NamedAppObservation } from './diagnose-app.ts';
import { getPrimaryObservation, observeAppOrSet } from './observe-application-set.ts';
import { observeApps, type ProgressListener } from './observe-apps.ts';
import { proposeRule } from './rules/propose-rule.ts';
import { proposeSetRules } from './rules/propose-set-rules.ts';
import { simulateImpact } from './rules/simulate-impact.ts';

const GENERATE_NOISE_RULES_INPUT_SCHEMA = z.extend(APP_INPUT_SCHEMA, {
  format: z.optional(z.enum(RULE_FORMATS)),
  scope: z.optional(z.enum(RULE_SCOPES)),
  method: z._default(z.enum(RULE_METHODS), 'auto'),
  showSecrets: z._default(z.boolean(), false),
});

export type GenerateNoiseRulesInput = z.input<typeof GENERATE_NOISE_RULES_INPUT_SCHEMA>;

/** If the name is that of an ApplicationSet, `observation` is its first app and `proposal` covers all its apps. */
export interface GenerateNoiseRulesResult extends NamedAppObservation {
  proposal: RuleProposal;
  /** Undefined if no rule was generated. */
  snippet?: RuleSnippet;
  /** The impact on all apps, for the `fleet` scope. */
  impact?: RuleImpact;
  /** Set if the rules are for the template of an ApplicationSet. */
  applicationSet?: SetRulesResult;
  /** The rules would hide a difference that is not noise, in this app or another. */
  hidesChange: boolean;
}

type Redactor = (observation: AppObservation, proposal: RuleProposal) => RuleProposal;

/** Generates ignore rules for all noise of an app or an ApplicationSet, and simulates them on every app they apply to. */
export async function generateNoiseRules(
  source: ApplicationSource,
  input: GenerateNoiseRulesInput,
  jq: Jq,
  onProgress?: ProgressListener,
): Promise<GenerateNoiseRulesResult> {
  const { app, method, showSecrets, ...options } = GENERATE_NOISE_RULES_INPUT_SCHEMA.parse(input);
  const target = await observeAppOrSet(source, app, {
    includesSiblings: (observation) => resolveScopeAndFormat(observation, options).format === 'applicationset',
    requestEvidence: requestRecurrenceEvidence,
    onProgress,
  });
  const { errors, set } = target;
  const observation = getPrimaryObservation(target);
  const { scope, format } = resolveScopeAndFormat(observation, options);
  const redact: Redactor = showSecrets ? (_, proposal) => proposal : redactProposal;
  const evidenceWarnings = showSecrets
    ? observation.evidenceWarnings
    : redactResult(observation, observation.evidenceWarnings);
  const commonResult = { observation: { ...observation, evidenceWarnings }, errors };
  if (set) {
    if (format !== 'applicationset')
      throw new Error(`${app} is an ApplicationSet, which supports only --format applicationset.`);
    return { ...commonResult, ...(await generateSetRules(set, target.observation, { scope, method }, redact, jq)) };
  }

  const request = { fields: 'noise', scope, method, usesAnnotations: format === 'annotation' } as const;
  const proposal = await proposeRule(observation, request, jq);
  const snippet = proposal.added.length > 0 ? formatRule(format, observation, proposal) : undefined;
  let impact: RuleImpact | undefined;
  if (snippet && scope === 'fleet') {
    const scanFleet: AppScanner = async (processObservation) => {
      const listApps = () => source.listAppStatuses();
      const scan = await observeApps(
        source,
        {},
        { listApps, includeSyncedResources: true, processObservation, onProgress },
      );
      errors.push(...scan.errors);
      return { ...scan, coversAllApps: scan.results.length === scan.matchedCount };
    };
    ({ impact } = await simulateImpact(scanFleet, { added: proposal.added, showSecrets }, jq));
  }
  return {
    ...commonResult,
    proposal: redact(observation, proposal),
    snippet: snippet && (showSecrets ? snippet : { ...redactResult(observation, snippet), text: snippet.text }),
    impact,
    hidesChange: clearsChange(proposal) || Boolean(impact?.hides.length),
  };
}

async function generateSetRules(
  set: ObservedApplicationSet,
  namedObservation: AppObservation | undefined,
  options: Pick<RuleRequest, 'scope' | 'method'>,
  redact: Redactor,
  jq: Jq,
): Promise<Omit<GenerateNoiseRulesResult, keyof NamedAppObservation>> {
  const { templateRules, added, members } = await proposeSetRules(set, { ...options, getFields: () => 'noise' }, jq);
  const apps = members.map(({ observation, proposal }) => ({
    app: observation.app,
    proposal: redact(observation, proposal),
  }));
  const proposals = apps.map(({ proposal }) => proposal);
  const mergedProposal: RuleProposal = {
    ...templateRules,
    overrides: [],
    scope: options.scope ?? 'resource',
    added,
    rejectedFields: proposals.flatMap(({ rejectedFields }) => rejectedFields),
    warnings: [...new Set(proposals.flatMap(({ warnings }) => warnings))],
    outcome: mergeOutcomes(proposals.map(({ outcome }) => outcome)),
  };
  const namedProposal = apps.find(({ app }) => app === namedObservation?.app)?.proposal;
  return {
    proposal: {
      ...(namedProposal ?? mergedProposal),
      rejectedFields: mergedProposal.rejectedFields,
      warnings: mergedProposal.warnings,
    },
    snippet: added.length > 0 ? formatTemplateRules(set, templateRules) : undefined,
    applicationSet: {
      name: set.name,
      namespace: set.namespace,
      ...templateRules,
      apps: apps.map(({ app, proposal }) => ({ app, outcome: proposal.outcome })),
    },
    hidesChange: proposals.some(clearsChange),
  };
}

function clearsChange({ outcome }: RuleProposal): boolean {
  return outcome.clears.some(({ verdict }) => verdict !== 'noise');
}

/** Throws if a rule contains a credential, because a masked copy of it must not be committed. */
function redactProposal(
  observation: AppObservation,
  { ignoreDifferences, added, ...messages }: RuleProposal,
): RuleProposal {
  const redactor = createRedactor(observation);
  const expressions = [...ignoreDifferences, ...added].flatMap(({ jqPathExpressions = [] }) => jqPathExpressions);
  if (expressions.some((expression) => redactor.containsCredential(expression))) {
    throw new Error(
      `An ignore rule of ${observation.app.name} contains a credential. Pass --show-secrets to print the rules.`,
    );
  }
  return { ...redactor.redactMessages(messages), ignoreDifferences, added };
}

function resolveScopeAndFormat(
  observation: AppObservation,
  requested: Pick<GenerateNoiseRulesInput, 'scope' | 'format'>,
) {
  const isFleetFormat = requested.format && getAvailableFormats(observation, 'fleet').includes(requested.format);
  const scope = requested.scope ?? (isFleetFormat ? 'fleet' : 'resource');
  if (requested.format === 'annotation' && !supportsIgnoreAnnotation(observation.system)) {
    throw new Error(`--format annotation requires Argo CD 3.6, and the server runs ${observation.system.version}.`);
  }
  const formats = getAvailableFormats(observation, scope);
  const format = requested.format ?? formats[0];
  if (!formats.includes(format)) throw new Error(`--scope ${scope} supports only --format ${formats.join(', ')}.`);
  return { scope, format };
}
