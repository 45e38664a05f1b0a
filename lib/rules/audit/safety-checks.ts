import type { KnownFinding } from '#lib/diagnosis/known-findings.ts';
import { toDiffSides, toFieldPath } from '#lib/diff/path-mapping.ts';
import { isValueGuard } from '#lib/jq/syntax.ts';
import { isDeeplyEmpty } from '#lib/json/json.ts';
import { formatFieldPath, type FieldPath } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { formatResourceName, getResourceKey, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { IgnoreRule } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { RESPECT_IGNORE_DIFFERENCES_OPTION } from '#lib/model/sync-options.ts';
import { isRealChange } from '#lib/model/verdict.ts';
import { findUnsyncedLists, isOverwrittenOnSync } from '#lib/sync/sync-effects.ts';
import { memoizeByIdentity } from '#lib/utils/memoize.ts';
import { formatTruncatedNames, type ProblemReport } from './problem.ts';
import { getFieldCoverage, isFieldAffected, type RuleEffect } from './rule-effect.ts';

/** The inputs of the audit of one rule in one app. */
export interface AuditContext {
  observation: AppObservation;
  rule: IgnoreRule;
  effects: RuleEffect[];
  /** By resource key. */
  knownFindings: Map<string, KnownFinding[]>;
}

type HiddenFinding = KnownFinding & { effect: RuleEffect };

export function getAffectedResourceFindings({ knownFindings }: AuditContext, { resource }: RuleEffect): KnownFinding[] {
  return knownFindings.get(getResourceKey(resource.ref)) ?? [];
}

export function checkHiddenChanges(context: AuditContext): ProblemReport | undefined {
  const changes = getHiddenFindings(context).filter(({ finding }) => isRealChange(finding));
  if (!changes[0]) return undefined;
  return {
    problem: 'hides-change',
    evidence: `The rule hides a real change to ${formatFindingFields(changes)}. ${changes[0].finding.evidence}`,
    advice: 'Narrow or delete the rule, so that Argo CD shows the change.',
  };
}

/** A hidden difference with the verdict `unknown` is a note, because it is not proven to be a real change. */
export function buildUnknownVerdictNotes(context: AuditContext): string[] {
  const findings = getHiddenFindings(context).filter(({ finding }) => finding.verdict === 'unknown');
  if (!findings[0]) return [];
  return [
    `The rule hides a difference in ${formatFindingFields(findings)} that may be a real change. ${findings[0].finding.evidence}`,
  ];
}

export function checkOverwrittenOnSync(context: AuditContext): ProblemReport | undefined {
  const { app, system } = context.observation;
  const hiddenFindings = getHiddenFindings(context);
  const findOverwritten = (respectsRules: boolean) =>
    hiddenFindings.filter(
      (hidden) =>
        hidden.effect.evaluation &&
        isOverwrittenOnSync(hidden, hidden.effect.evaluation, respectsRules, system.version),
    );
  const overwritten = findOverwritten(app.syncOptions.includes(RESPECT_IGNORE_DIFFERENCES_OPTION));
  if (overwritten.length === 0) return undefined;

  let advice = `Add ${RESPECT_IGNORE_DIFFERENCES_OPTION} to the app's sync options, or remove the field from Git.`;
  if (overwritten.every(({ finding }) => isRealChange(finding))) {
    advice = 'If the live value must stay, commit it to Git before the next sync.';
  } else if (hiddenFindings.some(({ finding }) => isRealChange(finding))) {
    advice = `Narrow the rule first. With ${RESPECT_IGNORE_DIFFERENCES_OPTION}, a sync would also skip the real change.`;
  } else if (findOverwritten(true).length === overwritten.length) {
    advice = `Declare the list item in Git, or rely on its controller to add it again. ${RESPECT_IGNORE_DIFFERENCES_OPTION} does not preserve it.`;
  } else if (getUnsyncedListNames(context).length > 0) {
    advice = `Remove the field from Git if possible. ${RESPECT_IGNORE_DIFFERENCES_OPTION} would block Git changes to the enclosing list.`;
  }
  return {
    problem: 'overwritten-on-sync',
    evidence: `The rule hides ${formatFindingFields(overwritten)} only in the diff. The next sync overwrites the live value with the Git value.`,
    advice,
  };
}

export function checkUnsyncedLists(context: AuditContext): ProblemReport | undefined {
  if (!context.observation.app.syncOptions.includes(RESPECT_IGNORE_DIFFERENCES_OPTION)) return undefined;
  const listNames = getUnsyncedListNames(context);
  if (listNames.length === 0) return undefined;
  return {
    problem: 'freezes-list',
    evidence: `With ${RESPECT_IGNORE_DIFFERENCES_OPTION}, a sync applies the whole live value of ${formatTruncatedNames(listNames)}, because that list has no merge key. The sync succeeds without applying Git changes to the list.`,
    advice: `Remove ${RESPECT_IGNORE_DIFFERENCES_OPTION} from the app's sync options, or sync once without it after each change to the list.`,
  };
}

export function checkOneSidedRemoval(context: AuditContext): ProblemReport | undefined {
  const hasValueGuard = context.rule.jqPathExpressions?.some(isValueGuard);
  for (const effect of context.effects) {
    if (!effect.evaluation || effect.resource.sync !== 'OutOfSync') continue;
    const sides = toDiffSides(effect.resource);
    for (const { path, live, desired } of findDifferences(sides.live, sides.desired)) {
      const liveCoverage = getFieldCoverage(effect, 'live', path, sides);
      const targetCoverage = getFieldCoverage(effect, 'desired', path, sides);
      const isLeftEmpty = (liveCoverage ?? targetCoverage) === 'part' && isDeeplyEmpty(live) && isDeeplyEmpty(desired);
      if (!isLeftEmpty && (liveCoverage === 'all') === (targetCoverage === 'all')) continue;
      // A value guard is designed to stop matching the side whose value changes.
      const isChanged = getAffectedResourceFindings(context, effect).some(
        ({ finding, field }) => finding.verdict !== 'noise' && formatFieldPath(path).startsWith(formatFieldPath(field)),
      );
      if (hasValueGuard && isChanged) continue;

      const fieldName = formatResourceField(effect.resource.ref, path);
      const sideName = liveCoverage ? 'the live object' : 'the target manifest';
      if (isLeftEmpty) {
        return {
          problem: 'one-sided',
          evidence: `The rule leaves ${fieldName} empty in ${sideName}. The other side does not have the field, so the empty value is a difference.`,
          advice: 'Also ignore the parent field while it is empty.',
        };
      }
      const error = effect.errors.find(({ type }) => type === 'fails');
      return {
        problem: 'one-sided',
        evidence: `The rule removes ${fieldName} only from ${sideName}, which creates a difference.${error ? ` The jq expression fails on the other side: ${error.message}` : ''}`,
        advice: 'Select the same field on both sides, and use []? for a list that may be absent.',
      };
    }
  }
  return undefined;
}

/** Memoized, because every check of a rule starts from the findings that it hides. */
const getHiddenFindings = memoizeByIdentity((context: AuditContext): HiddenFinding[] =>
  context.effects.flatMap((effect) =>
    getAffectedResourceFindings(context, effect)
      .filter((knownFinding) => knownFinding.isHidden && isFieldAffected(effect, knownFinding))
      .map((knownFinding) => ({ ...knownFinding, effect })),
  ),
);

function getUnsyncedListNames({ observation, effects }: AuditContext): string[] {
  return effects.flatMap(({ evaluation }) => {
    if (!evaluation) return [];
    const { ref, live, target } = evaluation.inputs;
    return findUnsyncedLists(evaluation.inputs, evaluation.stripped, observation.system.version).map((path) =>
      formatResourceField(ref, toFieldPath(path, 'live', { live, desired: target })),
    );
  });
}

function formatFindingFields(findings: HiddenFinding[]): string {
  return formatTruncatedNames(findings.map(({ effect, field }) => formatResourceField(effect.resource.ref, field)));
}

function formatResourceField(ref: ResourceRef, field: FieldPath): string {
  return `${formatFieldPath(field)} of ${formatResourceName(ref)}`;
}
