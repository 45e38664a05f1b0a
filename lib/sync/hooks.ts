import type { JsonObject } from '#lib/json/json.ts';
import { getNestedString } from '#lib/json/json.ts';
import { formatResourceName, getAnnotation, getResourceRef, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { findObservedResource, type Observation } from '#lib/model/observation.ts';
import { parseOptionsAnnotation } from '#lib/model/sync-options.ts';
import type { SyncEffect, SyncFailure } from '#lib/model/sync-plan.ts';
import { formatList } from '#lib/utils/format.ts';
import { createEffect } from './apply-effects.ts';
import { checkApply } from './apply-failures.ts';
import { planApply } from './plan-apply.ts';
import { findPreviousFailure, findPreviousResults } from './previous-failure.ts';
import { getApplyOptions, SYNC_PHASES, type SyncPhase } from './sync-task.ts';

export interface Hook {
  ref: ResourceRef;
  manifest: JsonObject;
  phases: SyncPhase[];
}

const HELM_HOOK_PHASES = new Map([
  ['pre-install', 'PreSync'],
  ['pre-upgrade', 'PreSync'],
  ['post-install', 'PostSync'],
  ['post-upgrade', 'PostSync'],
]);

// A render does not say which kinds are namespaced.
const CLUSTER_SCOPED_KIND_PATTERN =
  /^(Cluster(Role|RoleBinding|Issuer|Policy|SecretStore)|Namespace|CustomResourceDefinition|PersistentVolume|APIService|PodSecurityPolicy|.+Class|.+WebhookConfiguration|.+AdmissionPolicy(Binding)?)$/;

/** Defaults the namespace of a rendered manifest, or clears it for a cluster-scoped kind. */
export function resolveNamespace(observation: Observation, ref: ResourceRef): ResourceRef {
  const clusterScoped = { ...ref, namespace: '' };
  if (CLUSTER_SCOPED_KIND_PATTERN.test(ref.kind) || findObservedResource(observation, clusterScoped))
    return clusterScoped;
  return { ...ref, namespace: ref.namespace || (observation.app?.destination.namespace ?? '') };
}

/** Whether Argo CD treats the manifest as a hook, or skips it, instead of comparing it. */
export function isHookManifest(manifest: JsonObject): boolean {
  const helmHook = getAnnotation(manifest, 'helm.sh/hook');
  return getAnnotation(manifest, 'argocd.argoproj.io/hook') !== undefined || (!!helmHook && helmHook !== 'crd-install');
}

/** The hooks that a successful sync runs. Argo CD serves them only with the rendered manifests. */
export function findHooks(observation: Observation): Hook[] {
  return (observation.fetchedEvidence.rendered ?? []).filter(isHookManifest).flatMap((manifest) => {
    const argoCdPhases = parseOptionsAnnotation(getAnnotation(manifest, 'argocd.argoproj.io/hook'));
    const helmPhases = parseOptionsAnnotation(getAnnotation(manifest, 'helm.sh/hook')).map((name) =>
      HELM_HOOK_PHASES.get(name),
    );
    const phases = SYNC_PHASES.filter((phase) => (argoCdPhases.length > 0 ? argoCdPhases : helmPhases).includes(phase));
    const ref = resolveNamespace(observation, getResourceRef(manifest));
    const name = ref.name || (getNestedString(manifest, 'metadata', 'generateName') ?? '');
    return phases.length > 0 ? [{ ref: { ...ref, name }, manifest, phases }] : [];
  });
}

export function createHookEffect({ ref, phases }: Hook): SyncEffect {
  return createEffect('hook', ref, `Runs the ${formatList(phases)} hook ${formatResourceName(ref)}.`);
}

/** Static checks only: Argo CD dry-runs only the resources that it compares. */
export function findHookFailures(observation: Observation, hook: Hook): SyncFailure[] {
  const { ref, manifest: target } = hook;
  const resource = { ref, sync: undefined, live: null, target, normalizedLive: null, predictedLive: null };
  const { failures } = checkApply(planApply(observation, { resource, live: null, target, findings: [] }));
  const reason = describeLeftoverHook(observation, hook);
  const message = `${formatResourceName(ref)} ${reason}, because its delete policy lacks BeforeHookCreation.`;
  if (reason) failures.push({ type: 'immutable-field', resource: ref, path: null, message });
  return failures.length > 0 ? failures : findPreviousFailure(observation, ref);
}

/** A named Job that is not deleted before it runs meets its own earlier run, which cannot be updated. */
function describeLeftoverHook(observation: Observation, { ref, manifest, phases }: Hook): string | undefined {
  const policies = ['argocd.argoproj.io/hook-delete-policy', 'helm.sh/hook-delete-policy']
    .flatMap((key) => parseOptionsAnnotation(getAnnotation(manifest, key)))
    .map((policy) => policy.replaceAll('-', '').toLowerCase());
  const isDeletedFirst = policies.length === 0 || policies.includes('beforehookcreation');
  const { method, force } = getApplyOptions(observation, { live: null, target: manifest });
  if (ref.kind !== 'Job' || isDeletedFirst || force || !getNestedString(manifest, 'metadata', 'name')) return undefined;
  if (method === 'replace' && phases.length > 1) return `cannot be replaced in the ${phases[1]} phase`;
  const hasFailed = findPreviousResults(observation, ref).some(({ hookPhase }) => hookPhase === 'Failed');
  return hasFailed && !policies.includes('hookfailed')
    ? 'is left from the last failed sync and cannot run again'
    : undefined;
}
