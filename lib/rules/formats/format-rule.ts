import { supportsIgnoreAnnotation } from '#lib/diff/ignore/annotation-rules.ts';
import type { AppObservation, Observation } from '#lib/model/observation.ts';
import type { RuleScope, RuleSet } from '../types.ts';
import { formatAnnotations } from './annotation.ts';
import { formatApplication } from './application.ts';
import { formatApplicationSet } from './applicationset.ts';
import { formatConfigMap } from './argocd-cm.ts';
import type { RuleFormat, RuleSnippet } from './format.ts';
import { formatHelmValues } from './helm.ts';
import { formatKubectl } from './kubectl.ts';
import { formatKustomize } from './kustomize.ts';
import { formatOperatorConfig } from './operator.ts';

type Formatter<Input = Observation> = (observation: Input, rules: RuleSet) => RuleSnippet;

const FORMATTERS: Record<RuleFormat, Formatter> = {
  application: formatApplication,
  applicationset: formatApplicationSet,
  'argocd-cm': formatConfigMap,
  helm: formatHelmValues,
  kustomize: requireApplication(formatKustomize),
  kubectl: requireApplication(formatKubectl),
  operator: formatOperatorConfig,
  annotation: requireApplication(formatAnnotations),
};

/** Returns the formats that support `scope`. The first is the default: no controller reverts a rule in that format. */
export function getAvailableFormats({ app, system }: Observation, scope: RuleScope): [RuleFormat, ...RuleFormat[]] {
  if (scope === 'fleet') return ['argocd-cm', 'helm', 'operator'];
  // A Kustomize or kubectl patch addresses the Application by name.
  if (!app) return ['application', 'applicationset'];
  const otherFormats: RuleFormat[] = ['kustomize', 'kubectl'];
  if (scope === 'resource' && supportsIgnoreAnnotation(system)) otherFormats.push('annotation');
  return app.owner?.kind === 'ApplicationSet'
    ? ['applicationset', 'application', ...otherFormats]
    : ['application', 'applicationset', ...otherFormats];
}

function requireApplication(format: Formatter<AppObservation>): Formatter {
  return (observation, rules) => {
    if (!observation.app) throw new Error('This rule format names an Application, and imported files have none.');
    return format(observation, rules);
  };
}

/** Formats the change from the current rules to `rules`. */
export function formatRule(format: RuleFormat, observation: Observation, rules: RuleSet): RuleSnippet {
  return FORMATTERS[format](observation, rules);
}
