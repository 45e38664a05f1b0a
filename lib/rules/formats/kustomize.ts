import { buildPatchTarget, formatPatchTransformer } from '#lib/fixes/kustomize-patch.ts';
import { RULE_LIST_KEYS } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import type { RuleSet } from '../types.ts';
import { buildRevertNotes, describeManifestLocation } from './application.ts';
import type { RuleSnippet } from './format.ts';
import { buildRulePatch, buildSyncOptionsPatch } from './json-patch.ts';

export function formatKustomize({ app }: AppObservation, rules: RuleSet): RuleSnippet {
  const ref = { group: 'argoproj.io', kind: 'Application', namespace: app.namespace, name: app.name };
  const entry = {
    target: buildPatchTarget(ref, { mayOmitNamespace: true }),
    patch: toYaml([...buildRulePatch(app, rules), ...buildSyncOptionsPatch(app, rules)]),
  };
  // The count distinguishes this transformer from one that an earlier run generated.
  const entryCount = rules.ignoreDifferences.flatMap((rule) => RULE_LIST_KEYS.flatMap((key) => rule[key] ?? [])).length;
  return {
    language: 'yaml',
    caption: `Add to the top-level kustomization.yaml that builds ${describeManifestLocation(app)}`,
    text: formatPatchTransformer(entry, `ignore-differences-${app.name}-${entryCount}`),
    notes: [
      'If the file already has `transformers`, append to that list.',
      "The test operations fail the build if the rules in the manifest differ from the app's current rules.",
      ...(app.ignoreDifferences.length === 0 ? ['If the manifest has ignoreDifferences: [], delete that line.'] : []),
      ...buildRevertNotes(app),
    ],
  };
}
