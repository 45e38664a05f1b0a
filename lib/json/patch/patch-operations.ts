import type { FieldEdit } from '../apply-edits.ts';
import { getNestedArray, getNestedField, type JsonObject } from '../json.ts';
import { toPointer } from '../path.ts';
import type { PatchOperation } from './json-patch.ts';
import { buildTestOperations } from './list-replacement.ts';

/** Converts `edits` to a JSON Patch for `manifest`. */
export function buildPatchOperations(manifest: JsonObject, edits: FieldEdit[]): PatchOperation[] {
  const assignments = edits
    .filter(({ value }) => value !== undefined)
    .map(({ segments, value }): PatchOperation => {
      const op = getNestedField(manifest, ...segments) === undefined ? 'add' : 'replace';
      return { op, path: toPointer(segments), value };
    });
  // Reverse order, because removing a list item shifts the indexes after it.
  const removals = edits
    .filter(({ value }) => value === undefined)
    .map(({ segments }): PatchOperation => ({ op: 'remove', path: toPointer(segments) }))
    .reverse();
  return [...buildPreconditions(manifest, edits), ...assignments, ...removals];
}

/** Tests the key of each list item on an edited path, because JSON 6902 selects by index, and adds missing parents. */
function buildPreconditions(manifest: JsonObject, edits: FieldEdit[]): PatchOperation[] {
  const operationsByPointer = new Map<string, PatchOperation[]>();
  for (const { segments, value } of edits) {
    for (const [depth, segment] of segments.entries()) {
      const parentPath = segments.slice(0, depth);
      const path = toPointer([...parentPath, segment]);
      const isParent = depth < segments.length - 1;
      if (typeof segment === 'number') {
        const list = getNestedArray(manifest, ...parentPath);
        operationsByPointer.set(path, buildTestOperations(list, segment, parentPath));
      } else if (isParent && value !== undefined && getNestedField(manifest, ...parentPath, segment) == null) {
        operationsByPointer.set(path, [{ op: 'add', path, value: segments[depth + 1] === '-' ? [] : {} }]);
      }
    }
  }
  return [...operationsByPointer.values()].flat();
}
