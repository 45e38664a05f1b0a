import { isCollection, isMap, isNode, isPair, isScalar, type Node, type YAMLMap, type YAMLSeq } from 'yaml';
import { alignLists } from '#lib/json/align-lists.ts';
import { getNestedField, isJsonEqual, type Json, type JsonObject } from '#lib/json/json.ts';
import { SkipError } from '../skip-error.ts';

/** A pair of a mapping or an item of a sequence, with its value before and after the edit. */
export interface CollectionEntry {
  /** The offset of the key, of the `-` of a block item, or of a flow item. */
  start: number;
  /** The offset after the last character of the value. */
  end: number;
  /** The offset after the `:` or `-`. Equals `start` for a flow item. */
  valueStart: number;
  isPair: boolean;
  node: Node | undefined;
  before: Json | undefined;
  after: Json | undefined;
  isRemoved: boolean;
}

export interface NewEntry {
  /** Undefined for a sequence item. */
  key?: string;
  value: Json;
}

export interface EntryChanges {
  entries: CollectionEntry[];
  /** New entries by the retained entry that they follow. Those under `undefined` come first. */
  insertions: Map<CollectionEntry | undefined, NewEntry[]>;
}

/** By convention, these precede `metadata` in an embedded object. */
const LEADING_KEYS = new Set(['apiVersion', 'kind']);

export function diffMappingEntries(text: string, node: YAMLMap, before: JsonObject, after: JsonObject): EntryChanges {
  const keys = new Set<string>();
  const entries = node.items.map(({ key: keyNode, value, srcToken }): CollectionEntry => {
    if (!isScalar(keyNode) || !keyNode.range) throw new SkipError('The mapping has a key that is not a scalar.');
    const key = keyNode.source ?? '';
    keys.add(key);
    const colon = srcToken?.sep?.find(({ type }) => type === 'map-value-ind');
    const valueStart = colon ? colon.offset + 1 : keyNode.range[1];
    const valueNode = isNode(value) ? value : undefined;
    const [oldValue, newValue] = [getNestedField(before, key), getNestedField(after, key)];
    return {
      start: keyNode.range[0],
      end: getContentEnd(text, valueNode) ?? valueStart,
      valueStart,
      isPair: true,
      node: valueNode,
      before: oldValue,
      after: newValue,
      isRemoved: oldValue !== undefined && newValue === undefined,
    };
  });
  // A key that is inherited through `<<` has no entry, and gets one only if its value changes.
  const newEntries = Object.entries(after)
    .filter(([key, value]) => !keys.has(key) && !isJsonEqual(getNestedField(before, key), value))
    .map(([key, value]) => ({ key, value }));
  const lastRetained = entries.findLast(({ isRemoved }) => !isRemoved);
  return {
    entries,
    insertions: Map.groupBy(newEntries, ({ key }) =>
      LEADING_KEYS.has(key) && keys.has('metadata') ? undefined : lastRetained,
    ),
  };
}

/** An item that moves toward the start of the sequence is removed and inserted again. */
export function diffSequenceEntries(text: string, node: YAMLSeq, before: Json[], after: Json[]): EntryChanges {
  const dashOffsets = getDashOffsets(node);
  const { leftToRight, rightToLeft } = alignLists(before, after);
  const retained = new Map<number, CollectionEntry>();
  let lastIndex = -1;
  const entries = node.items.map((item, index): CollectionEntry => {
    if (!isNode(item) || !item.range) throw new SkipError('The sequence has an item without a source range.');
    const dashOffset = dashOffsets[index];
    const valueStart = dashOffset === undefined ? item.range[0] : dashOffset + 1;
    // An item whose key changed has no counterpart, and is edited in place.
    const isReplaced = before.length === after.length && rightToLeft[index] === undefined;
    const newIndex = leftToRight[index] ?? (isReplaced ? index : -1);
    const entry = {
      start: dashOffset ?? valueStart,
      end: getContentEnd(text, item) ?? valueStart,
      valueStart,
      isPair: false,
      node: item,
      before: before[index],
      after: after[newIndex],
      isRemoved: newIndex <= lastIndex,
    };
    if (!entry.isRemoved) retained.set((lastIndex = newIndex), entry);
    return entry;
  });
  const insertions: EntryChanges['insertions'] = new Map();
  let previous: CollectionEntry | undefined;
  for (const [index, value] of after.entries()) {
    if (retained.has(index)) previous = retained.get(index);
    else insertions.getOrInsert(previous, []).push({ value });
  }
  return { entries, insertions };
}

function getDashOffsets({ srcToken }: YAMLSeq): number[] {
  if (srcToken?.type !== 'block-seq') return [];
  return srcToken.items.flatMap(({ start }) => start.find(({ type }) => type === 'seq-item-ind')?.offset ?? []);
}

/** The end of a node without the trailing comments and line breaks of its range. Undefined for an empty scalar. */
export function getContentEnd(text: string, node: unknown): number | undefined {
  if (!isNode(node) || !node.range || node.range[0] === node.range[1]) return undefined;
  if (!isCollection(node) || node.flow) {
    return node.range[0] + text.slice(node.range[0], node.range[1]).replace(/(?<![ \t\r\n])[ \t\r\n]+$/, '').length;
  }
  const last: unknown = node.items.at(-1);
  const indicatorOffset = isMap(node)
    ? node.items.at(-1)?.srcToken?.sep?.find(({ type }) => type === 'map-value-ind')?.offset
    : getDashOffsets(node).at(-1);
  return getContentEnd(text, isPair(last) ? last.value : last) ?? (indicatorOffset ?? node.range[1]) + 1;
}
