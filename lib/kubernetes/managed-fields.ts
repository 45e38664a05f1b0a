import {
  getNestedArray,
  getNestedField,
  getNestedObject,
  getNestedString,
  isEmptyCollection,
  type Json,
  type JsonObject,
} from '#lib/json/json.ts';
import type { PathSegments } from '#lib/json/path.ts';
import { findItemFieldSet, getChildFieldSet, getFieldPathElement, type FieldSet } from './field-sets.ts';
import { replaceNestedField } from '#lib/json/edit.ts';
import { memoizeByIdentity } from '#lib/utils/memoize.ts';
import { LAST_APPLIED_PATH } from './last-applied.ts';

const MANAGED_FIELDS_PATH = ['metadata', 'managedFields'];
const ARGOCD_MANAGER = 'argocd-controller';

/** One entry of `metadata.managedFields`. */
export interface ManagedFieldsEntry {
  name: string;
  operation: string;
  subresource: string;
  time: string | undefined;
  fields: FieldSet;
}

export interface FieldOwner extends ManagedFieldsEntry {
  /** Set if the manager owns an atomic list or map that contains the field. It may not have set the field itself. */
  atomicAncestorPath: PathSegments | undefined;
  /** The manager owns the value atomically, so any change by another manager would have transferred ownership. */
  isAtomic: boolean;
}

export function getManagedFieldsEntries(live: Json | undefined): ManagedFieldsEntry[] {
  const entries = getNestedArray(live, ...MANAGED_FIELDS_PATH);
  return entries.length > 0 ? parseEntries(entries) : [];
}

const parseEntries = memoizeByIdentity((entries: Json[]): ManagedFieldsEntry[] =>
  entries.map((entry) => ({
    name: getNestedString(entry, 'manager') ?? 'unknown',
    operation: getNestedString(entry, 'operation') ?? '',
    subresource: getNestedString(entry, 'subresource') ?? '',
    time: getNestedString(entry, 'time'),
    fields: getNestedObject(entry, 'fieldsV1'),
  })),
);

/** Returns the root field sets of the entries that match `predicate`, or of all entries. */
export function getFieldSets(
  live: JsonObject,
  predicate: (manager: string, operation: string) => boolean = () => true,
): FieldSet[] {
  return getManagedFieldsEntries(live)
    .filter(({ name, operation }) => predicate(name, operation))
    .map(({ fields }) => fields);
}

export function isArgoCdServerSideApply(manager: string, operation: string): boolean {
  return manager === ARGOCD_MANAGER && operation === 'Apply';
}

/** Whether a manager wrote the last-applied annotation of `live` with a client-side apply. */
export function hasClientSideApplier(live: JsonObject | null): boolean {
  return getNestedArray(live, ...MANAGED_FIELDS_PATH).some(isClientSideApplier);
}

/** Returns `live` with the fields of each client-side applier owned by Argo CD's server-side apply. */
export function migrateClientSideAppliers(live: JsonObject): JsonObject {
  const entries = getNestedArray(live, ...MANAGED_FIELDS_PATH).map((entry) =>
    isClientSideApplier(entry) ? { ...getNestedObject(entry), manager: ARGOCD_MANAGER, operation: 'Apply' } : entry,
  );
  return replaceNestedField(live, MANAGED_FIELDS_PATH, entries);
}

function isClientSideApplier(entry: Json): boolean {
  const fields = getNestedObject(entry, 'fieldsV1');
  return getNestedField(entry, 'operation') === 'Update' && ownsField({ fields }, ...LAST_APPLIED_PATH);
}

/** Whether the manager of `entry` owns the field at `keys`, a path of map keys, or a part of it. */
export function ownsField({ fields }: Pick<ManagedFieldsEntry, 'fields'>, ...keys: string[]): boolean {
  return getNestedField(fields, ...keys.map(getFieldPathElement)) !== undefined;
}

/** Whether the manager of `entry` owns a top-level field other than `keys`. */
export function ownsOtherField({ fields }: ManagedFieldsEntry, ...keys: string[]): boolean {
  const pathElements = keys.map(getFieldPathElement);
  return Object.keys(fields).some((pathElement) => !pathElements.includes(pathElement));
}

/** Returns the managers that own the value at `path`, a part of it, or an atomic ancestor of it. */
export function findFieldOwners(live: JsonObject, path: PathSegments): FieldOwner[] {
  const owners = getManagedFieldsEntries(live).flatMap((entry) => findOwnership(entry, live, path) ?? []);
  // An empty field set can also be a granular map whose keys all belong to other managers, so direct owners win.
  const directOwners = owners.filter(({ atomicAncestorPath }) => !atomicAncestorPath);
  return directOwners.length > 0 ? directOwners : owners;
}

function findOwnership(entry: ManagedFieldsEntry, live: JsonObject, path: PathSegments): FieldOwner | undefined {
  let fieldSet = entry.fields;
  let value: Json | undefined = live;
  for (const [depth, segment] of path.entries()) {
    value = getNestedField(value, segment);
    const child =
      typeof segment === 'string'
        ? getChildFieldSet(fieldSet, getFieldPathElement(segment))
        : value !== undefined && findItemFieldSet(fieldSet, value);
    if (!child) {
      // An empty field set on a list item records the item's presence, not ownership of its content.
      const isAtomic = typeof path[depth - 1] === 'string' && isEmptyCollection(fieldSet);
      return isAtomic ? { ...entry, atomicAncestorPath: path.slice(0, depth), isAtomic } : undefined;
    }
    fieldSet = child;
  }
  return { ...entry, atomicAncestorPath: undefined, isAtomic: isEmptyCollection(fieldSet) };
}
