import { getKnownFindings } from '#lib/diagnosis/known-findings.ts';
import { isValueGuard } from '#lib/jq/syntax.ts';
import type { Jq } from '#lib/jq/types.ts';
import { getNestedString, type JsonObject } from '#lib/json/json.ts';
import { parsePointer } from '#lib/json/pointer.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { RULE_LIST_KEYS, type IgnoreRule } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { computeRuleEffects, hasRemovedFields, isFieldAffected } from '../audit/rule-effect.ts';
import { formatJqPath } from '../jq-path.ts';
import { combineGeneratedRules } from '../merge-rules.ts';
import { TemplateError } from './go-template.ts';
import { tryRender, usesGoTemplate, type MemberTemplate } from './member-template.ts';
import { renderRule } from './render-rules.ts';

/** A generated app with the rules that were drafted for it alone. */
export interface MemberDraft {
  observation: AppObservation;
  template: MemberTemplate;
  /** The rules for the requested fields. */
  requestedRules: IgnoreRule[];
  /** Whether `rule`, which has one entry, ignores noise of this app, requested or not. */
  isNoiseRule(rule: IgnoreRule): boolean;
}

/**
 * Converts the rules of single apps into rules for the template. An entry gets template expressions if it is safe in
 * every generated app, and is restricted to the apps that need it otherwise.
 */
export async function generalizeRules(manifest: JsonObject, members: MemberDraft[], jq: Jq): Promise<IgnoreRule[]> {
  const escapeText = (text: string) => (usesGoTemplate(manifest) ? text.replaceAll('{{', '{{"{{"}}') : text);
  const escapeRule = (rule: IgnoreRule) => mapRuleStrings(rule, escapeText);
  const coveredEntries = new Map(members.map((member) => [member, new Set<string>()]));
  const templateRules: IgnoreRule[] = [];

  async function isSafeEverywhere(templateRule: IgnoreRule): Promise<boolean> {
    for (const member of members) {
      const rule = tryRenderRule(templateRule, member);
      if (!rule || !(member.isNoiseRule(rule) || (await isHarmless(rule, member.observation, jq)))) return false;
    }
    return true;
  }

  for (const member of members) {
    for (const entry of member.requestedRules.flatMap(splitIntoEntries)) {
      if (coveredEntries.get(member)?.has(getRuleKey(entry))) continue;
      const templateRule = parameterizeRule(escapeRule(entry), member, members, manifest);
      const coveredMembers = members.flatMap((other) => {
        const rule = tryRenderRule(templateRule, other);
        return rule && (other === member || other.isNoiseRule(rule)) ? [{ member: other, rule }] : [];
      });
      for (const { member: other, rule } of coveredMembers) coveredEntries.get(other)?.add(getRuleKey(rule));

      const literalRules = coveredMembers.map(({ rule }) => escapeRule(rule));
      const appNames = coveredMembers.map(({ member: other }) => other.observation.app.name);
      if (await isSafeEverywhere(templateRule)) {
        templateRules.push(templateRule);
      } else if ((await Promise.all(literalRules.map(isSafeEverywhere))).every(Boolean)) {
        templateRules.push(...literalRules);
      } else {
        templateRules.push(...restrictToApps(templateRule, appNames, manifest, members));
      }
    }
  }
  return combineGeneratedRules(templateRules);
}

/** Returns one rule for each entry of `rule`. */
export function splitIntoEntries(rule: IgnoreRule): IgnoreRule[] {
  const { jsonPointers, jqPathExpressions, managedFieldsManagers, ...selector } = rule;
  return RULE_LIST_KEYS.flatMap((listKey) => (rule[listKey] ?? []).map((text) => ({ ...selector, [listKey]: [text] })));
}

export function getRuleKey({ group, kind, name, namespace, ...lists }: IgnoreRule): string {
  return JSON.stringify([group || '', kind, name, namespace || '', lists]);
}

/** Replaces the parts of `entry` that are parameters of `member`, where that makes it fit more of its siblings. */
function parameterizeRule(
  entry: IgnoreRule,
  member: MemberDraft,
  members: MemberDraft[],
  manifest: JsonObject,
): IgnoreRule {
  const getField = (...path: string[]) => getNestedString(manifest, 'spec', 'template', ...path) ?? '';
  const namespaceTemplate = getField('spec', 'destination', 'namespace');
  const substitutions = [getField('metadata', 'name'), namespaceTemplate, ...member.template.variables.keys()].flatMap(
    (template) => {
      const output = template.includes('{{') && tryRender(member.template, template);
      return output ? [{ template, output }] : [];
    },
  );
  const getCandidates = (text: string) => [
    text,
    ...substitutions
      .filter(({ output }) => text.includes(output))
      .map(({ template, output }) => text.split(output).join(template))
      .filter((candidate) => tryRender(member.template, candidate) === tryRender(member.template, text)),
  ];
  /** The first candidate wins a tie, so a literal stays unless a sibling is evidence for an expression. */
  const selectBest = (candidates: IgnoreRule[], isMatch: (rule: IgnoreRule, other: MemberDraft) => boolean) => {
    if (candidates.length === 1) return candidates[0] ?? entry;
    const counts = candidates.map(
      (candidate) =>
        members.filter((other) => {
          const rule = tryRenderRule(candidate, other);
          return rule && isMatch(rule, other);
        }).length,
    );
    return candidates[counts.indexOf(Math.max(...counts))] ?? entry;
  };
  const hasResource = ({ kind, name, namespace }: IgnoreRule, { observation }: MemberDraft) =>
    observation.resources.some(
      ({ ref }) => ref.kind === kind && ref.name === name && ref.namespace === (namespace ?? ''),
    );

  let rule = entry;
  if (entry.name) {
    const isDestination = entry.namespace && tryRender(member.template, namespaceTemplate) === entry.namespace;
    const namespaces = !entry.namespace
      ? [undefined]
      : isDestination
        ? [namespaceTemplate]
        : getCandidates(entry.namespace);
    const selectors = getCandidates(entry.name).flatMap((name) =>
      namespaces.map((namespace) => ({ name, ...(namespace && { namespace }) })),
    );
    rule = selectBest(
      selectors.map((selector) => ({ ...entry, ...selector })),
      hasResource,
    );
  }
  const listKey = RULE_LIST_KEYS.find((key) => rule[key]) ?? 'jsonPointers';
  const entryCandidates = getCandidates(rule[listKey]?.[0] ?? '').map((text) => ({ ...rule, [listKey]: [text] }));
  return selectBest(entryCandidates, (candidate, other) => other.isNoiseRule(candidate));
}

/** Whether `rule` removes nothing from the app, or only specific values that are not part of a real change. */
async function isHarmless(rule: IgnoreRule, observation: AppObservation, jq: Jq): Promise<boolean> {
  const effects = (await computeRuleEffects(observation, { index: 0, rule }, jq)).filter(hasRemovedFields);
  if (effects.length === 0) return true;
  if (!rule.jqPathExpressions?.every(isValueGuard)) return false;
  const knownFindings = await getKnownFindings(observation, jq);
  return effects.every((effect) =>
    (knownFindings.get(getResourceKey(effect.resource.ref)) ?? []).every(
      (knownFinding) => knownFinding.finding.verdict === 'noise' || !isFieldAffected(effect, knownFinding),
    ),
  );
}

/**
 * Apps in different clusters can have resources with the same name and namespace, so the condition is on the app's
 * name. Returns no rule if the entry has no jq form, or if the name cannot be evaluated.
 */
function restrictToApps(
  rule: IgnoreRule,
  appNames: string[],
  manifest: JsonObject,
  members: MemberDraft[],
): IgnoreRule[] {
  const { jsonPointers: [pointer] = [], jqPathExpressions, managedFieldsManagers, ...selector } = rule;
  const keys = pointer === undefined ? [] : parsePointer(pointer);
  const isConvertible = keys.length > 0 && !keys.some((key) => /^-?\d+$|\{\{/.test(key));
  const expression = jqPathExpressions?.[0] ?? (isConvertible ? formatJqPath(keys) : undefined);
  const nameTemplate = getNestedString(manifest, 'spec', 'template', 'metadata', 'name') ?? '';
  const isNameKnown = members.every(
    ({ template, observation }) => tryRender(template, nameTemplate) === observation.app.name,
  );
  if (!expression || !isNameKnown) return [];
  const condition = appNames.map((name) => `"${nameTemplate}" == "${name}"`).join(' or ');
  return [{ ...selector, jqPathExpressions: [`select(${condition}) | ${expression}`] }];
}

function tryRenderRule(rule: IgnoreRule, { template }: MemberDraft): IgnoreRule | undefined {
  try {
    return renderRule(rule, template);
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}

function mapRuleStrings(rule: IgnoreRule, transform: (text: string) => string): IgnoreRule {
  return Object.fromEntries(
    Object.entries(rule).map(([key, value]) => [key, Array.isArray(value) ? value.map(transform) : transform(value)]),
  );
}
