import { diffLines } from 'diff';
import type { ManifestEdit } from '#lib/diagnosis/cause.ts';
import { getItemKeyValue } from '#lib/json/align-lists.ts';
import { getNestedField, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import { toYaml } from '#lib/yaml/serialize.ts';

/** The value of a parent key whose children are all omitted. The output has `key:`, not `key: {}`. */
const OMITTED_CHILDREN = 'syncsift-omitted-children';
const SHORT_SINGLE_LINE = /^.{1,60}$/;

type Version = 'before' | 'after';

/** Renders `edits` as a diff that contains only the path to each field, with the key of each list item on that path. */
export function renderManifestDiff(manifest: JsonObject, edits: ManifestEdit[]): string {
  const renderVersion = (version: Version) => {
    const outline = buildOutline(manifest, edits, version);
    if (outline === undefined || outline === OMITTED_CHILDREN) return '';
    return toYaml(outline).replaceAll(` ${OMITTED_CHILDREN}\n`, '\n');
  };
  return diffLines(renderVersion('before'), renderVersion('after'))
    .flatMap(({ value, added, removed }) =>
      value
        .trimEnd()
        .split('\n')
        .map((line) => `${added ? '+' : removed ? '-' : ' '} ${line}\n`),
    )
    .join('');
}

/** Returns `name`, or else the first field of `item` that has a short scalar value. */
function findIdentifyingField(item: Json | undefined): string | undefined {
  const keys = isObject(item) ? Object.keys(item) : [];
  return ['name', ...keys].find((key) => SHORT_SINGLE_LINE.test(String(getItemKeyValue(item, key) ?? '')));
}

/** Reduces `value` to the fields that `edits` change. Paths in `edits` are relative to `value`. */
function buildOutline(
  value: Json | undefined,
  edits: ManifestEdit[],
  version: Version,
  isListItem = false,
): Json | undefined {
  const ownEdit = edits.find(({ segments }) => segments.length === 0);
  if (ownEdit) return version === 'after' ? ownEdit.value : value;

  const childSegments = [...new Set(edits.flatMap(({ segments: [segment] }) => segment ?? []))];
  const getChildEdits = (segment: string | number) =>
    edits
      .filter(({ segments }) => segments[0] === segment)
      .map((edit) => ({ ...edit, segments: edit.segments.slice(1) }));
  const buildChildOutline = (segment: string | number) =>
    buildOutline(getNestedField(value, segment), getChildEdits(segment), version, Array.isArray(value));

  if (Array.isArray(value)) {
    const appendedItems = version === 'after' ? getChildEdits('-').map((edit) => edit.value) : [];
    const items = childSegments
      .flatMap((segment) => (segment === '-' ? appendedItems : [buildChildOutline(segment)]))
      .filter((item) => item !== undefined);
    return items.length > 0 ? items : OMITTED_CHILDREN;
  }
  const keyField = isListItem ? findIdentifyingField(value) : undefined;
  const entries = [
    ...(keyField && !childSegments.includes(keyField) ? [[keyField, getNestedField(value, keyField)]] : []),
    ...childSegments.map((segment) => [segment, buildChildOutline(segment)]),
  ].filter(([, child]) => child !== undefined);
  if (entries.length > 0) return Object.fromEntries(entries) as JsonObject;
  return value === undefined ? undefined : OMITTED_CHILDREN;
}
