import { getResourceKey, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { AppCondition, ObservedApp, ResourceResult, SyncOperation } from '#lib/model/application.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { isSameSourceVersion } from './source/source-state.ts';

/** An error from the last sync operation or from an Application condition. */
export interface AppFailure {
  stage: 'sync' | 'running' | 'condition';
  message: string;
  resource: ResourceRef | null;
  result?: ResourceResult;
  /** The source has changed since the operation, so the error may already be fixed. */
  isOutdated?: boolean;
}

const STUCK_THRESHOLD_MS = 3 * 60_000;
const ERROR_CONDITION_TYPES = new Set(['ComparisonError', 'InvalidSpecError', 'DeletionError', 'UnknownError']);

export const MISSING_KIND_ERROR_PATTERN =
  /API could not find|no matches for kind|failed to discover server resources|ensure CRDs are installed|server could not find the requested resource/;

/** Errors from computing a client-side patch. */
export const PATCH_ERROR_PATTERN = /setElementOrder|order in patch list|declared merge key|error when creating patch/;

function hasOperationFailed({ phase }: Pick<SyncOperation, 'phase'>): boolean {
  return phase === 'Failed' || phase === 'Error';
}

function isOperationStuck({ phase, startedAt = '' }: SyncOperation, nowMs: number): boolean {
  return (phase === 'Running' || phase === 'Terminating') && nowMs - Date.parse(startedAt) > STUCK_THRESHOLD_MS;
}

export function getAppFailures(context: DiagnosisContext): AppFailure[] {
  if (!context.app) return [];
  const { conditions, operation } = context.app;
  const conditionFailures = conditions
    .filter(isErrorCondition)
    .map(({ message }): AppFailure => ({ stage: 'condition', message, resource: findNamedResource(message, context) }));
  return [...(operation ? getOperationFailures(operation, context.app, context) : []), ...conditionFailures];
}

/** Excludes the SyncError condition that only repeats the message of the failed operation. */
function isErrorCondition({ type, message }: AppCondition): boolean {
  return ERROR_CONDITION_TYPES.has(type) || (type === 'SyncError' && !/^Failed (last )?sync attempt/.test(message));
}

function getOperationFailures(operation: SyncOperation, app: ObservedApp, context: DiagnosisContext): AppFailure[] {
  if (operation.phase === 'Succeeded') return [];
  const { message, results } = operation;
  const isOutdated = operation.revisions.length > 0 && !isSameSourceVersion(operation, app);
  // A result has the destination namespace even if the resource is cluster-scoped.
  const resolveRef = (result: ResourceResult) => (context.findResource({ ...result.ref, namespace: '' }) ?? result).ref;
  const resourceFailures = results
    .filter(({ status, hookPhase = '' }) => status === 'SyncFailed' || hasOperationFailed({ phase: hookPhase }))
    .map((result): AppFailure => ({
      stage: 'sync',
      message: result.message,
      resource: resolveRef(result),
      result,
      isOutdated,
    }));
  if (resourceFailures.length > 0) return resourceFailures.filter((failure) => !isResolved(failure, context));

  if (hasOperationFailed(operation)) {
    // A comparison error that still applies is also reported as a condition.
    const isObsolete = /^(ComparisonError|InvalidSpecError)/.test(message) || (isOutdated && app.sync === 'Synced');
    return isObsolete ? [] : [{ stage: 'sync', message, resource: null, isOutdated }];
  }
  if (!isOperationStuck(operation, context.nowMs)) return [];
  const isAwaited = ({ ref }: { ref: ResourceRef }) => `${message} `.includes(`/${ref.kind}/${ref.name} `);
  const result = results.find(isAwaited);
  const resource = result ? resolveRef(result) : (context.observation.resources.find(isAwaited)?.ref ?? null);
  return [{ stage: 'running', message, resource, result }];
}

/** Whether a later commit removed the resource or the value that the sync failed on. */
function isResolved({ isOutdated, resource: ref, result, message }: AppFailure, context: DiagnosisContext): boolean {
  if (!isOutdated || !ref || context.app?.sync === 'Unknown') return false;
  if (result?.hookType) return context.app?.sync === 'Synced' && context.findRenderedManifest('rendered', ref) === null;
  const resource = context.findResource(ref);
  if (!resource?.target || resource.sync === 'Synced') return true;
  const rejectedValues = [...message.matchAll(/(?:Invalid|Unsupported) value: ("[^"]*"|-?\d+):/g)].map(
    ([, value = '']) => value,
  );
  const manifestJson = JSON.stringify(resource.target);
  return rejectedValues.length > 0 && !rejectedValues.some((value) => manifestJson.includes(`:${value}`));
}

/** Returns the resource that a condition's `message` names, or `null` if there is not exactly one. */
function findNamedResource(message: string, { observation }: DiagnosisContext): ResourceRef | null {
  const [, kind, name] = /for resource (\w+)\/([\w.:-]+): /.exec(message) ?? [];
  const matches = observation.resources.filter(({ ref }) => ref.kind === kind && ref.name === name);
  return new Set(matches.map(({ ref }) => getResourceKey(ref))).size === 1 ? (matches[0]?.ref ?? null) : null;
}

/** Returns the field paths in a Kubernetes validation error, such as `spec.ports[0].port`. */
export function parseInvalidFieldPaths(message: string): string[] {
  const matches = message.matchAll(
    /(?:: \[?|, )([a-z][\w.[\]/-]{0,200}): (?:Invalid value|Forbidden|Required value|Unsupported value|Duplicate value|Not found)/g,
  );
  return [...new Set(matches.map(([, fieldPath = '']) => fieldPath))];
}
