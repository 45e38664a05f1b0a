import { formatFieldPath, type FieldPath } from '#lib/json/path.ts';

/** A set of fields that supports overlap queries in time proportional to the path's depth. */
export interface FieldIndex {
  /** Whether `path` is one of the fields or is inside one. */
  covers(path: FieldPath): boolean;
  /** Whether `path` is one of the fields, is inside one, or contains one. */
  overlaps(path: FieldPath): boolean;
}

/** List items are identified by their key, so the paths may come from different comparisons of one resource. */
export function createFieldIndex(paths: FieldPath[]): FieldIndex {
  const fields = new Set(paths.map(formatFieldPath));
  const ancestors = new Set(paths.flatMap(listPrefixes));
  const covers = (path: FieldPath) => fields.size > 0 && listPrefixes(path).some((prefix) => fields.has(prefix));
  return { covers, overlaps: (path) => fields.size > 0 && (ancestors.has(formatFieldPath(path)) || covers(path)) };
}

function listPrefixes(path: FieldPath): string[] {
  return path.map((_, depth) => formatFieldPath(path.slice(0, depth + 1)));
}
