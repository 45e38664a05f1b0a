import { formatJqPath } from '#lib/rules/jq-path.ts';
import { findDifferences, getListItemSegments } from '#lib/json/structural-diff.ts';
import { getNestedField, isObject, type Json } from '#lib/json/json.ts';
import { findObservedResource, type Observation } from '#lib/model/observation.ts';
import { fieldPathToPointer, type FieldPath } from '#lib/json/path.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import { getDisplayedSides } from '#lib/report/diff-view/sections.ts';

const MAX_SUGGESTIONS = 600;

/** `text` is `label` as a YAML scalar. */
interface CompletionText {
  label: string;
  text: string;
}

export interface PathSuggestion {
  pointer: CompletionText;
  jq: CompletionText;
  differs: boolean;
}

/** The initial text and the completions of the rule editor for one resource. */
export interface RuleEditorHints {
  starterRule: string;
  /** The paths that differ, then the other paths in breadth-first order. */
  paths: PathSuggestion[];
}

export function getRuleEditorHints(observation: Observation, key: string | null): RuleEditorHints {
  const resource = findObservedResource(observation, key);
  const { live, desired } = getDisplayedSides(resource?.normalizedLive ?? null, resource?.predictedLive ?? null);
  const differingPaths = findDifferences(live, desired).map(({ path }) => path);
  const suggestions = new Map<string, PathSuggestion>();
  [...differingPaths, ...getPathsBreadthFirst(live ?? desired)].slice(0, MAX_SUGGESTIONS).forEach((path, index) => {
    const pointer = fieldPathToPointer(path);
    if (!pointer || suggestions.has(pointer)) return;
    suggestions.set(pointer, {
      pointer: toCompletionText(pointer),
      jq: toCompletionText(formatJqPath(path)),
      differs: index < differingPaths.length,
    });
  });
  return { starterRule: buildStarterRule(observation, key), paths: [...suggestions.values()] };
}

/** Returns the app's rules as YAML, followed by an incomplete rule for the resource with the given `key`. */
export function buildStarterRule(observation: Observation, key: string | null): string {
  const ref = findObservedResource(observation, key)?.ref;
  const selector = ref ? { ...ref, namespace: ref.namespace || undefined } : { group: 'apps', kind: 'Deployment' };
  return `${toYaml([...(observation.app?.ignoreDifferences ?? []), selector])}  jqPathExpressions:\n    - `;
}

function toCompletionText(label: string): CompletionText {
  return { label, text: label.includes('\n') ? JSON.stringify(label) : toYaml(label).trimEnd() };
}

function getPathsBreadthFirst(document: Json | undefined): FieldPath[] {
  const queue = [{ path: [] as FieldPath, value: document }];
  for (const { path, value } of queue) {
    if (queue.length > MAX_SUGGESTIONS) break;
    const segments = Array.isArray(value)
      ? getListItemSegments(value, value)
      : Object.keys(isObject(value) ? value : {});
    for (const segment of segments) {
      queue.push({
        path: [...path, segment],
        value: getNestedField(value, typeof segment === 'string' ? segment : (segment.live ?? 0)),
      });
    }
  }
  return queue.map(({ path }) => path);
}
