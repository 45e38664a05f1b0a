import { alignLists } from './align-lists.ts';
import { getChild, type Json } from './json.ts';
import type { FieldPath, ListItemSegment, PathSegments, Side } from './path.ts';

/** The two documents of a diff, which a `FieldPath` indexes. */
export type DiffSides = Record<Side, Json | undefined>;

export interface ResolvedField {
  /** The longest prefix of the path that exists in the document. */
  segments: PathSegments;
  /** Undefined if the field does not exist. */
  value: Json | undefined;
}

/**
 * Resolves a path of the diff `sides` in a third document, such as last-applied, whose lists can have other items or
 * another order. List items are matched against `preferredSide` first.
 */
export function resolveFieldPath(
  path: FieldPath,
  sides: DiffSides,
  document: Json | undefined,
  preferredSide: Side,
): ResolvedField {
  const sideOrder: Side[] = preferredSide === 'live' ? ['live', 'desired'] : ['desired', 'live'];
  const segments: PathSegments = [];
  let nodes = sides;
  let value = document;
  for (const segment of path) {
    let resolved: string | number | undefined;
    if (typeof segment === 'string') resolved = segment;
    else for (const side of sideOrder) resolved ??= translateIndex(nodes[side], segment[side], value);
    nodes = getChildSides(nodes, segment);
    value = resolved === undefined ? undefined : getChild(value, resolved);
    if (resolved === undefined || value === undefined) return { segments, value: undefined };
    segments.push(resolved);
  }
  return { segments, value };
}

/** Returns the value at `path` in `document`, which is the `side` document of the diff that produced `path`. */
export function getSideValue(side: Side, path: FieldPath, document: Json | undefined): Json | undefined {
  let value = document;
  for (const segment of path) value = getChild(value, getSideSegment(side, segment));
  return value;
}

export function getChildSides({ live, desired }: DiffSides, segment: string | ListItemSegment): DiffSides {
  return {
    live: getChild(live, getSideSegment('live', segment)),
    desired: getChild(desired, getSideSegment('desired', segment)),
  };
}

function getSideSegment(side: Side, segment: string | ListItemSegment): string | number {
  return typeof segment === 'string' ? segment : (segment[side] ?? -1);
}

function translateIndex(from: Json | undefined, index: number | undefined, to: Json | undefined): number | undefined {
  if (index === undefined || !Array.isArray(from) || !Array.isArray(to)) return undefined;
  return from === to ? index : alignLists(from, to).leftToRight[index];
}
