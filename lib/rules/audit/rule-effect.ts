import type { KnownFinding } from '#lib/diagnosis/known-findings.ts';
import { getBaseline } from '#lib/diff/baseline.ts';
import { applyPathRules, type RuleEntryError } from '#lib/diff/ignore/apply-rules.ts';
import { applyIgnoreDifferences, type StrippedDocuments } from '#lib/diff/ignore/ignore-differences.ts';
import { findMatchingRules, isRuleMatch, type ConfiguredRule } from '#lib/diff/ignore/match-rules.ts';
import { isPaired, type DiffInputs } from '#lib/diff/inputs.ts';
import type { Jq } from '#lib/jq/types.ts';
import { findRemovedPaths } from '#lib/json/edit.ts';
import { toPointer, type FieldPath, type PathSegments, type Side } from '#lib/json/path.ts';
import { resolveFieldPath, type DiffSides } from '#lib/json/resolve-field-path.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Observation, ObservedResource } from '#lib/model/observation.ts';
import { memoizeByIdentity } from '#lib/utils/memoize.ts';

/** The effect of one rule, applied without any other rule, on one resource that it matches. */
export interface RuleEffect {
  resource: ObservedResource;
  removed: Record<Side, PathSegments[]>;
  errors: RuleEntryError[];
  /** Set if the resource has both a live and a target state. */
  evaluation?: { inputs: DiffInputs; stripped: StrippedDocuments };
}

export function computeRuleEffects(observation: Observation, rule: ConfiguredRule, jq: Jq): Promise<RuleEffect[]> {
  return Promise.all(
    observation.resources
      .filter(({ ref }) => isRuleMatch(rule.rule, ref))
      .map((resource) => computeResourceEffect(observation, resource, getEffectiveRules(rule, resource.ref), jq)),
  );
}

/** Argo CD drops the `managedFieldsManagers` of a system rule unless its key is exact. */
function getEffectiveRules(configuredRule: ConfiguredRule, ref: ResourceRef): ConfiguredRule[] {
  const { key, rule } = configuredRule;
  if (key === undefined) return [configuredRule];
  const overrides = [{ key, ignoreDifferences: rule, knownTypeFields: [] }];
  return findMatchingRules(ref, { ignoreDifferences: [] }, { overrides });
}

async function computeResourceEffect(
  observation: Observation,
  resource: ObservedResource,
  rules: ConfiguredRule[],
  jq: Jq,
): Promise<RuleEffect> {
  if (!isPaired(resource)) {
    const document = resource.live ?? resource.target ?? {};
    const errors: RuleEntryError[] = [];
    const paths = findRemovedPaths(document, await applyPathRules(document, rules, jq, errors));
    return { resource, removed: resource.live ? { live: paths, desired: [] } : { live: [], desired: paths }, errors };
  }
  const { inputs } = await getBaseline(observation, resource, jq);
  const stripped = await applyIgnoreDifferences(inputs, rules, jq);
  const removed = {
    live: findRemovedPaths(inputs.live, stripped.live),
    desired: findRemovedPaths(inputs.target, stripped.target),
  };
  return { resource, removed, errors: stripped.errors, evaluation: { inputs, stripped } };
}

export function hasRemovedFields({ removed }: RuleEffect): boolean {
  return removed.live.length + removed.desired.length > 0;
}

/** Returns how much of `field` the rule removes from `side`, or undefined if it removes none of it. */
export function getFieldCoverage(
  { evaluation, removed }: RuleEffect,
  side: Side,
  field: FieldPath,
  sides: DiffSides,
): 'all' | 'part' | undefined {
  const document = evaluation?.inputs[side === 'live' ? 'live' : 'target'];
  const { segments, value } = resolveFieldPath(field, sides, document, side);
  if (value === undefined) return undefined;
  const { pointers, prefixes } = indexRemovedPaths(removed[side]);
  if (getPrefixPointers(segments).some((pointer) => pointers.has(pointer))) return 'all';
  return prefixes.has(toPointer(segments)) ? 'part' : undefined;
}

export function isFieldAffected(effect: RuleEffect, { field, sides }: Pick<KnownFinding, 'field' | 'sides'>): boolean {
  return Boolean(getFieldCoverage(effect, 'live', field, sides) ?? getFieldCoverage(effect, 'desired', field, sides));
}

function getPrefixPointers(path: PathSegments): string[] {
  return path.map((_, depth) => toPointer(path.slice(0, depth + 1)));
}

const indexRemovedPaths = memoizeByIdentity((paths: PathSegments[]) => ({
  pointers: new Set(paths.map(toPointer)),
  prefixes: new Set(paths.flatMap(getPrefixPointers)),
}));
