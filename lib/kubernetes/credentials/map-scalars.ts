import { mapItems, mapProperties } from '#lib/json/edit.ts';
import { getNestedArray, getNestedString, isObject, type Json, type JsonObject } from '#lib/json/json.ts';
import { memoizeByText } from '#lib/utils/memoize.ts';
import { parseStringSet } from '#lib/utils/string-set.ts';
import { findCredentialAssignmentSpans } from './assignments.ts';
import { classifyName, CREDENTIAL_NAME_HINT, isCredentialMetadataName, type NameClass } from './names.ts';
import { isCredentialVariable } from './variables.ts';

/**
 * What the enclosing keys imply about a string.
 * `identifier`: a map key, a name, or part of a CRD schema, where `password` names a field.
 * `secret-data`: below a Secret's data or a chart's `secrets`, where every value is a credential.
 * `variable`: the value of an environment variable that contains a credential by its shape.
 */
export type ScalarContext = NameClass | 'identifier' | 'secret-data' | 'variable';

type ScalarMapper = (text: string, context: ScalarContext) => string;

/** Siblings and parents next to which `key` is a label key or the name of an entry in a Secret. */
const KEY_REFERENCE_SIBLING = /name$|^(path|operator|effect|values?|property|optional|version|type)$|^existing/i;
const KEY_REFERENCE_PARENT = /(ref|selector|secret|configmap|expression|toleration|taint|label|item|extract|tag)s?$/i;
const CONTEXT_KEY_HINT = new RegExp(`^(data|string(Data)?|values?)$|${CREDENTIAL_NAME_HINT.source}`, 'i');
/** Keys whose value is random and public. */
const IDENTIFIER_KEY = /(^|[a-z])(Name|Id|ID|Hash|Digest|Revision|Version)$|^(name|uid|id|image|tag|revision)$/;

const SECRET_MAP_KEYS = parseStringSet('secrets secureJsonData basic_auth_users');
const VALUE_KEYS = parseStringSet('value values string');

const classifyKey = memoizeByText((key) => (/^KEYS?$|[./]key$/.test(key) ? 'credential' : classifyName(key)));
const findSpanStarts = memoizeByText(
  (command) => new Set(findCredentialAssignmentSpans(command).map(([start]) => start)),
);
const hasContextHint = memoizeByText((key) => CONTEXT_KEY_HINT.test(key));
const isHeadersKey = memoizeByText((key) => /headers$/i.test(key));
const isIdentifierKey = memoizeByText((key) => IDENTIFIER_KEY.test(key));

/** Returns `value` with each string and each key replaced by `mapper`. Unchanged parts are shared, not copied. */
export function mapScalars(value: Json, mapper: ScalarMapper, context: ScalarContext = 'plain', parentKey = ''): Json {
  if (typeof value === 'string') return mapper(value, context);
  if (typeof value === 'number' && (context === 'credential' || context === 'secret-data')) {
    const text = mapper(String(value), context);
    return text === String(value) ? value : text;
  }
  if (Array.isArray(value)) return mapListItems(value, [], mapper, context, parentKey);
  if (!isObject(value)) return value;
  let hasChangedKey = false;
  const mapped = mapProperties(value, (child, key) => {
    hasChangedKey ||= mapper(key, 'identifier') !== key;
    const childContext = getChildContext(key, value, parentKey, context);
    return key === 'args' && Array.isArray(child)
      ? mapListItems(child, getCommandPrefix(value), mapper, childContext, key)
      : mapScalars(child, mapper, childContext, key);
  });
  if (!hasChangedKey) return mapped;
  return Object.fromEntries(Object.entries(mapped).map(([key, child]) => [mapper(key, 'identifier'), child]));
}

/** What precedes a container's `args` on its command line. Without `command`, the image names the program. */
function getCommandPrefix(container: JsonObject): Json[] {
  const program = getNestedString(container, 'image')?.replace(/^.*\/|[:@].*$/g, '') ?? '';
  return container.command ? getNestedArray(container, 'command') : [program];
}

function mapListItems(items: Json[], prefix: Json[], mapper: ScalarMapper, context: ScalarContext, key: string): Json {
  const indexes = context === 'plain' ? findCredentialArgumentIndexes([...prefix, ...items]) : undefined;
  return mapItems(items, (item, index) =>
    mapScalars(item, mapper, indexes?.has(prefix.length + index) ? 'credential' : context, key),
  );
}

/** Returns the indexes of the arguments that are a credential only because of the arguments before them. */
function findCredentialArgumentIndexes(items: Json[]): Set<number> | undefined {
  if (items.length < 2 || !items.every((item) => typeof item === 'string')) return undefined;
  const spanStarts = findSpanStarts(items.join(' '));
  if (spanStarts.size === 0) return undefined;
  const indexes = new Set<number>();
  let offset = 0;
  for (const [index, item] of items.entries()) {
    // A short flag and its value can be one argument, as in `-psecret`.
    if (spanStarts.has(offset) || (/^-\w/.test(item) && (spanStarts.has(offset + 2) || spanStarts.has(offset + 3))))
      indexes.add(index);
    // In `-u admin:secret`, the value starts inside the argument.
    else if (/^(-u|--user)$/.test(items[index - 1] ?? '') && spanStarts.has(offset + item.indexOf(':') + 1))
      indexes.add(index);
    offset += item.length + 1;
  }
  return indexes;
}

function getChildContext(key: string, parent: JsonObject, parentKey: string, inherited: ScalarContext): ScalarContext {
  if (inherited === 'secret-data') return inherited;
  if (inherited === 'identifier' || key === 'openAPIV3Schema' || key === 'fieldsV1') return 'identifier';
  const isHeader = isHeadersKey(parentKey);
  // This is the common case, and much cheaper than the checks below.
  if (inherited !== 'credential' && !isHeader && !hasContextHint(key)) return getPlainContext(key, parent);
  // In an ExternalSecret, this is the name of a key in the generated Secret.
  if (key === 'secretKey' && 'remoteRef' in parent) return 'plain';
  if (key === 'key' || key === 'keys') {
    const isReference =
      KEY_REFERENCE_PARENT.test(parentKey) || Object.keys(parent).some((name) => KEY_REFERENCE_SIBLING.test(name));
    return isReference ? 'ambiguous' : 'credential';
  }
  if (SECRET_MAP_KEYS.has(key) && isObject(parent[key])) return 'secret-data';
  if (parent.kind === 'Secret' && (key === 'data' || key === 'stringData')) return 'secret-data';

  // The name is a sibling in an environment variable, a Helm or plugin parameter, a header and a JSON patch.
  const classes = VALUE_KEYS.has(key)
    ? ['name', 'key', 'path'].map((field) => classifyKey(getNestedString(parent, field) ?? ''))
    : [classifyKey(key)];
  if (classes.includes('credential')) return 'credential';
  if (inherited === 'credential' && !isCredentialMetadataName(key)) return 'credential';
  if (isHeader || classes.includes('ambiguous')) return 'ambiguous';
  return getPlainContext(key, parent);
}

function getPlainContext(key: string, parent: JsonObject): ScalarContext {
  const value = parent[key];
  if (typeof value !== 'string') return 'plain';
  if (isCredentialVariable(key === 'value' ? (getNestedString(parent, 'name') ?? '') : key, value)) return 'variable';
  return isIdentifierKey(key) ? 'identifier' : 'plain';
}
