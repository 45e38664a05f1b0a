// Builds an Observation from a short test case. A case is an object, or YAML, with these keys, all optional:
//
//   kind, name        The resource. Default: the ConfigMap `web`.
//   target            The target manifest without apiVersion, kind and name. `null` if the source does not have it.
//   deployed          The manifest of the last sync. Default: `target`. `null` if it was never applied.
//   live              The live object. Default: `deployed`. `null` if it is missing.
//   managers          JSON pointers by field manager, as `kubectl` or `kubectl (scale)`. Argo CD manages the rest.
//   unmanaged         JSON pointers of declared fields that have no manager, as after scaling to 0.
//   apply             `client-side` (default) or `server-side`.
//   source            `Directory` (default), `Helm`, `Kustomize`, or `Chart` for a Helm repository.
//   rerendered        The manifest in a second render of the target revision. Default: `target`.
//   hasNewRevision    Default: true if `deployed` differs from `target` and there is no `rerendered`.
//   otherResources    More resources, each with the resource keys above.
//   syncError         The resource's error in a failed sync.
//   hook              The resource's result as a hook: `hookType`, `hookPhase` and `message`.
//   runningOperation  The message of a sync that started ten minutes ago.
//   operation         Overrides for the SyncOperation.
//   conditions        Condition messages by type.
//   app               Overrides for the ObservedApp. Of `ignoreDifferences`, only `jsonPointers` are applied.
//
// The string `<certificate>` stands for a base64-encoded certificate.
import { readFileSync } from 'node:fs';
import { compareWithoutRules } from '#lib/diff/compare-without-rules.ts';
import { removeNestedField } from '#lib/json/edit.ts';
import { getNestedField, isJsonEqual, isObject } from '#lib/json/json.ts';
import { resolvePointer } from '#lib/json/pointer.ts';
import { LAST_APPLIED_ANNOTATION, LAST_APPLIED_PATH } from '#lib/kubernetes/last-applied.ts';
import { maskSecretStates } from '#lib/kubernetes/masking/mask-secrets.ts';
import { getMergeKey } from '#lib/kubernetes/schema/merge-keys.ts';
import { getResourceRef } from '#lib/kubernetes/resource.ts';
import { parseDocuments } from '#lib/yaml/parse-documents.ts';
import { observeRecording } from './replay/observe.ts';

const CREATED_AT = '2026-03-01T09:00:00Z';
const DEPLOYED_AT = '2026-03-02T11:00:00Z';
const EDITED_AT = '2026-03-02T11:30:00Z';
const OPERATION_STARTED_AT = '2026-03-02T11:50:00Z';
export const OBSERVED_AT = '2026-03-02T12:00:00Z';
const DEPLOYED_SHA = 'a'.repeat(40);
const NEW_SHA = 'b'.repeat(40);

const API_VERSIONS = {
  v1: 'ConfigMap Secret Service ServiceAccount Pod PersistentVolumeClaim',
  'apps/v1': 'Deployment StatefulSet ReplicaSet ControllerRevision',
  'batch/v1': 'Job CronJob',
  'autoscaling/v2': 'HorizontalPodAutoscaler',
  'rbac.authorization.k8s.io/v1': 'Role ClusterRole',
  'admissionregistration.k8s.io/v1': 'ValidatingWebhookConfiguration',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition',
  'gateway.networking.k8s.io/v1': 'HTTPRoute',
  'argoproj.io/v1alpha1': 'Application',
  'networking.k8s.io/v1': 'NetworkPolicy',
  'cert-manager.io/v1': 'Certificate',
  'external-secrets.io/v1': 'ExternalSecret',
  'keda.sh/v1alpha1': 'ScaledObject',
};
const CLUSTER_SCOPED_KINDS = ['ClusterRole', 'ValidatingWebhookConfiguration', 'CustomResourceDefinition'];
const CERTIFICATE = readFileSync(new URL('fixtures/loopback.crt', import.meta.url), 'base64');
const BASE_OBSERVATION = await observeRecording('in-sync');

export function parseCase(testCase) {
  const parsedCase = typeof testCase === 'string' ? parseDocuments(testCase)[0].value : testCase;
  return JSON.parse(JSON.stringify(parsedCase).replaceAll('<certificate>', CERTIFICATE));
}

export function buildCaseObservation(input) {
  const testCase = parseCase(input);
  const { source = 'Directory', conditions = {}, otherResources = [], apply } = testCase;
  const entries = [testCase, ...otherResources].map((resourceCase) =>
    buildResource({ apply, ...resourceCase }, testCase),
  );
  const resources = entries.map(({ resource }) => resource);
  const hasNewRevision = testCase.hasNewRevision ?? entries.some(({ isChanged }) => isChanged);
  const isChart = source === 'Chart';
  const [deployedRevision, newRevision] = isChart ? ['1.0.0', '1.1.0'] : [DEPLOYED_SHA, NEW_SHA];
  const revisions = [hasNewRevision ? newRevision : deployedRevision];
  const sources = [{ repoURL: 'https://git.example.com/shop', [isChart ? 'chart' : 'path']: 'shop', settings: {} }];
  const getRender = (key) => entries.flatMap((entry) => entry[key] ?? []);
  const isOutOfSync = resources.some(({ sync }) => sync === 'OutOfSync');
  return {
    ...BASE_OBSERVATION,
    observedAt: OBSERVED_AT,
    app: {
      ...BASE_OBSERVATION.app,
      name: 'shop',
      createdAt: CREATED_AT,
      comparedAt: OBSERVED_AT,
      destination: { cluster: 'prod-eu', namespace: 'shop' },
      sync: conditions.ComparisonError ? 'Unknown' : isOutOfSync ? 'OutOfSync' : 'Synced',
      sources,
      sourceTypes: [isChart ? 'Helm' : source],
      revisions,
      syncOptions: apply === 'server-side' ? ['ServerSideApply=true'] : [],
      conditions: Object.entries(conditions).map(([type, message]) => ({ type, message })),
      history: [{ deployedAt: DEPLOYED_AT, revisions: [deployedRevision], sources }],
      operation: buildOperation(testCase, resources[0].ref, { revisions, sources }),
      ...testCase.app,
    },
    resources,
    fetchedEvidence: {
      rendered: getRender('rendered'),
      deployed: getRender('deployed'),
      ...(!isChart && { rerendered: getRender('rerendered') }),
      events: [],
    },
  };
}

/** Adds apiVersion, kind, name and namespace to the partial manifest `fields`. */
export function buildManifest({ kind = 'ConfigMap', name = 'web' }, fields) {
  const apiVersion = Object.keys(API_VERSIONS).find((key) => API_VERSIONS[key].split(' ').includes(kind));
  const namespace = CLUSTER_SCOPED_KINDS.includes(kind) ? {} : { namespace: 'shop' };
  return (
    fields && {
      apiVersion: apiVersion ?? 'example.com/v1',
      kind,
      ...fields,
      metadata: { name, ...namespace, ...fields.metadata },
    }
  );
}

function buildResource(resourceCase, { app }) {
  const { target = {}, deployed = target, live = deployed, rerendered = target } = resourceCase;
  const [targetManifest, deployedManifest, liveManifest, secondManifest] = [target, deployed, live, rerendered].map(
    (fields) => buildManifest(resourceCase, fields),
  );
  const ref = getResourceRef(buildManifest(resourceCase, {}));
  const liveObject = liveManifest && addServerMetadata(liveManifest, deployedManifest, resourceCase);
  const [maskedTarget, maskedLive] = maskSecretStates([targetManifest, liveObject]);
  const pointers = (app?.ignoreDifferences ?? []).flatMap(
    (rule) => (rule.kind === ref.kind && rule.jsonPointers) || [],
  );
  const states = compareWithoutRules(maskedLive, maskedTarget);
  const [normalizedLive, predictedLive] = [states.normalizedLive, states.predictedLive].map(
    (state) => state && removePointers(state, pointers),
  );
  const sync = isJsonEqual(normalizedLive, predictedLive) ? 'Synced' : 'OutOfSync';
  // Like Argo CD, masks each render separately.
  const maskRender = (manifest) => maskSecretStates([manifest])[0];
  return {
    resource: { ref, sync, live: maskedLive, target: maskedTarget, normalizedLive, predictedLive },
    rendered: maskRender(targetManifest),
    rerendered: maskRender(secondManifest),
    deployed: maskRender(deployedManifest),
    isChanged: !resourceCase.rerendered && !isJsonEqual(target, deployed),
  };
}

function removePointers(object, pointers) {
  return pointers.reduce((result, pointer) => {
    const segments = resolvePointer(result, pointer);
    return segments ? removeNestedField(result, segments) : result;
  }, object);
}

function addServerMetadata(manifest, deployed, { managers = {}, unmanaged = [], apply }) {
  const live = structuredClone(manifest);
  const isServerSide = apply === 'server-side';
  if (deployed && !isServerSide)
    live.metadata.annotations = { ...live.metadata.annotations, [LAST_APPLIED_ANNOTATION]: JSON.stringify(deployed) };
  const managedPaths = Object.entries(managers).map(([label, pointers]) => ({
    label,
    paths: pointers.flatMap((pointer) => getLeafPaths(live, resolvePointer(live, pointer))),
  }));
  const managedFields = managedPaths.map(({ label, paths }) => {
    const [, manager, subresource] = /^(\S+)(?: \((\w+)\))?$/.exec(label);
    const fieldsV1 = toFieldsV1(live, paths);
    return { manager, operation: 'Update', ...(subresource && { subresource }), time: EDITED_AT, fieldsV1 };
  });
  if (deployed) {
    const takenPaths = new Set(
      [...managedPaths.flatMap(({ paths }) => paths), ...unmanaged.map((pointer) => resolvePointer(live, pointer))].map(
        String,
      ),
    );
    const paths = [...getLeafPaths(deployed, []), ...(isServerSide ? [] : [LAST_APPLIED_PATH])].filter(
      (path) => getNestedField(live, ...path) !== undefined && !takenPaths.has(String(path)),
    );
    const operation = isServerSide ? 'Apply' : 'Update';
    managedFields.unshift({
      manager: 'argocd-controller',
      operation,
      time: DEPLOYED_AT,
      fieldsV1: toFieldsV1(live, paths),
    });
  }
  live.metadata = {
    uid: `uid-of-${live.metadata.name}`,
    creationTimestamp: CREATED_AT,
    ...live.metadata,
    managedFields,
  };
  return live;
}

/** Returns the paths of the scalars and atomic lists at or below `path`, or of the atomic list that contains it. */
function getLeafPaths(object, path) {
  const isAtomicList = (prefix) =>
    Array.isArray(getNestedField(object, ...prefix)) && !getMergeKey(getResourceRef(object), prefix);
  const atomicPath = path.map((_, depth) => path.slice(0, depth + 1)).find(isAtomicList);
  if (atomicPath) return [atomicPath];
  const value = getNestedField(object, ...path);
  const keys = Array.isArray(value) ? [...value.keys()] : isObject(value) ? Object.keys(value) : [];
  return keys.length > 0 ? keys.flatMap((key) => getLeafPaths(object, [...path, key])) : [path];
}

function toFieldsV1(object, paths) {
  const fields = {};
  for (const path of paths) {
    path.reduce((parent, segment, depth) => {
      if (typeof segment === 'string') return (parent[`f:${segment}`] ??= {});
      const mergeKey = getMergeKey(getResourceRef(object), path.slice(0, depth));
      const keyValue = getNestedField(object, ...path.slice(0, depth + 1), mergeKey);
      return (parent[`k:${JSON.stringify({ [mergeKey]: keyValue })}`] ??= { '.': {} });
    }, fields);
  }
  return fields;
}

function buildOperation({ syncError, hook, runningOperation, operation }, ref, version) {
  if (!syncError && !hook && !runningOperation && !operation) return undefined;
  return {
    ...version,
    phase: runningOperation ? 'Running' : 'Failed',
    message: runningOperation ?? 'one or more synchronization tasks completed unsuccessfully',
    startedAt: OPERATION_STARTED_AT,
    syncOptions: [],
    isPartial: false,
    isLocal: false,
    dryRun: false,
    automated: false,
    selfHealAttempts: 0,
    results: [{ ref, status: syncError ? 'SyncFailed' : 'Synced', message: syncError ?? '', ...hook }],
    ...operation,
  };
}
