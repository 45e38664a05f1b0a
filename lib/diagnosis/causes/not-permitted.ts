import { isForbiddenKind } from '#lib/model/observation.ts';
import type { Cause, Detection } from '../cause.ts';

interface PermissionError {
  pattern: RegExp;
  getEvidence: (project: string) => string;
  step: string;
}

const FORBIDDEN_KIND_ERROR: PermissionError = {
  pattern: /resource \S* ?is not permitted in project/,
  getEvidence: (project) => `The project ${project} does not permit this kind, which blocks the whole sync.`,
  step: "Add the kind to the project's clusterResourceWhitelist or namespaceResourceWhitelist, or move the resource to an app whose project permits it.",
};

const PERMISSION_ERRORS: PermissionError[] = [
  FORBIDDEN_KIND_ERROR,
  {
    pattern: /namespace \S* ?is not permitted in project|allowed destinations|destination .* is not permitted/,
    getEvidence: (project) => `The destinations of the project ${project} do not include this namespace or cluster.`,
    step: "Correct the namespace in the manifest, or add it to the project's destinations.",
  },
  {
    pattern: /is not permitted (in|to use) project|is not allowed in project|project .* does not exist/,
    getEvidence: (project) => `The project ${project} does not exist, or does not permit this app or its repository.`,
    step: "Check the project's name, sourceRepos and sourceNamespaces.",
  },
  {
    pattern: /blocked by sync window/,
    getEvidence: (project) => `A sync window of the project ${project} blocked the sync.`,
    step: 'Wait until the sync window permits syncs, or enable manualSync for it.',
  },
  {
    pattern:
      /is forbidden: [Uu]ser .* (cannot|is attempting to grant)|can not be managed when in namespaced mode|is not managed$/,
    getEvidence: () => "Argo CD's service account in the destination cluster lacks a required permission.",
    step: 'Grant the permission in the error message to that service account.',
  },
];

export const notPermitted: Cause = {
  id: 'not-permitted',
  verdict: 'defect',
  title: 'Not permitted',
  headline: 'The project or the cluster does not permit a resource',
  explanation: "The AppProject, a sync window or the cluster's RBAC denies an action that the sync requires.",
  detectionSummary:
    'An error reports that a kind, namespace, repository or destination is not permitted, or that Argo CD is forbidden to act. Before the first sync, a forbidden kind appears as an Unknown resource in an OutOfSync app.',
  fixSummary: 'Grant the permission in the project or the role, or move the resource.',
  example: `kind: ClusterRole
deployed: null
syncError: resource rbac.authorization.k8s.io:ClusterRole is not permitted in project default`,
  detectFailure({ message }, { app }) {
    const error = PERMISSION_ERRORS.find(({ pattern }) => pattern.test(message));
    return error && app && buildDetection(error, app.project);
  },
  detectInApp({ app, observation }) {
    if (!app) return [];
    return observation.resources
      .filter((resource) => isForbiddenKind(resource, app))
      .map(({ ref }) => ({
        ...buildDetection(FORBIDDEN_KIND_ERROR, app.project),
        resource: ref,
        field: null,
        visibility: 'unseen',
      }));
  },
};

function buildDetection({ getEvidence, step }: PermissionError, project: string): Detection {
  return {
    label: 'not permitted',
    evidence: getEvidence(project),
    fixes: [{ title: 'Grant the permission', steps: [step] }],
  };
}
