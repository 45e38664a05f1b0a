import type { ObservedApp } from '#lib/model/application.ts';
import { isJsonEqual } from '#lib/json/json.ts';
import type { Observation } from '#lib/model/observation.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import type { RuleSet } from '../types.ts';
import type { RuleSnippet } from './format.ts';

/** Returns the changed parts of the Application's spec. Each list is complete. */
export function buildChangedSpec(
  app: Pick<ObservedApp, 'syncOptions'> | undefined,
  { ignoreDifferences, syncOptions }: Pick<RuleSet, 'ignoreDifferences' | 'syncOptions'>,
) {
  return {
    ignoreDifferences,
    ...(!isJsonEqual(syncOptions, app?.syncOptions ?? []) && { syncPolicy: { syncOptions } }),
  };
}

/** Names the owner that would revert an edit to the live Application. */
export function buildRevertNotes({ owner }: ObservedApp): string[] {
  if (!owner) return [];
  return owner.kind === 'ApplicationSet'
    ? [`The ApplicationSet ${owner.name} generates this app and reverts edits to it. Add the rule to its template.`]
    : [
        `The app ${owner.name} manages this Application, and its next sync can revert an edit that is not in its source.`,
      ];
}

/** Describes the location of the Application's manifest, which is known only for a child app. */
export function describeManifestLocation({ name, owner }: ObservedApp): string {
  if (owner?.kind !== 'Application') return `the Application ${name}`;
  const { repoURL, path, chart } = owner.source ?? {};
  if (!repoURL) return `the Application ${name}, in the source of the app ${owner.name}`;
  return `the Application ${name}, ${chart ? `which the chart ${chart} renders from` : `under ${path || '.'} in`} ${repoURL} (app ${owner.name})`;
}

export function formatApplication({ app }: Observation, rules: RuleSet): RuleSnippet {
  return {
    language: 'yaml',
    caption: app
      ? `In ${describeManifestLocation(app)}`
      : 'In the Application that deploys these manifests, next to any rules that it has',
    text: toYaml({ spec: buildChangedSpec(app, rules) }),
    notes: [
      ...(app?.ignoreDifferences.length
        ? ["The list includes the app's current rules. Replace the existing list with it."]
        : []),
      ...(app ? buildRevertNotes(app) : []),
    ],
  };
}
