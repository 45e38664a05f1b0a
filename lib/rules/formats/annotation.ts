import {
  formatIgnoreAnnotation,
  getAnnotationRules,
  IGNORE_DIFFERENCES_ANNOTATION,
  type AnnotationRule,
} from '#lib/diff/ignore/annotation-rules.ts';
import { getNestedField } from '#lib/json/json.ts';
import { findObservedResource, type AppObservation } from '#lib/model/observation.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import type { RuleSet } from '../types.ts';
import { buildChangedSpec, buildRevertNotes } from './application.ts';
import type { RuleSnippet } from './format.ts';

/** Formats one partial manifest per changed annotation, and one for the Application if it changes too. */
export function formatAnnotations(observation: AppObservation, rules: RuleSet): RuleSnippet {
  const { app } = observation;
  const currentRules = new Set(getAnnotationRules(observation));
  const documents: object[] = (rules.annotationRules ?? [])
    .filter((rule) => !currentRules.has(rule))
    .map((rule) => buildPartialManifest(observation, rule));
  const notes = [
    'Each annotation includes its current pointers. The new annotation is itself a difference until the next sync.',
    'Whether RespectIgnoreDifferences=true preserves a field that an annotation ignores is not verified.',
  ];
  const spec = buildChangedSpec(app, rules);
  if (spec.syncPolicy || JSON.stringify(spec.ignoreDifferences) !== JSON.stringify(app.ignoreDifferences)) {
    const metadata = { name: app.name, namespace: app.namespace };
    documents.push({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata, spec });
    notes.push(
      'The Application changes too, because an annotation holds neither jq nor a sync option.',
      ...buildRevertNotes(app),
    );
  }
  return {
    language: 'yaml',
    caption: 'Merge each document into the manifest that it names',
    text: documents.map(toYaml).join('---\n'),
    notes,
  };
}

function buildPartialManifest(observation: AppObservation, rule: AnnotationRule) {
  const { kind, name, namespace } = rule;
  return {
    apiVersion: getNestedField(findObservedResource(observation, rule)?.target, 'apiVersion'),
    kind,
    metadata: {
      name,
      namespace: namespace || undefined,
      annotations: { [IGNORE_DIFFERENCES_ANNOTATION]: formatIgnoreAnnotation(rule) },
    },
  };
}
