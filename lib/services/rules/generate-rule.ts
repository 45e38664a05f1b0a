import * as z from 'zod/mini';
import type { Fix } from '#lib/model/finding.ts';
import type { Jq } from '#lib/jq/types.ts';
import { RULE_FORMATS, type RuleFormat, type RuleSnippet } from '#lib/rules/formats/format.ts';
import { formatRule, getAvailableFormats } from '#lib/rules/formats/format-rule.ts';
import {
  RULE_METHODS,
  RULE_SCOPES,
  type RejectedField,
  type RuleRequest,
  type RuleScope,
  type RuleSet,
} from '#lib/rules/types.ts';
import type { IgnoreRule } from '#lib/model/application.ts';
import type { AppObservation, Observation } from '#lib/model/observation.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import type { AppReport } from '#lib/report/app-report.ts';
import type { ObservedApplicationSet } from '#lib/model/application-set.ts';
import { addCaveats } from '#lib/rules/application-set/simulate-set.ts';
import { buildChangedSpec } from '#lib/rules/formats/application.ts';
import { formatConfigMap } from '#lib/rules/formats/argocd-cm.ts';
import { mergeRules } from '#lib/rules/merge-rules.ts';
import { formatTemplateRules } from '#lib/rules/formats/applicationset.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';
import { proposeRule } from './propose-rule.ts';
import { proposeSetRules } from './propose-set-rules.ts';
import { truncateList, buildOutcomeView, type TruncatedList, type OutcomeView } from '#lib/report/outcome-view.ts';

export const RULE_OPTIONS_SCHEMA = z.object({
  /** Finding ids, or all the app's noise. */
  fields: z.union([z.literal('noise'), z.array(z.string())]),
  scope: z.enum(RULE_SCOPES),
  method: z.enum(RULE_METHODS),
  /** Null selects the default format. */
  format: z.nullable(z.enum(RULE_FORMATS)),
});

export type RuleOptions = z.output<typeof RULE_OPTIONS_SCHEMA>;

export interface GenerateRuleResponse {
  added: IgnoreRule[];
  /** Null if no rule was generated. */
  snippet: RuleSnippet | null;
  /** The text for the rule editor: the generated rules merged with the current ones, and any changed sync options. */
  rulesYaml: string;
  format: RuleFormat;
  formats: RuleFormat[];
  rejectedFields: TruncatedList<RejectedField>;
  warnings: string[];
  outcome: OutcomeView;
  /** The first root fix of the most severe selected finding. */
  rootFix?: Fix;
}

/** Generates, simulates and formats the rule for `options`. */
export async function generateRule(
  observation: Observation,
  report: AppReport,
  options: RuleOptions,
  jq: Jq,
  loadApplicationSet?: () => Promise<ObservedApplicationSet | undefined>,
): Promise<GenerateRuleResponse> {
  const ids = new Set(options.fields === 'noise' ? [] : options.fields);
  const selectedFindings = report.findings.filter(({ id }) => ids.has(id));
  const { scope, method } = options;
  const formats = getAvailableFormats(observation, scope);
  const format = formats.find((candidate) => candidate === options.format) ?? formats[0];
  const fields = options.fields === 'noise' ? 'noise' : selectedFindings;
  const request = { fields, scope, method, usesAnnotations: format === 'annotation' } as const;
  const set = format === 'applicationset' ? await loadApplicationSet?.() : undefined;
  const { proposal, snippet } =
    set && observation.app
      ? await generateTemplateRule(set, observation, request, jq)
      : await generateAppRule(observation, request, format, jq);
  const staleIdCount = ids.size - selectedFindings.length;
  return {
    added: proposal.added,
    snippet,
    rulesYaml: formatEditorText(observation, proposal, scope),
    format,
    formats,
    rejectedFields: truncateList(proposal.rejectedFields),
    warnings: [
      ...(staleIdCount > 0
        ? [
            `${staleIdCount === 1 ? 'A selected field no longer differs' : `${staleIdCount} selected fields no longer differ`}.`,
          ]
        : []),
      ...proposal.warnings,
    ],
    outcome: buildOutcomeView(proposal.outcome),
    rootFix: selectedFindings[0]?.fixes[0],
  };
}

function formatEditorText(
  observation: Observation,
  proposal: RuleSet & { added: IgnoreRule[] },
  scope: RuleScope,
): string {
  if (scope === 'fleet') return formatConfigMap(observation, proposal).text;
  // The editor does not read resource annotations, so their pointers become rules of the app.
  const ignoreDifferences = proposal.annotationRules
    ? mergeRules(proposal.ignoreDifferences, proposal.added)
    : proposal.ignoreDifferences;
  const { syncPolicy } = buildChangedSpec(observation.app, proposal);
  return toYaml(syncPolicy ? { spec: { syncPolicy, ignoreDifferences } } : ignoreDifferences);
}

async function generateAppRule(observation: Observation, request: RuleRequest, format: RuleFormat, jq: Jq) {
  const proposal = await proposeRule(observation, request, jq);
  const isTemplate = format === 'applicationset' && observation.app?.owner?.kind === 'ApplicationSet';
  const caveats = isTemplate ? ['The other apps of the ApplicationSet were not simulated.'] : [];
  return {
    proposal: { ...proposal, outcome: addCaveats(proposal.outcome, caveats) },
    snippet: proposal.added.length > 0 ? formatRule(format, observation, proposal) : null,
  };
}

/** Returns the proposal for `observation`, with the changes that the template hides in its siblings. */
async function generateTemplateRule(
  set: ObservedApplicationSet,
  observation: AppObservation,
  { fields, scope, method }: RuleRequest,
  jq: Jq,
) {
  const getFields = (member: Observation) => (member === observation || fields === 'noise' ? fields : []);
  const { templateRules, added, members } = await proposeSetRules(set, { scope, method, getFields }, jq);
  const proposal = members.find((member) => member.observation === observation)?.proposal;
  if (!proposal) throw new Error(`${observation.app.name} is not an app of the ApplicationSet ${set.name}.`);

  const siblings = members.filter((member) => member.observation !== observation);
  const hiddenChanges = siblings.flatMap(({ observation: { app }, proposal: { outcome } }) =>
    outcome.clears
      .filter(({ verdict }) => verdict !== 'noise')
      .map((field) => ({ ...field, title: `${field.title} in ${app.name}` })),
  );
  const statusNotes = Map.groupBy(
    siblings,
    ({ proposal: { outcome } }) => `${outcome.sync} (${outcome.exact ? 'exact' : 'likely'})`,
  )
    .entries()
    .map(
      ([status, group]) =>
        `With this template, ${formatTruncatedList(group.map((member) => member.observation.app.name))} would be ${status}.`,
    );
  const snippet = formatTemplateRules(set, templateRules);
  return {
    proposal: { ...proposal, outcome: { ...proposal.outcome, hides: [...proposal.outcome.hides, ...hiddenChanges] } },
    snippet: added.length > 0 ? { ...snippet, notes: [...statusNotes, ...snippet.notes] } : null,
  };
}
