import { getNestedArray, getNestedField, getNestedString, type Json } from '#lib/json/json.ts';
import { formatResourceName } from '#lib/kubernetes/resource.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import type { FieldDiff } from '../field-diff.ts';

export interface Autoscaler {
  displayName: string;
  lastScaleTime: string | undefined;
  minReplicas: number;
  /** The autoscaler reports that it keeps the count at 0, and that it will scale up on demand. */
  isIdle: boolean;
  canScaleTo(replicaCount: number): boolean;
}

export function isReplicaCount({ keys, fieldManagers }: FieldDiff): boolean {
  return keys.join('.') === 'spec.replicas' || fieldManagers.some(({ subresource }) => subresource === 'scale');
}

/** Finds the resource in the app whose `scaleTargetRef` is the diff's resource. Other apps' autoscalers are not visible. */
export function findAutoscaler({
  context,
  resource: { ref },
}: Pick<FieldDiff, 'context' | 'resource'>): Autoscaler | undefined {
  const autoscaler = context.memoize(indexAutoscalersByTarget).get(`${ref.kind}/${ref.namespace}/${ref.name}`);
  if (!autoscaler) return undefined;
  const manifest = autoscaler.live ?? autoscaler.target;
  const findLimit = (...keys: string[]) =>
    keys.map((key) => getNestedField(manifest, 'spec', key)).find((value) => typeof value === 'number');
  const defaultMinReplicas = autoscaler.ref.kind === 'ScaledObject' ? 0 : 1;
  const minReplicas = findLimit('idleReplicaCount', 'minReplicas', 'minReplicaCount') ?? defaultMinReplicas;
  const maxReplicas = findLimit('maxReplicas', 'maxReplicaCount') ?? Infinity;
  return {
    displayName: `the ${formatResourceName(autoscaler.ref)}`,
    lastScaleTime: getNestedString(manifest, 'status', 'lastScaleTime'),
    minReplicas,
    isIdle: minReplicas === 0 && isIdle(manifest),
    // KEDA scales to 0 only while the ScaledObject is not active.
    canScaleTo: (count) =>
      count >= minReplicas && count <= maxReplicas && !(count === 0 && hasCondition(manifest, 'Active', 'True')),
  };
}

/** A paused or failing ScaledObject leaves any count as it is. */
function isIdle(autoscaler: Json): boolean {
  if (hasCondition(autoscaler, 'ScaledToZero', 'True')) return true;
  if (hasCondition(autoscaler, 'Paused', 'True') || hasCondition(autoscaler, 'Ready', 'False')) return false;
  return hasCondition(autoscaler, 'Active', 'False');
}

function hasCondition(autoscaler: Json, type: string, status: 'True' | 'False'): boolean {
  return getNestedArray(autoscaler, 'status', 'conditions').some(
    (condition) => getNestedField(condition, 'type') === type && getNestedField(condition, 'status') === status,
  );
}

function indexAutoscalersByTarget({ observation }: DiagnosisContext): Map<string, ObservedResource> {
  const index = new Map<string, ObservedResource>();
  for (const resource of observation.resources) {
    // A missing autoscaler cannot scale. One without a sync status was only omitted from the pasted live objects.
    const manifest = resource.live ?? (resource.sync === undefined ? resource.target : null);
    const scaleTarget = getNestedField(manifest, 'spec', 'scaleTargetRef');
    if (!scaleTarget) continue;
    const kind = getNestedString(scaleTarget, 'kind') ?? 'Deployment';
    index.set(`${kind}/${resource.ref.namespace}/${getNestedString(scaleTarget, 'name')}`, resource);
  }
  return index;
}
