import { diagnoseObservation } from '#lib/diagnosis/diagnose.ts';
import { isRuleMatch } from '#lib/diff/ignore/match-rules.ts';
import type { Jq } from '#lib/jq/types.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { isSecret } from '#lib/kubernetes/resource.ts';
import type { ObservedApplicationSet } from '#lib/model/application-set.ts';
import type { IgnoreRule } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import {
  generalizeRules,
  getRuleKey,
  splitIntoEntries,
  type MemberDraft,
} from '#lib/rules/application-set/generalize-rules.ts';
import { bindTemplate } from '#lib/rules/application-set/member-template.ts';
import { getTemplateRules, renderRule, type AppRules } from '#lib/rules/application-set/render-rules.ts';
import {
  addCaveats,
  formatUnreadManifestCaveat,
  getUnreadCaveats,
  replaceTemplateRules,
  simulateApplicationSet,
  type SetSimulation,
} from '#lib/rules/application-set/simulate-set.ts';
import { draftRules, type RuleDraft } from '#lib/rules/generate/draft-rules.ts';
import { isGeneratedValue } from '#lib/rules/generate/generated-values.ts';
import { hasGeneratedValues } from '#lib/rules/generate/recurring-fields.ts';
import { addRespectOption, decideRespectOption } from '#lib/rules/generate/sync-options.ts';
import { mergeRules } from '#lib/rules/merge-rules.ts';
import { getRuleSet } from '#lib/rules/simulate/compute-outcome.ts';
import { getFieldKey } from '#lib/rules/simulate/outcome-field.ts';
import { predictRules } from '#lib/rules/simulate/predict-rules.ts';
import type { RejectedField, RuleProposal, RuleRequest } from '#lib/rules/types.ts';
import { addRootFixAdvice } from './propose-rule.ts';

export interface SetRuleRequest extends Pick<RuleRequest, 'scope' | 'method' | 'includesRecurringFields'> {
  /** The fields to ignore in one generated app. May be empty. */
  getFields(observation: AppObservation): RuleRequest['fields'];
}

export interface SetRuleProposal {
  /** The complete lists for `spec.template.spec`. If the set's manifest is unknown, they have only the additions. */
  templateRules: AppRules;
  /** The new rules, with template expressions. */
  added: IgnoreRule[];
  /** For each of the set's observations: the rules as the template renders them for that app, and their outcome. */
  members: { observation: AppObservation; proposal: RuleProposal }[];
  /** Why the set was not fully evaluated. Each member's outcome has these too. */
  caveats: string[];
}

/** Generates rules for the template of `set`, and simulates them on every generated app. */
export async function proposeSetRules(
  set: ObservedApplicationSet,
  request: SetRuleRequest,
  jq: Jq,
): Promise<SetRuleProposal> {
  const { scope = 'resource' } = request;
  const manifest = set.manifest ?? {};
  const drafts = await draftMembers(set.observations, manifest, request, jq);
  const added = await generalizeRules(manifest, drafts, jq);

  const current = getTemplateRules(manifest);
  let templateRules = { ...current, ignoreDifferences: mergeRules(current.ignoreDifferences, added) };
  let simulation = await simulateTemplateRules(set, templateRules, jq);
  const apps = simulation.members.map(({ observation, rules, outcome }, index) => ({
    observation,
    rules: { ...getRuleSet(observation), ...rules },
    outcome,
    coversRecurringFields: Boolean(drafts[index]?.draft.recurringFields.length),
  }));
  const { outcomes, warning } = added.length > 0 ? await decideRespectOption(apps, scope, jq) : {};
  if (outcomes) {
    templateRules = { ...templateRules, syncOptions: addRespectOption(templateRules.syncOptions) };
    simulation = await simulateTemplateRules(set, templateRules, jq);
  }

  const { caveats } = simulation;
  const members = simulation.members.flatMap(({ observation, rules, outcome }, index) => {
    const member = drafts[index];
    if (!member) return [];
    const { draft, template } = member;
    const rejectedKeys = new Set(draft.rejectedFields.map(getFieldKey));
    const reason = rules.overriddenBy
      ? `The template's ignoreDifferences does not reach ${observation.app.name}, because ${rules.overriddenBy} overrides it.`
      : 'A rule in the template would also ignore the field in an app where it is not noise.';
    const uncoveredFields = outcome.remains
      .filter((field) => member.requestedKeys.has(getFieldKey(field)) && !rejectedKeys.has(getFieldKey(field)))
      .map((field): RejectedField => ({ ...field, reason }));
    const proposal = addRootFixAdvice(observation, draft.recurringFields, {
      ...getRuleSet(observation),
      ignoreDifferences: rules.ignoreDifferences,
      syncOptions: rules.syncOptions,
      scope,
      added: rules.overriddenBy ? [] : added.map((rule) => renderRule(rule, template)),
      rejectedFields: [...draft.rejectedFields, ...uncoveredFields],
      warnings: warning ? [...draft.warnings, warning] : draft.warnings,
      outcome: addCaveats(outcome, caveats),
    });
    return [{ observation, proposal }];
  });
  return { templateRules, added, members, caveats };
}

async function draftMembers(
  observations: AppObservation[],
  manifest: JsonObject,
  { getFields, includesRecurringFields, ...options }: SetRuleRequest,
  jq: Jq,
): Promise<(MemberDraft & { draft: RuleDraft; requestedKeys: Set<string> })[]> {
  const draftEntries = async (observation: AppObservation, request: RuleRequest) =>
    (await draftRules(observation, { ...options, ...request }, jq)).added.flatMap(splitIntoEntries);
  const getEntryKey = ({ name, namespace, ...entry }: IgnoreRule) => getRuleKey(entry);

  // Secret data is masked, so a key that is equal at the moment is known to be generated only from a sibling.
  const generatedEntryKeys = new Set<string>();
  for (const observation of observations) {
    const fields = diagnoseObservation(observation).filter(isGeneratedValue);
    for (const entry of await draftEntries(observation, { fields })) generatedEntryKeys.add(getEntryKey(entry));
  }

  return Array.fromAsync(observations, async (observation) => {
    const fields = getFields(observation);
    const draft = await draftRules(observation, { ...options, fields, includesRecurringFields }, jq);
    const noiseEntries = await draftEntries(observation, { fields: 'noise', includesRecurringFields: true });
    const ruleKeys = new Set([...noiseEntries, ...draft.added.flatMap(splitIntoEntries)].map(getRuleKey));
    const requestedFindings = diagnoseObservation(observation).filter((finding) =>
      fields === 'noise'
        ? finding.verdict === 'noise'
        : fields.some((field) => 'id' in field && field.id === finding.id),
    );
    return {
      observation,
      template: bindTemplate(manifest, observation.app),
      draft,
      requestedRules: draft.added,
      requestedKeys: new Set(requestedFindings.map(getFieldKey)),
      isNoiseRule: (rule: IgnoreRule) =>
        ruleKeys.has(getRuleKey(rule)) ||
        (generatedEntryKeys.has(getEntryKey(rule)) && generatesResourceValues(observation, rule)),
    };
  });
}

/** Whether the app has the resource of `rule`, generates values too, and has no real change in it or in a Secret. */
function generatesResourceValues(observation: AppObservation, rule: IgnoreRule): boolean {
  const hasResource = observation.resources.some(({ ref }) => isRuleMatch(rule, ref));
  const hasRealChange = diagnoseObservation(observation).some(
    ({ verdict, resource }) => verdict !== 'noise' && resource && (isSecret(resource) || isRuleMatch(rule, resource)),
  );
  return hasResource && !hasRealChange && hasGeneratedValues(observation);
}

/** Without the set's manifest, `templateRules` are simulated as additions to the current rules of each app. */
async function simulateTemplateRules(
  set: ObservedApplicationSet,
  templateRules: AppRules,
  jq: Jq,
): Promise<SetSimulation> {
  if (set.manifest) return simulateApplicationSet(set, replaceTemplateRules(set.manifest, templateRules), jq);
  const members = await Array.fromAsync(set.observations, async (observation) => {
    const { ignoreDifferences, syncOptions } = observation.app;
    const rules = {
      ignoreDifferences: mergeRules(ignoreDifferences, templateRules.ignoreDifferences),
      syncOptions: templateRules.syncOptions.length > 0 ? addRespectOption(syncOptions) : syncOptions,
      caveats: [],
    };
    return { observation, rules, outcome: await predictRules(observation, rules, jq) };
  });
  return { members, caveats: [formatUnreadManifestCaveat(set), ...getUnreadCaveats(set)] };
}
