import { formatResourceName, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { isForbiddenKind, type AppObservation, type Observation } from '#lib/model/observation.ts';
import type { SyncConstraints } from '#lib/model/sync-constraints.ts';
import type { SyncFailure } from '#lib/model/sync-plan.ts';
import type { Hook } from './hooks.ts';
import { isKindPermitted, isNamespacePermitted } from './project-permissions.ts';

function createFailure(type: SyncFailure['type'], message: string, resource: ResourceRef | null = null): SyncFailure {
  return { type, resource, path: null, message };
}

export function isBlockingFailure({ type }: SyncFailure): boolean {
  return type === 'operation-running' || type === 'sync-window';
}

/** Argo CD checks these before it applies anything. */
export function isPreflightFailure(failure: SyncFailure): boolean {
  return isBlockingFailure(failure) || ['comparison-error', 'not-permitted', 'missing-crd'].includes(failure.type);
}

/** The reasons for which a sync does not start, or stops before it applies anything. */
export function findAppFailures(
  observation: Observation,
  hooks: Hook[],
  { canSync, project }: SyncConstraints,
): SyncFailure[] {
  if (!observation.app) return [];
  const { app } = observation;
  const failures: SyncFailure[] = [];
  if (app.operation?.phase === 'Running' || app.operation?.phase === 'Terminating') {
    failures.push(createFailure('operation-running', `Another operation is in progress: ${app.operation.message}`));
  }
  if (canSync === false) {
    failures.push(
      createFailure('sync-window', `A sync window of the project ${app.project} denies a manual sync now.`),
    );
  }
  for (const { type, message } of app.conditions) {
    if (type === 'ComparisonError' || type === 'InvalidSpecError') {
      failures.push(createFailure('comparison-error', `Argo CD cannot compare the app: ${message}`));
    } else if (type === 'SharedResourceWarning' && app.syncOptions.includes('FailOnSharedResource=true')) {
      failures.push(createFailure('not-permitted', `FailOnSharedResource=true stops the sync: ${message}`));
    }
  }
  return [...failures, ...findPermissionFailures(observation, hooks, project)];
}

function findPermissionFailures(
  { app, resources }: AppObservation,
  hooks: Hook[],
  project: SyncConstraints['project'],
): SyncFailure[] {
  const deny = (ref: ResourceRef, subject: string) => [
    createFailure(
      'not-permitted',
      `The project ${app.project} does not permit ${subject} of ${formatResourceName(ref)}.`,
      ref,
    ),
  ];
  const checkNamespace = (ref: ResourceRef) =>
    project && ref.namespace && !isNamespacePermitted(project, app.destination.cluster, ref.namespace)
      ? deny(ref, `the namespace ${ref.namespace}`)
      : [];
  return [
    // Argo CD's own status for a resource also reflects global projects.
    ...resources.flatMap((resource) =>
      isForbiddenKind(resource, app)
        ? deny(resource.ref, 'the kind')
        : resource.target
          ? checkNamespace(resource.ref)
          : [],
    ),
    ...hooks.flatMap(({ ref }) =>
      project && !isKindPermitted(project, ref) ? deny(ref, 'the kind') : checkNamespace(ref),
    ),
  ];
}
