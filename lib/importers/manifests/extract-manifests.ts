import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { getNestedField, getNestedString, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import { InputError } from '#lib/yaml/input-error.ts';
import { UNRENDERED_TEMPLATE_MESSAGE } from '#lib/yaml/syntax-error.ts';
import { getResourceRef } from '#lib/kubernetes/resource.ts';
import { formatList } from '#lib/utils/format.ts';
import { isKustomization } from '../kustomize/extract-patches.ts';
import type { ParsedFile } from '../input-file.ts';

const HELM_ACTION = /\{\{-? *(\$?\.(Values|Release|Chart)\b|include ")/;
const TRUNCATED_LIST_MESSAGE =
  'The list is truncated: it ends before `kind: List`. Save the complete output to a file.';

/** Returns the Kubernetes objects in a file, with each `List` flattened. Throws an `InputError`. */
export function extractManifests({ name, documents }: ParsedFile): JsonObject[] {
  const truncatedList = documents.find(({ value }) => isTruncatedList(value));
  if (truncatedList) throw new InputError(TRUNCATED_LIST_MESSAGE, truncatedList.line, name);
  return documents.flatMap(({ value, line }) =>
    flattenLists(value).map((item) => {
      const errorMessage = findManifestError(item);
      if (errorMessage || !isObject(item)) throw new InputError(errorMessage ?? '', line, name);
      return item;
    }),
  );
}

/** kubectl sorts a List's keys, so `kind` follows the items. */
function isTruncatedList(value: Json): boolean {
  return isObject(value) && Object.keys(value).join() === 'apiVersion,items';
}

function flattenLists(value: Json): Json[] {
  if (Array.isArray(value)) return value.flatMap(flattenLists);
  const [kind = 'List', items] = [getNestedString(value, 'kind'), getNestedField(value, 'items')];
  if (!kind.endsWith('List') || items === undefined) return [value];
  // The items of a typed list, such as a DeploymentList, have no `apiVersion` or `kind`.
  const typeMeta: JsonObject =
    kind === 'List' ? {} : { apiVersion: getNestedField(value, 'apiVersion') ?? null, kind: kind.slice(0, -4) };
  return (Array.isArray(items) ? items : []).flatMap((item) =>
    flattenLists(isObject(item) ? { ...typeMeta, ...item } : item),
  );
}

function findManifestError(item: Json): string | undefined {
  if (isKustomization(item))
    return 'The document is a kustomization, not a rendered manifest. Use the output of: kustomize build DIRECTORY';
  if (!isObject(item))
    return 'The document is not a Kubernetes manifest. Use the output of: kubectl get KIND NAME -o yaml --show-managed-fields';
  const missingFields = [
    !getNestedString(item, 'apiVersion') && 'apiVersion',
    !getNestedString(item, 'kind') && 'kind',
    !getNestedString(item, 'metadata', 'name') && !getNestedString(item, 'metadata', 'generateName') && 'metadata.name',
  ].filter((field) => field !== false);
  if (missingFields.length > 0)
    return `The document is not a complete Kubernetes manifest: ${formatList(missingFields)} must be set to a string.`;
  // A quoted template action is valid YAML. Data, annotations and custom resources can contain actions on purpose.
  const isTemplate =
    HELM_ACTION.test(getResourceRef(item).name) || (isBuiltInKind(getResourceRef(item)) && containsHelmAction(item));
  return isTemplate ? UNRENDERED_TEMPLATE_MESSAGE : undefined;
}

function containsHelmAction(value: Json): boolean {
  if (typeof value === 'string') return HELM_ACTION.test(value) && !value.includes('\n');
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(
    ([key, child]) =>
      !/^(data|stringData|annotations|managedFields|args|command)$/.test(key) && containsHelmAction(child),
  );
}
