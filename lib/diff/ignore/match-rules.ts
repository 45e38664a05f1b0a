import { memoizeByIdentity } from '#lib/utils/memoize.ts';
import { isEmptyRule, type IgnoreRule } from '#lib/model/application.ts';
import type { Observation, ResourceOverride, SystemSettings } from '#lib/model/observation.ts';
import { getResourceKey, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { getAnnotationRules, type AnnotationRule } from './annotation-rules.ts';
import { isGlobMatch } from './glob.ts';
import { overrideToRule, splitOverride } from './resource-overrides.ts';

/** Identifies an app's rule by its index, a system rule by its `resourceOverrides` key, or an annotation by its resource. */
export type RuleId =
  | { index: number; key?: undefined; annotatedResource?: undefined }
  | { key: string; index?: undefined; annotatedResource?: undefined }
  | { annotatedResource: ResourceRef; index?: undefined; key?: undefined };

export type ConfiguredRule = RuleId & { rule: IgnoreRule };

export function isRuleMatch(rule: IgnoreRule, ref: ResourceRef): boolean {
  return (
    (!rule.name || rule.name === ref.name) &&
    (!rule.namespace || rule.namespace === ref.namespace) &&
    isGlobMatch(rule.kind ?? '', ref.kind) &&
    isGlobMatch(rule.group ?? '', ref.group)
  );
}

// Most rules select one resource by name, so this index avoids testing every rule against every resource.
const groupRulesByName = memoizeByIdentity((rules: IgnoreRule[]) =>
  Map.groupBy(
    rules.map((rule, index) => ({ index, rule })),
    ({ rule }) => rule.name ?? '',
  ),
);

const getSystemRules = memoizeByIdentity((overrides: ResourceOverride[]) =>
  overrides
    .map((override) => ({ key: override.key, rule: overrideToRule(override) }))
    .filter(({ rule }) => !isEmptyRule(rule))
    .map(({ key, rule }) => ({ key, rule, withoutManagers: { ...rule, managedFieldsManagers: [] } })),
);

const indexAnnotationRules = memoizeByIdentity(
  (rules: AnnotationRule[]) => new Map(rules.map((rule) => [getResourceKey(rule), rule])),
);

export function configureAnnotationRule(rule: AnnotationRule): ConfiguredRule {
  const { group, kind, namespace, name } = rule;
  return { annotatedResource: { group, kind, namespace, name }, rule };
}

/** Returns the rules that currently apply to `ref`, from all three sources. */
export function findCurrentRules(observation: Observation, ref: ResourceRef): ConfiguredRule[] {
  const ignoreDifferences = observation.app?.ignoreDifferences ?? [];
  return findMatchingRules(
    ref,
    { ignoreDifferences, annotationRules: getAnnotationRules(observation) },
    observation.system,
  );
}

/** Returns the given rules that apply to `ref`, in Argo CD's order: the app's, the annotation's, then the system's. */
export function findMatchingRules(
  ref: ResourceRef,
  app: Omit<IgnoreConfig, 'overrides'>,
  system: Pick<SystemSettings, 'overrides'>,
): ConfiguredRule[] {
  const byName = groupRulesByName(app.ignoreDifferences);
  const candidates = [...(byName.get('') ?? []), ...((ref.name && byName.get(ref.name)) || [])];
  const matchingRules: ConfiguredRule[] = candidates
    .filter(({ rule }) => isRuleMatch(rule, ref))
    .sort((a, b) => a.index - b.index);
  const annotationRule = app.annotationRules && indexAnnotationRules(app.annotationRules).get(getResourceKey(ref));
  if (annotationRule) matchingRules.push(configureAnnotationRule(annotationRule));
  for (const { key, rule, withoutManagers } of getSystemRules(system.overrides)) {
    // Argo CD reads `managedFieldsManagers` only under these two keys.
    const effectiveRule = key === '*/*' || key === `${ref.group}/${ref.kind}` ? rule : withoutManagers;
    if (isRuleMatch(rule, ref) && !isEmptyRule(effectiveRule)) matchingRules.push({ key, rule: effectiveRule });
  }
  return matchingRules;
}

export function getRuleId(ruleId: RuleId): RuleId {
  if (ruleId.annotatedResource) return { annotatedResource: ruleId.annotatedResource };
  return ruleId.key === undefined ? { index: ruleId.index } : { key: ruleId.key };
}

/** The rules of one app's diff. */
export interface IgnoreConfig {
  ignoreDifferences: IgnoreRule[];
  overrides: ResourceOverride[];
  /** If undefined, a simulation keeps the rules of the current annotations. */
  annotationRules?: AnnotationRule[];
}

/** Returns every app-level and system-level rule except Argo CD's built-in ones, whether or not it matches a resource. */
export function getUserDefinedRules({ ignoreDifferences, overrides }: IgnoreConfig): ConfiguredRule[] {
  const systemLevelRules = overrides.map((override) => ({
    key: override.key,
    rule: overrideToRule(splitOverride(override).userDefined),
  }));
  return [
    ...ignoreDifferences.map((rule, index) => ({ index, rule })),
    ...systemLevelRules.filter(({ rule }) => !isEmptyRule(rule)),
  ];
}
