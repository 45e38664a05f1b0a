import { getNestedArray, getNestedField, getNestedString, isObject, type Json } from '#lib/json/json.ts';
import type { AppSource } from '#lib/model/application.ts';
import { memoizeByIdentity } from '#lib/utils/memoize.ts';
import { parseDocuments } from '#lib/yaml/parse-documents.ts';

/** Returns the Helm string values that the Application itself sets, by dot-separated path. Omits values files. */
export const getInlineValues = memoizeByIdentity(({ settings }: AppSource): Map<string, string> => {
  const values =
    getNestedField(settings, 'helm', 'valuesObject') ?? parseValues(getNestedString(settings, 'helm', 'values'));
  const parameters = getNestedArray(settings, 'helm', 'parameters').flatMap((parameter) => [
    ...flattenStrings(getNestedField(parameter, 'value'), getNestedString(parameter, 'name') ?? ''),
  ]);
  return new Map([...flattenStrings(values, ''), ...parameters]);
});

/** The history can contain values that Helm accepts and this parser rejects. Those are not evidence. */
function parseValues(text = ''): Json | undefined {
  try {
    return parseDocuments(text)[0]?.value;
  } catch {
    return undefined;
  }
}

function* flattenStrings(value: Json | undefined, path: string): Generator<[string, string]> {
  if (typeof value === 'string' && value !== '') yield [path, value];
  if (!isObject(value)) return;
  for (const [key, child] of Object.entries(value)) yield* flattenStrings(child, path ? `${path}.${key}` : key);
}
