import { parseStringSet } from '#lib/utils/string-set.ts';
import type { ResourceRef } from '../resource.ts';
import { isBuiltInKind } from './built-in-kinds.ts';
import { isFreeFormMapField } from './free-form-maps.ts';

const WORKLOAD_FIELDS = 'selector template minReadySeconds revisionHistoryLimit';
const CONTAINER_FIELDS =
  'name image command args workingDir ports envFrom env resources resizePolicy restartPolicy restartPolicyRules volumeMounts volumeDevices livenessProbe readinessProbe startupProbe lifecycle terminationMessagePath terminationMessagePolicy imagePullPolicy securityContext stdin stdinOnce tty';
const PROBE_FIELDS =
  'exec httpGet tcpSocket grpc initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold terminationGracePeriodSeconds';
const SECURITY_CONTEXT_FIELDS =
  'runAsUser runAsGroup runAsNonRoot seLinuxOptions seccompProfile appArmorProfile windowsOptions';
const JOB_FIELDS =
  'selector template parallelism completions activeDeadlineSeconds podFailurePolicy successPolicy backoffLimit backoffLimitPerIndex maxFailedIndexes manualSelector ttlSecondsAfterFinished completionMode suspend podReplacementPolicy managedBy';

/**
 * The field names of the most common built-in types, keyed by the last two keys of the type's path, or the last one.
 * The kind is the first key of a path. This distinguishes a removed field from an unknown field that was never stored.
 */
const BUILT_IN_FIELDS: Record<string, string> = {
  'Deployment.spec': `${WORKLOAD_FIELDS} replicas strategy paused progressDeadlineSeconds`,
  'StatefulSet.spec': `${WORKLOAD_FIELDS} replicas volumeClaimTemplates serviceName podManagementPolicy updateStrategy persistentVolumeClaimRetentionPolicy ordinals`,
  'DaemonSet.spec': `${WORKLOAD_FIELDS} updateStrategy`,
  'Job.spec': JOB_FIELDS,
  'jobTemplate.spec': JOB_FIELDS,
  'CronJob.spec':
    'schedule timeZone startingDeadlineSeconds concurrencyPolicy suspend jobTemplate successfulJobsHistoryLimit failedJobsHistoryLimit',
  'Service.spec':
    'ports selector clusterIP clusterIPs type externalIPs sessionAffinity loadBalancerIP loadBalancerSourceRanges externalName externalTrafficPolicy healthCheckNodePort publishNotReadyAddresses sessionAffinityConfig ipFamilies ipFamilyPolicy allocateLoadBalancerNodePorts loadBalancerClass internalTrafficPolicy trafficDistribution',
  'Ingress.spec': 'ingressClassName defaultBackend tls rules',
  'NetworkPolicy.spec': 'podSelector ingress egress policyTypes',
  'PodDisruptionBudget.spec': 'minAvailable maxUnavailable selector unhealthyPodEvictionPolicy',
  'HorizontalPodAutoscaler.spec':
    'scaleTargetRef minReplicas maxReplicas metrics behavior targetCPUUtilizationPercentage',
  ServiceAccount: 'metadata secrets imagePullSecrets automountServiceAccountToken',
  ConfigMap: 'metadata data binaryData immutable',
  Secret: 'metadata data type immutable',
  metadata: 'name generateName namespace labels annotations finalizers ownerReferences',
  'spec.template': 'metadata spec',
  'template.spec':
    'volumes initContainers containers ephemeralContainers restartPolicy terminationGracePeriodSeconds activeDeadlineSeconds dnsPolicy nodeSelector serviceAccountName serviceAccount automountServiceAccountToken nodeName hostNetwork hostPID hostIPC shareProcessNamespace securityContext imagePullSecrets hostname hostnameOverride subdomain affinity schedulerName tolerations hostAliases priorityClassName priority dnsConfig readinessGates runtimeClassName enableServiceLinks preemptionPolicy overhead topologySpreadConstraints setHostnameAsFQDN os hostUsers schedulingGates resourceClaims resources',
  'spec.securityContext': `${SECURITY_CONTEXT_FIELDS} supplementalGroups supplementalGroupsPolicy fsGroup fsGroupChangePolicy sysctls seLinuxChangePolicy`,
  'containers.securityContext': `${SECURITY_CONTEXT_FIELDS} capabilities privileged readOnlyRootFilesystem allowPrivilegeEscalation procMount`,
  containers: CONTAINER_FIELDS,
  initContainers: CONTAINER_FIELDS,
  'containers.ports': 'name containerPort hostPort hostIP protocol',
  'spec.ports': 'name port targetPort nodePort protocol appProtocol',
  env: 'name value valueFrom',
  'containers.resources': 'limits requests claims',
  volumeMounts: 'name readOnly recursiveReadOnly mountPath subPath mountPropagation subPathExpr',
  livenessProbe: PROBE_FIELDS,
  readinessProbe: PROBE_FIELDS,
  startupProbe: PROBE_FIELDS,
  httpGet: 'path port host scheme httpHeaders',
  'spec.strategy': 'type rollingUpdate',
};

const FIELD_SETS = new Map(Object.entries(BUILT_IN_FIELDS).map(([type, names]) => [type, parseStringSet(names)]));

/**
 * Whether a built-in kind has the field at `keys`, a path without list indexes.
 * Undefined for a custom resource, or if the field's parent type is not in the table.
 */
export function isKnownField(ref: ResourceRef, keys: string[]): boolean | undefined {
  if (!isBuiltInKind(ref)) return undefined;
  const typePath = [ref.kind, ...keys];
  const results = keys.map((key, depth) => {
    const field = typePath[depth] ?? '';
    return isFreeFormMapField(field) || getFieldNames(typePath[depth - 1], field)?.has(key);
  });
  return results.includes(false) ? false : results.at(-1);
}

/** The field names of the type of `field`, which is a kind if it has no `parentField`. Undefined for an unlisted type. */
export function getFieldNames(parentField: string | undefined, field: string): ReadonlySet<string> | undefined {
  return (parentField === undefined ? undefined : FIELD_SETS.get(`${parentField}.${field}`)) ?? FIELD_SETS.get(field);
}
