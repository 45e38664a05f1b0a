import { splitFieldDiff } from '#lib/diagnosis/analysis/classify-visible-fields.ts';
import { TOOL_METADATA_KEY_PATTERN } from '#lib/diagnosis/catalog/user-tools.ts';
import { unexplained } from '#lib/diagnosis/causes/unexplained.ts';
import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import { hasKnownDefaultValue } from '#lib/diagnosis/evidence/schema.ts';
import { FieldDiff } from '#lib/diagnosis/field-diff.ts';
import { describeValue } from '#lib/diagnosis/messages/describe-value.ts';
import { getPathKey, getRawDifferences } from '#lib/diagnosis/resource-diffs.ts';
import { isDeeplyEmpty, isEmptyCollection } from '#lib/json/json.ts';
import { getResourceKey, groupByResource } from '#lib/kubernetes/resource.ts';
import type { Finding, Fix } from '#lib/model/finding.ts';
import type { Observation } from '#lib/model/observation.ts';
import { createFinding } from '../create-finding.ts';
import { findMetadataPlatform } from '../platform-metadata.ts';

/** Fields that the control plane or an injector sets if a manifest omits them, as `Kind:dotted.keys`. */
const ASSIGNED_FIELD = new RegExp(
  [
    String.raw`:spec\.replicas$`,
    String.raw`\.(caBundle|serviceAccount)$`,
    String.raw`\.(batch\.kubernetes\.io/)?(controller-uid|job-name)$`,
    String.raw`\.kubectl\.kubernetes\.io/restartedAt$`,
    String.raw`^Service:spec\.(clusterIPs?|ipFamil\w+|healthCheckNodePort|ports\.nodePort)$`,
    String.raw`^PersistentVolume(Claim)?:spec\.(volumeName|storageClassName|claimRef\..+)$`,
    String.raw`^CustomResourceDefinition:spec\.(names\.(listKind|singular)|conversion\.(strategy|.+\.port))$`,
    String.raw`^HorizontalPodAutoscaler:spec\.(metrics|behavior\.\w+\.(selectPolicy|policies|stabilization\w+))$`,
    String.raw`^Namespace:spec\.finalizers$`,
    String.raw`^ServiceAccount:secrets$`,
    String.raw`^StatefulSet:spec\.volumeClaimTemplates\.(apiVersion|kind|status\..+)$`,
    String.raw`^Pod:spec\.(nodeName|priority|preemptionPolicy|serviceAccountName|tolerations|volumes|containers\.volumeMounts)$`,
  ].join('|'),
);

const INVESTIGATE_FIX: Fix = {
  title: 'Declare the field, or remove it from the live object',
  steps: [
    '`kubectl get -o yaml --show-managed-fields` shows the manager of the field.',
    'If a controller or the API server set it, no action is needed. Otherwise add it to the manifest, or remove it with `kubectl edit`.',
  ],
  snippets: [],
  nextSync: '',
};

/**
 * Returns an `unexplained` finding for each live-only field that `findings` do not cover and that is not a default.
 * Argo CD's diff omits these fields, and pasted files rarely have the evidence to attribute them.
 */
export function findLiveOnlyFindings(observation: Observation, findings: Finding[]): Finding[] {
  const { context } = getDiagnosis(observation);
  const findingsByResource = groupByResource(findings);
  const diffs = observation.resources.flatMap((resource) => {
    const resourceFindings = findingsByResource.get(getResourceKey(resource.ref)) ?? [];
    const coveredKeys = new Set(resourceFindings.flatMap(({ field }) => (field ? [getPathKey(field)] : [])));
    const { sides, differences } = getRawDifferences(resource);
    return differences
      .filter(({ type }) => type === 'live-only')
      .flatMap((difference) => getLeafDiffs(new FieldDiff(context, resource, sides, difference, 'unseen')))
      .filter(({ path }) => !path.some((_, depth) => coveredKeys.has(getPathKey(path.slice(0, depth + 1)))))
      .filter(mayBeManualAddition);
  });
  return diffs.map(({ resource, path, liveValue, fieldManagers: [manager] }, index) =>
    createFinding(
      unexplained,
      {
        resource: resource.ref,
        field: path,
        visibility: 'unseen',
        label: 'only in live',
        evidence: `Only the live object has ${describeValue(liveValue)}, which is not a known default.`,
        fieldManager: manager?.name,
        fixes: [INVESTIGATE_FIX],
      },
      index,
    ),
  );
}

function getLeafDiffs(diff: FieldDiff): FieldDiff[] {
  const childDiffs = splitFieldDiff(diff);
  return childDiffs.length > 0 ? childDiffs.flatMap(getLeafDiffs) : [diff];
}

function mayBeManualAddition(diff: FieldDiff): boolean {
  const { keys, key, liveValue, isFreeForm, isListItem, resource } = diff;
  if (diff.type !== 'live-only' || (!isListItem && !Array.isArray(liveValue) && isDeeplyEmpty(liveValue))) return false;
  if (isEmptyCollection(liveValue) && !isListItem) return false;
  if ((keys[0] === 'metadata' && !isFreeForm) || hasKnownDefaultValue(diff)) return false;
  if (ASSIGNED_FIELD.test(`${resource.ref.kind}:${keys.join('.')}`)) return false;
  if (isFreeForm && (TOOL_METADATA_KEY_PATTERN.test(key) || findMetadataPlatform(key, liveValue))) return false;
  if (keys[0] === 'rules' && resource.target?.aggregationRule) return false;
  if (!diff.hasManagedFields) return true;
  if (diff.fieldManagers.length === 0 || diff.findFieldManager('controller')) return false;
  // The tool that applied the object also manages its defaulted fields, but never a map key that it did not set.
  return isFreeForm || isListItem || diff.findFieldManager('unknown') !== undefined;
}
