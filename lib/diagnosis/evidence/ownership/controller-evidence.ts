import { getNestedArray, getNestedObject, getNestedString, type JsonObject } from '#lib/json/json.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { getManagedFieldsEntries, ownsField } from '#lib/kubernetes/managed-fields.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { parseStringSet } from '#lib/utils/string-set.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';

/** Tokens that are too common to identify a specific program. */
const GENERIC_TOKENS = parseStringSet(
  `controller controllers operator manager webhook server agent service system cluster app apps api kube kubernetes k8s
   io com org dev net sh example main cloud argocd argoproj helm kubectl deployment`,
);

export const CONTROLLER_NAME_PATTERN = /controller|operator|injector|reconciler/i;

/**
 * Returns the evidence that the field manager `name` is a controller, as a predicate to follow "That manager".
 * The name alone is not evidence, because a script can use any name.
 */
export function findControllerEvidence(
  name: string,
  { ref, live }: ObservedResource,
  context: DiagnosisContext,
): string | undefined {
  const statusManagers = getStatusManagerNames(live);
  if (statusManagers.includes(name)) return "updates this object's status";
  if (context.memoize(getAppStatusManagerNames).has(name)) return 'updates the status of other objects in this app';
  const usesScale = getManagedFieldsEntries(live).some((entry) => entry.name === name && entry.subresource === 'scale');
  if (usesScale && /autoscaler/i.test(name)) return 'has "autoscaler" in its name and uses the scale subresource';
  if (isWebhookServiceName(name, live)) return "has the name of this webhook's Service";

  const nameTokens = tokenize(name).filter((token) => !GENERIC_TOKENS.has(token));
  const hasControllerName = CONTROLLER_NAME_PATTERN.test(name);
  const matchesName = (text: string) => {
    const tokens = tokenize(text);
    const matchCount = nameTokens.filter((token) => tokens.includes(token)).length;
    return (
      tokens.includes(nameTokens.join('')) ||
      (matchCount > 0 && (hasControllerName || matchCount === nameTokens.length))
    );
  };
  if (!isBuiltInKind(ref) && !/^api(extensions|registration)\./.test(ref.group)) {
    // A vendor's CLI also matches the API group. In that case a different manager updates the status.
    const mayBeCli = !hasControllerName && statusManagers.length > 0;
    if (matchesName(ref.group) && !mayBeCli) return `matches the API group ${ref.group}`;
    if (hasControllerName && matchesName(`${ref.kind} ${ref.kind.toLowerCase()}`))
      return `matches the kind ${ref.kind}`;
  }
  const reference = findControllerReferences(live, name).find(({ text }) => matchesName(text));
  return reference && `is referenced by ${reference.location}`;
}

/** Returns the parts of the object's metadata that can name its controller. */
function findControllerReferences(live: JsonObject | null, managerName: string): { text: string; location: string }[] {
  const metadataMaps = [
    getNestedObject(live, 'metadata', 'annotations'),
    getNestedObject(live, 'metadata', 'labels'),
    getNestedObject(live, 'spec', 'template', 'metadata', 'annotations'),
  ];
  const isControllerValue = (key: string, value: string) =>
    /(managed|injected|controlled|reconciled)-by$|[./](controller|operator)$/.test(key) ||
    (value === managerName && CONTROLLER_NAME_PATTERN.test(value));
  return [
    ...metadataMaps
      .flatMap(Object.entries)
      .flatMap(([key, value]) => [
        ...(key.includes('/') ? [{ text: key.slice(0, key.indexOf('/')), location: key }] : []),
        ...(isControllerValue(key, String(value)) ? [{ text: String(value), location: key }] : []),
      ]),
    ...getNestedArray(live, 'metadata', 'finalizers')
      .map(String)
      .map((finalizer) => ({ text: finalizer.replace(/\/.*/, ''), location: `the finalizer ${finalizer}` })),
    ...getNestedArray(live, 'metadata', 'ownerReferences').map((owner) => ({
      text: `${getNestedString(owner, 'apiVersion')} ${getNestedString(owner, 'kind')}`,
      location: 'an owner reference',
    })),
  ];
}

function isWebhookServiceName(name: string, live: JsonObject | null): boolean {
  return getNestedArray(live, 'webhooks').some((webhook) =>
    `-${getNestedString(webhook, 'clientConfig', 'service', 'name')}`.endsWith(`-${name}`),
  );
}

function getStatusManagerNames(live: JsonObject | null): string[] {
  return getManagedFieldsEntries(live).flatMap((entry) => (ownsField(entry, 'status') ? [entry.name] : []));
}

function getAppStatusManagerNames({ observation }: DiagnosisContext): Set<string> {
  return new Set(observation.resources.flatMap(({ live }) => getStatusManagerNames(live)));
}

function tokenize(text: string): string[] {
  return text
    .split(/[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])/)
    .filter(Boolean)
    .map((token) => token.toLowerCase());
}
