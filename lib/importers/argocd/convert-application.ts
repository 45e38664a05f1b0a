import type { AppSource, AppStatus, ObservedApp, SyncOperation, SyncStatus } from '#lib/model/application.ts';
import { getNestedString, type JsonObject } from '#lib/json/json.ts';
import { maskSecretsInErrorMessage } from '#lib/kubernetes/masking/mask-error-message.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { ArgoCdResponse, OperationState } from './response-schemas.ts';

type Maybe<T> = T | null | undefined;

const DEFAULT_HISTORY_LIMIT = 10;

export function toObservedApp({ metadata, spec, status }: ArgoCdResponse<'application'>): ObservedApp {
  const { automated, syncOptions, managedNamespaceMetadata } = spec?.syncPolicy ?? {};
  const applicationSet = metadata.ownerReferences?.find(({ kind }) => kind === 'ApplicationSet');
  return {
    name: metadata.name,
    namespace: metadata.namespace,
    project: spec?.project || 'default',
    uid: metadata.uid ?? undefined,
    createdAt: metadata.creationTimestamp ?? undefined,
    labels: metadata.labels ?? {},
    annotations: metadata.annotations ?? {},
    destination: {
      cluster: spec?.destination?.name || spec?.destination?.server || '',
      namespace: spec?.destination?.namespace ?? '',
    },
    sync: toSyncStatus(status?.sync?.status) ?? 'Unknown',
    health: status?.health?.status || 'Unknown',
    sources: getHydratedSources(spec) ?? getSources(spec),
    isMultiSource: !spec?.sourceHydrator && Boolean(spec?.sources?.length),
    isHydrated: Boolean(spec?.sourceHydrator),
    drySource: spec?.sourceHydrator?.drySource ? toSource(spec.sourceHydrator.drySource) : undefined,
    sourceTypes: mergePluralField(status?.sourceTypes, status?.sourceType),
    revisions: getRevisions(status?.sync),
    syncOptions: syncOptions ?? [],
    automated:
      automated && automated.enabled !== false
        ? { selfHeal: Boolean(automated.selfHeal), prune: Boolean(automated.prune) }
        : undefined,
    hasSyncPolicy: Boolean(spec?.syncPolicy),
    managedNamespaceMetadata: managedNamespaceMetadata ?? undefined,
    ignoreDifferences: (spec?.ignoreDifferences ?? []).map(omitNullish),
    owner: applicationSet && { kind: 'ApplicationSet', name: applicationSet.name, namespace: metadata.namespace },
    conditions: (status?.conditions ?? []).map(({ type, message }) => ({
      type,
      message: maskSecretsInErrorMessage(message ?? ''),
    })),
    history: (status?.history ?? []).map((entry) => ({
      deployedAt: entry.deployedAt ?? '',
      revisions: getRevisions(entry),
      sources: getSources(entry),
    })),
    isHistoryTruncated: (status?.history?.length ?? 0) >= (spec?.revisionHistoryLimit ?? DEFAULT_HISTORY_LIMIT),
    comparedAt: status?.reconciledAt ?? undefined,
    operation: status?.operationState?.phase ? toOperation(status.operationState) : undefined,
  };
}

export function toAppStatus({
  metadata,
  spec,
  status,
}: NonNullable<ArgoCdResponse<'statuses'>['items']>[number]): AppStatus {
  const { phase, startedAt } = status?.operationState ?? {};
  const operation = phase ? { phase, startedAt: startedAt ?? undefined } : undefined;
  return {
    name: metadata.name,
    namespace: metadata.namespace,
    project: spec?.project ?? undefined,
    sync: toSyncStatus(status?.sync?.status) ?? 'Unknown',
    operation,
  };
}

export function toSyncStatus(status: Maybe<string>): SyncStatus | undefined {
  if (!status) return undefined;
  return status === 'Synced' || status === 'OutOfSync' ? status : 'Unknown';
}

export function toResourceRef({
  group,
  kind,
  namespace,
  name,
}: { [Key in keyof ResourceRef]?: Maybe<string> }): ResourceRef {
  return { group: group ?? '', kind: kind ?? '', namespace: namespace ?? '', name: name ?? '' };
}

export function omitNullish<T extends object>(value: T): { [Key in keyof T]?: NonNullable<T[Key]> } {
  // Runs several times for each app of a list, where `Object.fromEntries` is slow.
  const result: Partial<T> = {};
  for (const key in value) if (value[key] != null) result[key] = value[key];
  return result as object;
}

function toOperation({ phase, message, startedAt, finishedAt, operation, syncResult }: OperationState): SyncOperation {
  const sync = operation?.sync;
  const [revisions, sources] = [getRevisions(syncResult), getSources(syncResult)];
  return {
    phase: phase ?? '',
    message: message ? maskSecretsInErrorMessage(message) : '',
    startedAt: startedAt ?? undefined,
    finishedAt: finishedAt ?? undefined,
    revisions: revisions.length > 0 ? revisions : getRevisions(sync),
    sources: sources.length > 0 ? sources : getSources(sync),
    syncOptions: sync?.syncOptions ?? [],
    isPartial: Boolean(sync?.resources?.length),
    isLocal: Boolean(sync?.manifests?.length),
    dryRun: Boolean(sync?.dryRun),
    automated: Boolean(operation?.initiatedBy?.automated),
    selfHealAttempts: sync?.autoHealAttemptsCount ?? 0,
    results: (syncResult?.resources ?? []).map(({ status, message, hookType, hookPhase, syncPhase, ...ref }) => ({
      ref: toResourceRef(ref),
      message: maskSecretsInErrorMessage(message ?? ''),
      ...omitNullish({ status, hookType, hookPhase, syncPhase }),
    })),
  };
}

/** Argo CD has a plural field for apps with `spec.sources`, and a singular one for the rest. */
function mergePluralField<T>(plural: Maybe<T[]>, singular: Maybe<T>): T[] {
  return plural?.length ? plural : singular ? [singular] : [];
}

function getRevisions(parent: Maybe<{ revision?: Maybe<string>; revisions?: Maybe<string[]> }>): string[] {
  const revisions = mergePluralField(parent?.revisions, parent?.revision);
  return revisions.some(Boolean) ? revisions : [];
}

function getSources(parent: Maybe<{ source?: Maybe<JsonObject>; sources?: Maybe<JsonObject[]> }>): AppSource[] {
  return mergePluralField(parent?.sources, parent?.source?.repoURL ? parent.source : undefined).map(toSource);
}

/** With the source hydrator, the app is compared with the hydrated branch. */
function getHydratedSources(spec: ArgoCdResponse<'application'>['spec']): AppSource[] | undefined {
  if (!spec?.sourceHydrator) return undefined;
  const { drySource, syncSource } = spec.sourceHydrator;
  const location = omitNullish({ path: syncSource?.path, targetRevision: syncSource?.targetBranch });
  return [{ repoURL: syncSource?.repoURL || getNestedString(drySource, 'repoURL') || '', ...location, settings: {} }];
}

function toSource(source: JsonObject): AppSource {
  const { repoURL, path, chart, ref, targetRevision, ...settings } = source;
  const location = {
    path: getNestedString(path),
    chart: getNestedString(chart),
    ref: getNestedString(ref),
    targetRevision: getNestedString(targetRevision),
  };
  return { repoURL: getNestedString(repoURL) ?? '', ...omitNullish(location), settings };
}
