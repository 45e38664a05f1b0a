import type { Jq } from '#lib/jq/types.ts';
import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import { toCanonicalJson, type Json, type JsonObject } from '#lib/json/json.ts';
import type { ObservedApplicationSet } from '#lib/model/application-set.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';
import type { RuleOutcome } from '../simulate/outcome.ts';
import { predictRules } from '../simulate/predict-rules.ts';
import { bindTemplate } from './member-template.ts';
import { renderMemberRules, type AppRules, type RenderedRules } from './render-rules.ts';

/** The rules that an ApplicationSet gives one generated app, and their outcome there. */
export interface MemberSimulation {
  observation: AppObservation;
  rules: RenderedRules;
  outcome: RuleOutcome;
}

export interface SetSimulation {
  members: MemberSimulation[];
  /** Why the set was not fully evaluated. Empty if every generated app was simulated with its real rules. */
  caveats: string[];
}

/** Simulates every app of `set` with the rules that `manifest`, a new version of the set, generates. */
export async function simulateApplicationSet(
  set: ObservedApplicationSet,
  manifest: JsonObject,
  jq: Jq,
): Promise<SetSimulation> {
  const members: MemberSimulation[] = [];
  for (const observation of set.observations) {
    const { app } = observation;
    // Without the applied version, rules in the new one must not be compared with the app's current rules.
    const appliedManifest = set.manifest ?? replaceTemplateRules(manifest, { ignoreDifferences: [] });
    const rules = renderMemberRules(manifest, bindTemplate(manifest, app, appliedManifest), app);
    if (set.manifest && !isReproduced(set.manifest, observation)) {
      rules.caveats.push(`The rules of ${app.name} differ from those that the current ApplicationSet generates.`);
    }
    members.push({
      observation,
      rules,
      outcome: addCaveats(await predictRules(observation, rules, jq), rules.caveats),
    });
  }
  return {
    members,
    caveats: [...new Set([...getUnreadCaveats(set), ...members.flatMap(({ rules }) => rules.caveats)])],
  };
}

export function getUnreadCaveats({ name, unreadApps }: ObservedApplicationSet): string[] {
  if (unreadApps.length === 0) return [];
  return [
    `The ApplicationSet ${name} also generates ${formatTruncatedList(unreadApps)}, which could not be simulated.`,
  ];
}

/** Returns `manifest` with each list in `rules` in place of the one in `spec.template`. */
export function replaceTemplateRules(
  manifest: JsonObject,
  { ignoreDifferences, syncOptions }: Partial<AppRules>,
): JsonObject {
  const specPath = ['spec', 'template', 'spec'];
  const edits = [
    { segments: [...specPath, 'ignoreDifferences'], value: ignoreDifferences as Json | undefined },
    { segments: [...specPath, 'syncPolicy', 'syncOptions'], value: syncOptions },
  ];
  return applyManifestEdits(
    manifest,
    edits.filter(({ value }) => value !== undefined),
  );
}

export function addCaveats(outcome: RuleOutcome, caveats: string[]): RuleOutcome {
  if (caveats.length === 0) return outcome;
  return {
    ...outcome,
    exact: false,
    caveats: [...new Set([...outcome.caveats, ...caveats])],
    resources: outcome.resources.map((resource) => ({ ...resource, exact: false })),
  };
}

/** Combines the outcomes of several apps. The status is the worst one. */
export function mergeOutcomes(outcomes: RuleOutcome[]): RuleOutcome {
  const statuses = new Set(outcomes.map(({ sync }) => sync));
  return {
    sync: (['Unknown', 'OutOfSync'] as const).find((status) => statuses.has(status)) ?? 'Synced',
    exact: outcomes.every(({ exact }) => exact),
    caveats: [...new Set(outcomes.flatMap(({ caveats }) => caveats))],
    resources: outcomes.flatMap(({ resources }) => resources),
    clears: outcomes.flatMap(({ clears }) => clears),
    remains: outcomes.flatMap(({ remains }) => remains),
    hides: outcomes.flatMap(({ hides }) => hides),
    alsoIgnores: outcomes.flatMap(({ alsoIgnores }) => alsoIgnores),
    overwrites: outcomes.flatMap(({ overwrites }) => overwrites),
    freezes: outcomes.flatMap(({ freezes }) => freezes),
    removes: outcomes.flatMap(({ removes }) => removes),
    errors: [
      ...new Map(outcomes.flatMap(({ errors }) => errors).map((error) => [JSON.stringify(error), error])).values(),
    ],
  };
}

/** Checks the template evaluation against the rules that the controller generated. */
function isReproduced(manifest: JsonObject, { app }: AppObservation): boolean {
  // The API omits empty fields.
  const serialize = ({ ignoreDifferences, syncOptions }: AppRules) =>
    toCanonicalJson([
      ignoreDifferences.map((rule) => Object.fromEntries(Object.entries(rule).filter(([, value]) => value?.length))),
      syncOptions,
    ]);
  return serialize(renderMemberRules(manifest, bindTemplate(manifest, app), app)) === serialize(app);
}

export function formatUnreadManifestCaveat({ name }: ObservedApplicationSet): string {
  return `The ApplicationSet ${name} could not be read, so its template was not evaluated. Reading it needs the "applicationsets, get" permission.`;
}
