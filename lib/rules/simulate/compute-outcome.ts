import { getFindingsByResource, getKnownFindings, type KnownFinding } from '#lib/diagnosis/known-findings.ts';
import { isPaired } from '#lib/diff/inputs.ts';
import { isFieldDifferent, toDiffSides, toFieldPath } from '#lib/diff/path-mapping.ts';
import { predictAppDiff } from '#lib/diff/predict-app.ts';
import type { ResourcePrediction } from '#lib/diff/predict-resource.ts';
import type { Jq } from '#lib/jq/types.ts';
import { formatFieldPath, type FieldPath } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { getResourceKey, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { isForbiddenKind, type Observation } from '#lib/model/observation.ts';
import {
  COMPARE_OPTIONS_ANNOTATION,
  getAppSyncOptions,
  parseOptionsAnnotation,
  RESPECT_IGNORE_DIFFERENCES_OPTION,
  SERVER_SIDE_APPLY_OPTION,
} from '#lib/model/sync-options.ts';
import { findUnsyncedByKnownTypes, findUnsyncedLists, isOverwrittenOnSync } from '#lib/sync/sync-effects.ts';
import type { RuleSet } from '../types.ts';
import { createOutcomeField, toOutcomeField } from './outcome-field.ts';
import type { OutcomeField, RuleOutcome } from './outcome.ts';
import { getRemovedFields } from './removed-fields.ts';

const DIFF_STRATEGY_OPTIONS = [
  SERVER_SIDE_APPLY_OPTION,
  'ServerSideDiff=true',
  'ServerSideDiff=false',
  'IncludeMutationWebhook=true',
];

/** Returns the rules and sync options that the app has now. */
export function getRuleSet({ app, system }: Observation): RuleSet {
  return {
    ignoreDifferences: app?.ignoreDifferences ?? [],
    syncOptions: getAppSyncOptions(app),
    overrides: system.overrides,
  };
}

/** Simulates Argo CD's diff with `rules` in place of the current ones. */
export async function computeRuleOutcome(observation: Observation, rules: RuleSet, jq: Jq): Promise<RuleOutcome> {
  const [prediction, knownFindings] = await Promise.all([
    predictAppDiff(observation, rules, jq),
    getKnownFindings(observation, jq),
  ]);
  const resourcePredictions = prediction.resources.flatMap(({ resourcePrediction }) => resourcePrediction ?? []);
  const appCaveats = [...prediction.caveats, ...getOptionCaveats(observation, rules)];
  const caveats = [...new Set([...appCaveats, ...resourcePredictions.flatMap((resource) => resource.caveats)])];
  const errors = [...prediction.errors, ...resourcePredictions.flatMap((resource) => resource.errors)];
  const outcome: RuleOutcome = {
    sync: prediction.sync,
    exact: caveats.length === 0,
    caveats,
    resources: [],
    clears: [],
    remains: [],
    hides: [],
    alsoIgnores: [],
    overwrites: [],
    freezes: [],
    removes: [],
    errors: [...new Map(errors.map((error) => [`${error.key ?? error.index} ${error.item}`, error])).values()],
  };

  const { version } = observation.system;
  const respectsRules = rules.syncOptions.includes(RESPECT_IGNORE_DIFFERENCES_OPTION);
  for (const { resource, sync, resourcePrediction } of prediction.resources) {
    if (!sync) continue;
    const { ref } = resource;
    const exact = appCaveats.length === 0 && !resourcePrediction?.caveats.length;
    outcome.resources.push({ ...ref, sync, before: resource.sync ?? sync, exact });
    if (respectsRules && isPaired(resource)) {
      const sides = { live: resource.live, desired: resource.target };
      const paths = findUnsyncedByKnownTypes(resource, rules.overrides, version);
      outcome.freezes.push(...paths.map((path) => createOutcomeField(ref, toFieldPath(path, 'live', sides))));
    }
    if (resourcePrediction && sync !== 'Unknown') {
      const findings = knownFindings.get(getResourceKey(ref)) ?? [];
      addPredictedFields(outcome, resourcePrediction, findings, respectsRules, version);
      if (respectsRules) outcome.freezes.push(...getUnsyncedLists(resourcePrediction, version));
    } else if (sync === 'OutOfSync' || isForbiddenKind(resource, observation.app)) {
      outcome.remains.push(...getCurrentDifferences(observation, ref));
    }
  }
  const freezes = new Map(outcome.freezes.map((field) => [`${getResourceKey(field.resource)} ${field.path}`, field]));
  return { ...outcome, freezes: [...freezes.values()] };
}

export function isStillInDiff(
  { field, sides }: Pick<KnownFinding, 'field' | 'sides'>,
  { sync, states }: ResourcePrediction,
): boolean {
  return sync !== 'Synced' && isFieldDifferent(toDiffSides(states), field, sides);
}

function getOptionCaveats({ app }: Observation, { syncOptions, compareOptions }: RuleSet): string[] {
  const currentCompareOptions = parseOptionsAnnotation(app?.annotations[COMPARE_OPTIONS_ANNOTATION]);
  const currentOptions = [...getAppSyncOptions(app), ...currentCompareOptions];
  const newOptions = [...syncOptions, ...(compareOptions ?? currentCompareOptions)];
  return DIFF_STRATEGY_OPTIONS.filter((option) => currentOptions.includes(option) !== newOptions.includes(option)).map(
    (option) => `Adding or removing ${option} changes the diff strategy. The simulation uses the current strategy.`,
  );
}

function getCurrentDifferences(observation: Observation, ref: ResourceRef): OutcomeField[] {
  const fields = (getFindingsByResource(observation).get(getResourceKey(ref)) ?? [])
    .filter(({ visibility }) => visibility === 'diff')
    .map((finding) => toOutcomeField(ref, finding));
  return fields.length > 0 ? fields : [createOutcomeField(ref, null)];
}

/** Adds each field of one resource to the lists of `outcome` that describe it. */
function addPredictedFields(
  outcome: RuleOutcome,
  prediction: ResourcePrediction,
  knownFindings: KnownFinding[],
  respectsRules: boolean,
  argoCdVersion: string,
): void {
  const { inputs } = prediction.baseline;
  const { ref } = inputs;
  const classifiedPaths = new Set<string>();
  for (const knownFinding of knownFindings) {
    const field = toOutcomeField(ref, knownFinding.finding);
    classifiedPaths.add(field.title);
    if (isStillInDiff(knownFinding, prediction)) {
      outcome.remains.push(field);
      continue;
    }
    if (!knownFinding.isHidden) outcome.clears.push(field);
    if (field.verdict !== 'noise') outcome.hides.push(knownFinding.isHidden ? { ...field, isHiddenNow: true } : field);
    if (isOverwrittenOnSync(knownFinding, { inputs, stripped: prediction.stripped }, respectsRules, argoCdVersion)) {
      outcome.overwrites.push(field);
    }
  }
  const hasFinding = (path: FieldPath) =>
    classifiedPaths.size > 0 && path.some((_, depth) => classifiedPaths.has(formatFieldPath(path.slice(0, depth + 1))));
  const { live, desired } = toDiffSides(prediction.states);
  for (const { path } of prediction.sync === 'Synced' ? [] : findDifferences(live, desired)) {
    if (!hasFinding(path)) outcome.remains.push(createOutcomeField(ref, path));
  }
  for (const removal of getRemovedFields(prediction)) {
    outcome.removes.push(removal);
    if (removal.desired && !hasFinding(removal.field)) outcome.alsoIgnores.push(createOutcomeField(ref, removal.field));
  }
}

function getUnsyncedLists(
  { baseline: { inputs }, stripped }: ResourcePrediction,
  argoCdVersion: string,
): OutcomeField[] {
  const sides = { live: inputs.live, desired: inputs.target };
  return findUnsyncedLists(inputs, stripped, argoCdVersion).map((path) =>
    createOutcomeField(inputs.ref, toFieldPath(path, 'live', sides)),
  );
}
