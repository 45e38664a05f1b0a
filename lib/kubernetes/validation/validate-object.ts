import { getNestedArray, getNestedField, getNestedObject, getNestedString, type JsonObject } from '#lib/json/json.ts';
import { isBuiltInKind } from '../schema/built-in-kinds.ts';
import { getGroupKind, getPodTemplatePath } from '../pod-template.ts';
import type { ResourceRef } from '../resource.ts';
import { checkItems, checkPort, checkRequired, checkStringMap, checkUnique } from './list-checks.ts';
import { validateDataKeys, validateSecretType } from './validate-data.ts';
import { validatePodSpec } from './validate-pod-spec.ts';
import { reportIf, type Violation } from './violation.ts';

type Validator = (object: JsonObject) => Violation[];

const COUNT_FIELDS = ['replicas', 'backoffLimit', 'completions', 'parallelism', 'ttlSecondsAfterFinished'];
const MAX_LABEL_VALUE_LENGTH = 63;
const LABEL_VALUE_PATTERN = /^([A-Za-z0-9]([\w.-]*[A-Za-z0-9])?)?$/;
const DNS_SUBDOMAIN_PATTERN = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;

/** The API server's most common validation errors. An empty result does not prove that the object is valid. */
export function validateObject(ref: ResourceRef, object: JsonObject): Violation[] {
  const templatePath = isBuiltInKind(ref) ? getPodTemplatePath(ref) : undefined;
  const validators = VALIDATORS.get(getGroupKind(ref)) ?? [];
  const metadataPaths = templatePath?.length ? [['metadata'], [...templatePath, 'metadata']] : [['metadata']];
  return [
    ...metadataPaths.flatMap((path) => [
      ...checkStringMap(object, [...path, 'annotations']),
      ...checkStringMap(object, [...path, 'labels']),
      ...Object.entries(getNestedObject(object, ...path, 'labels')).flatMap(([key, value]) =>
        reportIf(
          typeof value === 'string' && (value.length > MAX_LABEL_VALUE_LENGTH || !LABEL_VALUE_PATTERN.test(value)),
          [...path, 'labels', key],
          `must be at most ${MAX_LABEL_VALUE_LENGTH} letters, digits, "-", "_" and "."`,
        ),
      ),
    ]),
    ...(templatePath
      ? [...validateName(object), ...validatePodSpec(object, [...templatePath, 'spec']), ...validateCounts(object)]
      : []),
    ...validators.flatMap((validate) => validate(object)),
  ];
}

function validateName(object: JsonObject): Violation[] {
  const name = getNestedString(object, 'metadata', 'name');
  return reportIf(!!name && !DNS_SUBDOMAIN_PATTERN.test(name), ['metadata', 'name'], 'must be a lowercase DNS name');
}

function validateCounts(object: JsonObject): Violation[] {
  return COUNT_FIELDS.flatMap((key) => {
    const value = getNestedField(object, 'spec', key) ?? 0;
    return reportIf(!Number.isInteger(value) || Number(value) < 0, ['spec', key], 'must be an integer, 0 or greater');
  });
}

function validateSelector(object: JsonObject): Violation[] {
  const labels = getNestedObject(object, 'spec', 'template', 'metadata', 'labels');
  const selector = Object.entries(getNestedObject(object, 'spec', 'selector', 'matchLabels'));
  return [
    ...checkRequired(object.spec ?? {}, ['spec'], 'selector'),
    ...reportIf(
      selector.some(([key, value]) => getNestedField(labels, key) !== value),
      ['spec', 'template', 'metadata', 'labels'],
      'does not match spec.selector',
    ),
  ];
}

function validateStrategy(object: JsonObject): Violation[] {
  const { type, rollingUpdate } = getNestedObject(object, 'spec', 'strategy');
  const isInvalid = type === 'Recreate' && Boolean(rollingUpdate);
  return reportIf(isInvalid, ['spec', 'strategy', 'rollingUpdate'], 'may not be set when the type is Recreate');
}

function validateJob(object: JsonObject): Violation[] {
  const path = ['spec', 'template', 'spec', 'restartPolicy'];
  return reportIf(getNestedField(object, ...path) === 'Always', path, 'must be Never or OnFailure');
}

function validateService(object: JsonObject): Violation[] {
  const { type, clusterIP } = getNestedObject(object, 'spec');
  const path = ['spec', 'ports'];
  const portCount = getNestedArray(object, ...path).length;
  return [
    ...reportIf(portCount === 0 && type !== 'ExternalName' && clusterIP !== 'None', path, 'is required'),
    ...checkUnique(object, path, 'name'),
    ...checkUnique(object, path, 'port', 'protocol'),
    ...checkItems(object, path, (port, segments) => [
      ...checkPort(port, segments, 'port'),
      ...(portCount > 1 ? checkRequired(port, segments, 'name') : []),
    ]),
  ];
}

function validateWebhooks(object: JsonObject): Violation[] {
  return checkItems(object, ['webhooks'], (webhook, path) =>
    checkRequired(webhook, path, 'clientConfig', 'sideEffects', 'admissionReviewVersions'),
  );
}

function validateClaim(object: JsonObject): Violation[] {
  return checkRequired(object.spec ?? {}, ['spec'], 'accessModes', 'resources');
}

function validateDisruptionBudget(object: JsonObject): Violation[] {
  const { minAvailable, maxUnavailable } = getNestedObject(object, 'spec');
  const hasBoth = minAvailable != null && maxUnavailable != null;
  return reportIf(hasBoth, ['spec'], 'may not have both minAvailable and maxUnavailable');
}

const VALIDATORS = new Map<string, Validator[]>([
  ['apps/Deployment', [validateSelector, validateStrategy]],
  ['apps/StatefulSet', [validateSelector]],
  ['apps/DaemonSet', [validateSelector]],
  ['batch/Job', [validateJob]],
  ['/Service', [validateName, validateService]],
  ['/ConfigMap', [validateName, validateDataKeys, (object) => checkStringMap(object, ['data'])]],
  ['/Secret', [validateName, validateDataKeys, validateSecretType]],
  ['/PersistentVolumeClaim', [validateName, validateClaim]],
  ['policy/PodDisruptionBudget', [validateDisruptionBudget]],
  ['admissionregistration.k8s.io/MutatingWebhookConfiguration', [validateWebhooks]],
  ['admissionregistration.k8s.io/ValidatingWebhookConfiguration', [validateWebhooks]],
]);
