import {
  getManagedFieldsEntries,
  ownsField,
  ownsOtherField,
  type ManagedFieldsEntry,
} from '#lib/kubernetes/managed-fields.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { KNOWN_CONTROLLERS, type KnownController } from '../../catalog/controllers.ts';
import { USER_TOOLS } from '../../catalog/user-tools.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';
import { CONTROLLER_NAME_PATTERN, findControllerEvidence } from './controller-evidence.ts';

export interface ManagerIdentity {
  /** `gitops` applies the target manifests. `unknown` can be either a controller or a user's script. */
  role: 'gitops' | 'user' | 'controller' | 'unknown';
  displayName: string;
  /** Why a manager that is not in `KNOWN_CONTROLLERS` is classified as a controller. */
  controllerEvidence?: string;
  knownController?: KnownController;
}

const ARGO_CD_MANAGER_PATTERN = /^argocd-(application-)?controller$/;
const DEPLOYMENT_TOOL_PATTERN =
  /^(kubectl-client-side-apply|kubectl-create|helm|helm-controller|kustomize-controller)$/;

export function classifyFieldManager(
  entry: ManagedFieldsEntry,
  resource: ObservedResource,
  context: DiagnosisContext,
): ManagerIdentity {
  return context
    .memoize(createIdentityCache, resource)
    .getOrInsertComputed(`${entry.operation} ${entry.name}`, () => identifyManager(entry, resource, context));
}

/** Returns the managers of the live object, except those that manage only `status` or `operation`. */
export function getNonStatusManagers(
  resource: ObservedResource,
  context: DiagnosisContext,
): (ManagedFieldsEntry & ManagerIdentity)[] {
  return context.memoize(classifyNonStatusManagers, resource);
}

function classifyNonStatusManagers(context: DiagnosisContext, resource: ObservedResource) {
  return getManagedFieldsEntries(resource.live)
    .filter((entry) => ownsOtherField(entry, 'status', 'operation'))
    .map((entry) => ({ ...entry, ...classifyFieldManager(entry, resource, context) }));
}

export function isAppliedServerSide(resource: ObservedResource, context: DiagnosisContext): boolean {
  return getNonStatusManagers(resource, context).some(
    ({ role, operation }) => role === 'gitops' && operation === 'Apply',
  );
}

/** Returns the time of the last sync that changed `resource`, or `NaN` if it is not recorded. */
export function getLastSyncWriteMs(resource: ObservedResource, context: DiagnosisContext): number {
  const entries = getNonStatusManagers(resource, context).filter(({ role }) => role === 'gitops');
  return entries.length > 0 ? Math.max(...entries.map(({ time = '' }) => Date.parse(time))) : NaN;
}

export function hasManualEdits(resource: ObservedResource, context: DiagnosisContext): boolean {
  return getNonStatusManagers(resource, context).some(({ role }) => role === 'user');
}

function createIdentityCache() {
  return new Map<string, ManagerIdentity>();
}

function identifyManager(
  { name, operation, fields }: ManagedFieldsEntry,
  resource: ObservedResource,
  context: DiagnosisContext,
): ManagerIdentity {
  if (ARGO_CD_MANAGER_PATTERN.test(name)) return { role: 'gitops', displayName: 'Argo CD' };
  const entries = getManagedFieldsEntries(resource.live);
  const usesArgoCd = context.app !== undefined || entries.some((entry) => ARGO_CD_MANAGER_PATTERN.test(entry.name));
  if (!usesArgoCd && (DEPLOYMENT_TOOL_PATTERN.test(name) || (name === 'kubectl' && operation === 'Apply'))) {
    return { role: 'gitops', displayName: name };
  }
  const userTool =
    !CONTROLLER_NAME_PATTERN.test(name) && USER_TOOLS.find(({ managerPattern }) => managerPattern.test(name));
  if (userTool) {
    // An operator and a user's script can both use the default user agent of one HTTP library.
    const updatesStatus = entries.some((entry) => entry.name === name && entry.subresource === 'status');
    return userTool.isHttpLibrary && updatesStatus
      ? { role: 'unknown', displayName: name }
      : { role: 'user', displayName: name.replace(userTool.managerPattern, userTool.displayName) };
  }
  // Flux's controllers update the status of their own resources, but the values that they apply are user changes.
  if (DEPLOYMENT_TOOL_PATTERN.test(name)) return { role: 'unknown', displayName: name };
  const knownController = KNOWN_CONTROLLERS.find(
    ({ managerPattern, identifyingAnnotation }) =>
      managerPattern.test(name) ||
      (identifyingAnnotation && ownsField({ fields }, 'metadata', 'annotations', identifyingAnnotation)),
  );
  if (knownController) return { role: 'controller', displayName: knownController.name, knownController };
  const controllerEvidence = findControllerEvidence(name, resource, context);
  return { role: controllerEvidence ? 'controller' : 'unknown', displayName: name, controllerEvidence };
}
