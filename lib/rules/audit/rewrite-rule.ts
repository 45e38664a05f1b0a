import { diagnoseWithoutRules } from '#lib/diagnosis/known-findings.ts';
import { getBaseline } from '#lib/diff/baseline.ts';
import { isPaired } from '#lib/diff/inputs.ts';
import { toDiffSides } from '#lib/diff/path-mapping.ts';
import type { Jq } from '#lib/jq/types.ts';
import { isDeeplyEmpty } from '#lib/json/json.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { buildEntries, buildRuleFromEntries, type GeneratedEntry } from '../generate/entries.ts';
import { createRuleTarget } from '../generate/rule-target.ts';
import { formatJqEquality, formatJqPath } from '../jq-path.ts';
import type { RuleProblem } from './problem.ts';
import type { RuleRepair } from './repair-selector.ts';
import { isFieldAffected } from './rule-effect.ts';
import type { AuditContext } from './safety-checks.ts';

const replaceIndexes = (pointer: string | null) => pointer?.replace(/\/-?\d+(?=\/|$)/g, '/*');

/** Regenerates the entries of the audited rule from the noise that it covers or was evidently written for. */
export async function narrowRuleToNoise(
  { observation, rule, effects }: AuditContext,
  problems: RuleProblem[],
  jq: Jq,
): Promise<RuleRepair | undefined> {
  const { jsonPointers = [], jqPathExpressions, managedFieldsManagers = [], ...selector } = rule;
  const indexedPatterns = new Set(
    jsonPointers.filter((pointer) => replaceIndexes(pointer) !== pointer).map(replaceIndexes),
  );
  const isNoOpManagerRule = problems.includes('removes-nothing') && managedFieldsManagers.length > 0;
  const isUnsafe = problems.includes('hides-change') || problems.includes('one-sided');
  if (!isNoOpManagerRule && !isUnsafe && indexedPatterns.size === 0) return undefined;

  const findingsWithoutRules = await diagnoseWithoutRules(observation, jq);
  const entries: GeneratedEntry[] = [];
  let hasStaleIndex = false;
  for (const effect of effects) {
    const { resource } = effect;
    if (!isPaired(resource)) continue;
    const baseline = await getBaseline(observation, resource, jq);
    for (const knownFinding of findingsWithoutRules.get(getResourceKey(resource.ref)) ?? []) {
      const { verdict, path, fieldManager } = knownFinding.finding;
      if (verdict !== 'noise') continue;
      const isCovered = isFieldAffected(effect, knownFinding);
      const isAtOtherIndex = !isCovered && resource.sync === 'OutOfSync' && indexedPatterns.has(replaceIndexes(path));
      hasStaleIndex ||= isAtOtherIndex;
      if (isCovered || isAtOtherIndex || (isNoOpManagerRule && fieldManager !== undefined)) {
        const target = createRuleTarget(knownFinding, knownFinding.sides, baseline.inputs, baseline);
        entries.push(...buildEntries(target, { prefersPointer: true }));
      }
    }
  }
  if (entries.length === 0 || !(hasStaleIndex || isUnsafe || isNoOpManagerRule)) return undefined;
  const reason = hasStaleIndex
    ? 'A list index does not match the item that differs, so the corrected rule selects items by key.'
    : 'The corrected rule ignores only the current noise.';
  return { rule: { ...selector, ...buildRuleFromEntries(entries) }, reasons: [reason] };
}

/** Adds an expression for each parent that the audited rule leaves empty on one side. */
export function addEmptiedParents({ rule, effects }: AuditContext): RuleRepair | undefined {
  const expressions = effects.flatMap((effect) => {
    const sides = toDiffSides(effect.resource);
    return findDifferences(sides.live, sides.desired)
      .filter(({ live, desired }) => isDeeplyEmpty(live) && isDeeplyEmpty(desired))
      .filter(({ path }) => isFieldAffected(effect, { field: path, sides }))
      .map(({ path, live, desired }) => formatJqPath(path, undefined, formatJqEquality([], [live ?? desired ?? null])));
  });
  if (expressions.length === 0) return undefined;
  return {
    rule: { ...rule, jqPathExpressions: [...new Set([...(rule.jqPathExpressions ?? []), ...expressions])] },
    reasons: ['The corrected rule also ignores the parent field while that is empty.'],
  };
}
