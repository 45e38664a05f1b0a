import type { FixDescriptor } from '#lib/diagnosis/cause.ts';
import { buildArgocdCommand, createShellSnippet, getResourceFlags } from '#lib/diagnosis/messages/commands.ts';
import { findPodDependencies } from '#lib/kubernetes/pod-dependencies.ts';
import { formatResourceName, getResourceKey, groupByResource, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding, Fix } from '#lib/model/finding.ts';
import { findObservedResource, type Observation } from '#lib/model/observation.ts';
import { memoizePerObservation } from '#lib/model/observation-context.ts';
import {
  compareEffects,
  getEffectiveType,
  isDestructiveEffect,
  type SyncEffect,
  type SyncFailure,
  type SyncPlan,
  type SyncPlans,
} from '#lib/model/sync-plan.ts';
import { formatConsequences, indexConsequences, type Consequences } from '#lib/sync/consequences.ts';
import { formatFailureClause } from '#lib/sync/plan-messages.ts';
import { getSyncPlans } from '#lib/sync/plan-sync.ts';
import { joinSentences, lowerFirst } from '#lib/utils/format.ts';
import { memoizeByIdentity } from '#lib/utils/memoize.ts';
import { hasPlannableSteps, verifyFix, type FixVerification } from './verify-fix.ts';

const MAX_DESCRIBED_EFFECTS = 4;
/** Enough to name three resources after those of the fixed one are left out. */
const MAX_DESCRIBED_FAILURES = 20;
/** Keeps the work per fix constant. The plan lists every risk. */
const MAX_DESCRIBED_RISKS = 100;
const NOT_PLANNED_MESSAGE =
  'Not predicted, because this fix has no manifest edit. Plan the sync again before you run it.';

const getConsequences = memoizeByIdentity(({ effects }: SyncPlan) => indexConsequences(effects));

/** Completes a fix from the sync model: its `nextSync` text and its sync command. Undefined if the fix is harmful. */
export function addSyncPrediction(
  observation: Observation,
  finding: Finding,
  descriptor: FixDescriptor,
  fix: Fix,
): Fix | undefined {
  if (!observation.capabilities.supportsIgnoreRules) return fix;
  const isPlannable = hasPlannableSteps(descriptor);
  if (!isPlannable && !descriptor.requiresSync) return { ...fix, nextSync: NOT_PLANNED_MESSAGE };
  const verification = verifyFix(observation, finding, descriptor);
  if (verification?.isHarmful) return undefined;

  const prune = Boolean(verification?.requiresPrune && descriptor.requiresSync);
  const { withoutPrune, withPrune = withoutPrune } = getPlansAfterFix(observation, descriptor);
  const appPlan = prune ? withPrune : withoutPrune;
  const selectivePlan = planSelectiveSync(observation, finding, descriptor, appPlan);
  const plan = selectivePlan ?? appPlan;
  const ownKey = finding.resource ? getResourceKey(finding.resource) : undefined;
  const isResolved = (failure: SyncFailure) =>
    (descriptor.terminatesOperation && failure.type === 'operation-running') ||
    (isPlannable &&
      // The dry run of a server-side diff reports a resource's rejection as an error of the whole comparison.
      (failure.resource
        ? getResourceKey(failure.resource) === ownKey
        : failure.type === 'comparison-error' && !!finding.message));
  const failures = [
    ...(verification && isPlannable ? verification.failures : []),
    ...plan.failures.slice(0, MAX_DESCRIBED_FAILURES).filter((failure) => !isResolved(failure)),
  ];
  const others = formatConsequences(getConsequences(plan), verification && ownKey);
  const nextSync = joinSentences(
    failures.length > 0 && `A sync ${formatFailureClause(failures)}.`,
    verification && describeOwnEffects(finding, verification, failures.length > 0),
    others && `${verification || failures.length > 0 ? 'It also' : 'A sync'} ${others}.`,
  );
  const disruptions = verification && formatConsequences(indexConsequences(verification.addedDisruptions));
  const buildTitle = (...clauses: (string | undefined)[]) => {
    const consequences = clauses.filter(Boolean).join('; ');
    return consequences ? `${fix.title} (the next sync ${consequences})` : fix.title;
  };
  const completed = {
    ...fix,
    title: buildTitle(disruptions),
    nextSync: nextSync || (isPlannable ? NOT_PLANNED_MESSAGE : plan.summary),
  };
  if (!descriptor.requiresSync || !observation.capabilities.supportsSync) return completed;
  if (failures.length > 0) {
    const failureClause = formatFailureClause(failures);
    // No sync could create the deleted object again, so the command that deletes it is withheld.
    const { deletesResource } = descriptor;
    return {
      ...completed,
      title: `${fix.title} (not yet: a sync ${failureClause})`,
      steps: [`Do not ${deletesResource ? 'delete the object' : 'sync'} yet: a sync ${failureClause}.`, ...fix.steps],
      snippets: deletesResource ? [] : fix.snippets,
    };
  }
  const selectedRefs = selectivePlan && finding.resource ? [finding.resource] : [];
  const flags = [...(prune ? ['--prune'] : []), ...getResourceFlags(selectedRefs)];
  const appCaption = others && verification ? `Sync the whole app, which also ${others}` : 'Sync the app';
  const caption = selectivePlan ? 'Sync only this resource' : appCaption;
  // One prune deletes every removed resource, including any that another finding advises keeping.
  const otherDeletions = prune ? formatConsequences(selectConsequences(getConsequences(plan), 'delete'), ownKey) : '';
  const risks = [describeRisks(plan, finding), otherDeletions].filter(Boolean).join('; ');
  const riskStep = joinSentences(
    `Stop unless you accept that this sync ${risks}.`,
    !!getConsequences(plan).get('revert')?.size && 'To keep a live edit, commit it first.',
  );
  return {
    ...completed,
    title: buildTitle(disruptions, risks),
    steps: risks ? [riskStep, ...fix.steps] : fix.steps,
    snippets: [...fix.snippets, createShellSnippet(caption, buildArgocdCommand(observation, 'sync', ...flags))],
  };
}

const getPlanCache = memoizePerObservation(() => new Map<string, SyncPlans>());

/** The app's sync options apply to every resource, so a fix that changes them needs a new plan of the whole app. */
function getPlansAfterFix(observation: Observation, { appSyncOptions: syncOptions }: FixDescriptor): SyncPlans {
  const { app } = observation;
  if (!app || !syncOptions) return getSyncPlans(observation);
  return getPlanCache(observation).getOrInsertComputed(syncOptions.join(), () =>
    getSyncPlans({ ...observation, app: { ...app, syncOptions } }),
  );
}

const getEffectsByResource = memoizeByIdentity(({ effects }: SyncPlan) => groupByResource(effects));
const hasHooks = memoizeByIdentity(({ effects }: SyncPlan) => effects.some(({ type }) => type === 'hook'));

/**
 * The plan of a sync of the finding's resource alone, if the fix changes the live object and the sync of the whole app
 * would fail or be destructive elsewhere. A selective sync skips hooks, and does not create what the pods need.
 */
function planSelectiveSync(
  observation: Observation,
  { resource: ref }: Finding,
  { requiresSync, deletesResource, liveEdits }: FixDescriptor,
  plan: SyncPlan,
): SyncPlan | undefined {
  const target = findObservedResource(observation, ref)?.target;
  if (!ref || !target || !requiresSync || !(deletesResource ?? liveEdits) || hasHooks(plan)) return undefined;
  const isElsewhere = ({ resource }: SyncEffect | SyncFailure) =>
    resource !== null && getResourceKey(resource) !== getResourceKey(ref);
  if (!plan.failures.some(isElsewhere) && !getDestructiveEffects(plan).some(isElsewhere)) return undefined;
  const getEffects = (resource: ResourceRef) => getEffectsByResource(plan).get(getResourceKey(resource)) ?? [];
  if (findPodDependencies(ref, target).some((dependency) => getEffects(dependency).length > 0)) return undefined;
  return { ...plan, effects: getEffects(ref), failures: plan.failures.filter((failure) => !isElsewhere(failure)) };
}

const getDestructiveEffects = memoizeByIdentity(({ effects }: SyncPlan) => effects.filter(isDestructiveEffect));

/** The data loss and the reverts that the sync causes, except the revert of the edit that `finding` is about. */
function describeRisks(plan: SyncPlan, { id }: Finding): string {
  const risks = getDestructiveEffects(plan)
    .values()
    .filter((effect) => effect.type !== 'revert' || effect.findingId !== id)
    .take(MAX_DESCRIBED_RISKS);
  return formatConsequences(selectConsequences(indexConsequences([...risks]), 'dataLoss', 'revert'));
}

function selectConsequences(consequences: Consequences, ...types: string[]): Consequences {
  return new Map([...consequences].filter(([type]) => types.includes(type)));
}

function isSpecificEffect(effect: SyncEffect): boolean {
  return ['restart', 'scale', 'revert'].includes(getEffectiveType(effect));
}

function describeOwnEffects(
  { resource }: Finding,
  verification: FixVerification,
  isFailing: boolean,
): string | undefined {
  const { effects, failures, requiresPrune } = verification;
  // The API server's own message is in the finding and in the plan.
  if (failures[0]) return failures[0].path === null ? undefined : failures[0].message;
  const subject = isFailing ? 'For this resource, it' : requiresPrune ? 'A sync with prune' : 'A sync';
  // A restart, a scaling or a revert implies the plain update, which only lists fields.
  const isImplied = (effect: SyncEffect) =>
    getEffectiveType(effect) === 'update' && !effect.dataLoss && effects.some(isSpecificEffect);
  const changes = effects.filter((effect) => effect.type !== 'keep' && !isImplied(effect)).sort(compareEffects);
  const [first, ...rest] = changes.slice(0, MAX_DESCRIBED_EFFECTS).map(({ message }) => message);
  if (!first) return `${subject} changes nothing in ${resource ? formatResourceName(resource) : 'the app'}.`;
  const omittedCount = changes.length - MAX_DESCRIBED_EFFECTS;
  return joinSentences(
    `${subject} ${lowerFirst(first)}`,
    ...rest,
    omittedCount > 0 && `The plan lists ${omittedCount} more effects.`,
  );
}
