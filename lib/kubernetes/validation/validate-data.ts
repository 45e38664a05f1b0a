import { getNestedObject, getNestedString, type JsonObject } from '#lib/json/json.ts';
import { reportIf, type Violation } from './violation.ts';

const DATA_FIELDS = ['data', 'stringData', 'binaryData'];
const DATA_KEY_PATTERN = /^(?!\.$|\.\.)[\w.-]{1,253}$/;

const REQUIRED_KEYS_BY_SECRET_TYPE = new Map([
  ['kubernetes.io/tls', ['tls.crt', 'tls.key']],
  ['kubernetes.io/dockerconfigjson', ['.dockerconfigjson']],
  ['kubernetes.io/dockercfg', ['.dockercfg']],
  ['kubernetes.io/ssh-auth', ['ssh-privatekey']],
]);

/** For a ConfigMap or a Secret. */
export function validateDataKeys(object: JsonObject): Violation[] {
  return DATA_FIELDS.flatMap((field) =>
    Object.keys(getNestedObject(object, field)).flatMap((key) =>
      reportIf(!DATA_KEY_PATTERN.test(key), [field, key], 'must be a key of letters, digits, "-", "_" and "."'),
    ),
  );
}

export function validateSecretType(object: JsonObject): Violation[] {
  const type = getNestedString(object, 'type') ?? '';
  const data = { ...getNestedObject(object, 'data'), ...getNestedObject(object, 'stringData') };
  return (REQUIRED_KEYS_BY_SECRET_TYPE.get(type) ?? []).flatMap((key) =>
    reportIf(!Object.hasOwn(data, key), ['data', key], `is required for the type ${type}`),
  );
}
