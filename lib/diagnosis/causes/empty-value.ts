import { isDeeplyEmpty, isEmptyCollection, isObject } from '#lib/json/json.ts';
import { ownsField } from '#lib/kubernetes/managed-fields.ts';
import { isBuiltInKind } from '#lib/kubernetes/schema/built-in-kinds.ts';
import { isMetadataMapField } from '#lib/kubernetes/schema/free-form-maps.ts';
import { containsPresenceField } from '#lib/kubernetes/schema/presence-fields.ts';
import { isEmptyValue } from '#lib/kubernetes/values/equivalence.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { Cause } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { getNonStatusManagers, hasManualEdits } from '../evidence/ownership/field-managers.ts';
import { isSecondGeneration, wasDroppedOnApply, wasUpdatedByOperator } from '../evidence/ownership/missing-fields.ts';
import { isInSchema } from '../evidence/schema.ts';
import type { FieldDiff } from '../field-diff.ts';
import { buildRemoveFieldEdits } from '../manifest-edits.ts';
import { describeValue } from '../messages/describe-value.ts';
import { getSourceLabel } from '../messages/format-evidence.ts';
import { getRawDifferences } from '../resource-diffs.ts';

/** In an Application, only these fields mean something else if they are omitted instead of `false` or `0`. */
const APPLICATION_NONZERO_DEFAULT_KEYS = new Set(['enabled', 'revisionHistoryLimit', 'factor']);

export const emptyValue: Cause = {
  id: 'empty-value',
  verdict: 'noise',
  title: 'Empty value',
  headline: 'Empty values are not stored',
  explanation:
    'The manifest declares an empty or false value, which the API server or an operator omits when it serializes the object.',
  detectionSummary:
    'The target has an unchanged `{}`, `[]`, `""`, `0` or `false` that the live object lacks, and no user could have removed it.',
  fixSummary: 'Remove the field from the manifest.',
  example: `kind: Widget
target: { spec: { size: 1, plugins: [] } }
live: { spec: { size: 1 } }`,
  isReproducedOnApply: true,
  textOverrides: {
    terraform: { explanation: 'The configuration has an empty or false value, which the cluster does not store.' },
  },
  detectFieldDiff(diff) {
    const { liveValue, targetValue, difference } = diff;
    if (liveValue !== undefined || diff.isListItem || !isEmptyValue(targetValue ?? difference.desired))
      return undefined;
    if (!isNullOrEmptyMetadata(diff) && !(diff.isTargetUnchanged && isOmittedOnSerialization(diff))) return undefined;
    return {
      label: 'empty value',
      evidence: `The value in ${getSourceLabel(diff.context)} is empty (${describeValue(targetValue)}), and is omitted when the object is stored.`,
      fixes: [
        {
          title: 'Remove the empty value',
          steps: ['Remove the field from the manifest.'],
          edits: buildRemoveFieldEdits(diff),
        },
      ],
    };
  },
};

function isNullOrEmptyMetadata({ targetValue, key }: FieldDiff): boolean {
  if (targetValue === undefined) return true;
  return isObject(targetValue) && isEmptyCollection(targetValue) && isMetadataMapField(key);
}

/** Some zero values, such as `automountServiceAccountToken: false`, are stored, so their absence can be a user edit. */
function isOmittedOnSerialization(diff: FieldDiff): boolean {
  const { resource, context, targetValue, key } = diff;
  if (diff.isFreeForm || isInSchema(diff) === false) return false;
  if (Array.isArray(targetValue) || wasDroppedOnApply(diff)) return true;
  if (isBuiltInKind(resource.ref) || containsPresenceField(key, targetValue)) return false;
  if (hasManualEdits(resource, context)) return false;
  const isTypedByServer = /^(apiextensions|apiregistration)\.k8s\.io$/.test(resource.ref.group);
  return isTypedByServer || (wasUpdatedByOperator(diff) && (isDeeplyEmpty(targetValue) || wasDroppedByOperator(diff)));
}

/** Kubernetes records no manager for a removal, and an operator can treat a missing field as `true`. */
function wasDroppedByOperator(diff: FieldDiff): boolean {
  const { resource, context, key } = diff;
  if (resource.ref.group === 'argoproj.io' && resource.ref.kind === 'Application')
    return !APPLICATION_NONZERO_DEFAULT_KEYS.has(key);
  if (!isSecondGeneration(diff)) return false;
  // The only update is the operator's if the operator manages a field in the spec, or if it also dropped other values.
  return (
    getNonStatusManagers(resource, context).some((entry) => entry.role !== 'gitops' && ownsField(entry, 'spec')) ||
    context.memoize(countMissingEmptyValues, resource) > 1
  );
}

function countMissingEmptyValues(_: DiagnosisContext, resource: ObservedResource): number {
  return getRawDifferences(resource).differences.filter(
    ({ type, path, desired }) =>
      type === 'desired-only' && path[0] === 'spec' && desired !== null && isEmptyValue(desired),
  ).length;
}
