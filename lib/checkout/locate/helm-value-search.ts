import type { FieldEdit } from '#lib/json/apply-edits.ts';
import { getNestedField, isDeeplyEmpty, isJsonEqual, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { getResourceRef } from '#lib/kubernetes/resource.ts';

interface ValueNode {
  path: PathSegments;
  value: Json;
}

/** Each guess costs a render. */
const MAX_GUESSES_PER_EDIT = 6;

export function listValueNodes(value: Json, path: PathSegments = []): ValueNode[] {
  if (typeof value !== 'object' || value === null) return [];
  const children = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return children.flatMap(([key, child]) => [
    { path: [...path, key], value: child },
    ...listValueNodes(child, [...path, key]),
  ]);
}

/** Edits to the Helm values that could produce `edit` in `manifest`, most likely first. */
export function guessValueEdits(nodes: ValueNode[], manifest: JsonObject, edit: FieldEdit): FieldEdit[] {
  const { kind, name } = getResourceRef(manifest);
  const fieldWords = new Set(splitWords([kind, name, ...edit.segments]));
  const scoreGuess = ({ path }: ValueNode) =>
    splitWords(path).reduce((sum, word) => sum + (fieldWords.has(word) ? 1 : -0.1), 0);
  return nodes
    .flatMap((node) => {
      const guess = matchScalar(node, manifest, edit) ?? matchAncestor(node, manifest, edit);
      return guess ? { guess, score: scoreGuess(node) } : [];
    })
    .sort((left, right) => right.score - left.score)
    .slice(0, MAX_GUESSES_PER_EDIT)
    .map(({ guess }) => guess);
}

function splitWords(path: PathSegments): string[] {
  return path
    .flatMap((key) => String(key).match(/[A-Z]?[a-z]+/g) ?? [])
    .map((word) => word.toLowerCase().replace(/s$/, ''));
}

/** A value that is the field, or a substring of it, such as the tag of an image. */
function matchScalar({ path, value }: ValueNode, manifest: JsonObject, edit: FieldEdit): FieldEdit | undefined {
  const current = getNestedField(manifest, ...edit.segments);
  if (typeof value === 'object' || typeof current === 'object' || current === undefined) return undefined;
  const [valueText, currentText] = [String(value), String(current)];
  if (valueText === currentText) return { segments: path, value: edit.value };
  const start = valueText === '' ? -1 : currentText.lastIndexOf(valueText);
  if (start < 0 || typeof edit.value !== 'string') return undefined;
  const [prefix, suffix] = [currentText.slice(0, start), currentText.slice(start + valueText.length)];
  if (!edit.value.startsWith(prefix) || !edit.value.slice(start).endsWith(suffix)) return undefined;
  return { segments: path, value: edit.value.slice(start, edit.value.length - suffix.length) };
}

/** A value that the chart renders with `toYaml` at or above the field, or an empty value with a similar key. */
function matchAncestor({ path, value }: ValueNode, manifest: JsonObject, { segments, value: newValue }: FieldEdit) {
  const isEmpty = value === '' || isDeeplyEmpty(value);
  const valueKey = String(path.at(-1)).toLowerCase();
  for (let depth = segments.length; depth > 0; depth--) {
    const rendered = getNestedField(manifest, ...segments.slice(0, depth));
    const key = segments[depth - 1];
    const isMatch = isEmpty
      ? typeof key === 'string' && (valueKey.endsWith(key.toLowerCase()) || key.toLowerCase().startsWith(valueKey))
      : typeof value === 'object' && (isJsonEqual(value, rendered) || isSubset(value, rendered));
    if (isMatch) return { segments: [...path, ...segments.slice(depth)], value: newValue };
  }
  return undefined;
}

function isSubset(value: Json, rendered: Json | undefined): boolean {
  return (
    isObject(value) &&
    Object.entries(value).every(([key, member]) => isJsonEqual(member, getNestedField(rendered, key)))
  );
}
