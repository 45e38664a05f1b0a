import type { ObservedApplicationSet } from '#lib/model/application-set.ts';
import type { Observation } from '#lib/model/observation.ts';
import { formatCount } from '#lib/utils/format.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import { getTemplateRules, type AppRules } from '../application-set/render-rules.ts';
import type { RuleSet } from '../types.ts';
import { buildChangedSpec } from './application.ts';
import type { RuleSnippet } from './format.ts';

/** Formats rules that were generated for the template of `set`. */
export function formatTemplateRules(set: ObservedApplicationSet, rules: AppRules): RuleSnippet {
  const current = getTemplateRules(set.manifest ?? {});
  const appCount = formatCount(set.observations.length + set.unreadApps.length, 'app');
  const notes = [
    `The template applies to the ${appCount} that the set generates now, and to each app that it generates later.`,
    !set.manifest && "The lists have only the additions. Append them to the template's lists.",
    current.ignoreDifferences.length > 0 &&
      "The list includes the template's current rules. Replace the existing list with it.",
  ];
  return {
    language: 'yaml',
    caption: `In the ApplicationSet ${set.name}`,
    text: toYaml({ spec: { template: { spec: buildChangedSpec(current, rules) } } }),
    notes: notes.filter((note) => note !== false),
  };
}

/** Formats the rules of one app as a template, for a caller that has no ApplicationSet. */
export function formatApplicationSet({ app }: Observation, rules: RuleSet): RuleSnippet {
  const text = toYaml({ spec: { template: { spec: buildChangedSpec(app, rules) } } });
  const notes = [
    'The template applies to every generated app, and the rules were simulated only on this one.',
    Boolean(app?.ignoreDifferences.length) &&
      'The existing rules are shown as rendered for this app. Keep the template expressions that they have in the template.',
    text.includes('{{') && 'An ApplicationSet reads {{ as the start of a template expression, so escape it.',
  ];
  return {
    language: 'yaml',
    caption:
      app?.owner?.kind === 'ApplicationSet' ? `In the ApplicationSet ${app.owner.name}` : 'In the ApplicationSet',
    text,
    notes: notes.filter((note) => note !== false),
  };
}
