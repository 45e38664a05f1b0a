import type { JsonObject } from '#lib/json/json.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';

export type SyncStatus = 'Synced' | 'OutOfSync' | 'Unknown';

export interface AppId {
  namespace: string;
  name: string;
  /** The context name of the app's Argo CD. Set only if several instances are read. */
  instance?: string;
}

export const getAppKey = ({ namespace, name }: AppId) => `${namespace}/${name}`;

/** One entry of `spec.ignoreDifferences`. */
export interface IgnoreRule {
  group?: string;
  kind?: string;
  name?: string;
  namespace?: string;
  jsonPointers?: string[];
  jqPathExpressions?: string[];
  managedFieldsManagers?: string[];
}

export const RULE_SELECTOR_KEYS = ['group', 'kind', 'name', 'namespace'] as const;
export const RULE_LIST_KEYS = ['jsonPointers', 'jqPathExpressions', 'managedFieldsManagers'] as const;

export type RuleListKey = (typeof RULE_LIST_KEYS)[number];
export const RULE_KEYS: readonly string[] = [...RULE_SELECTOR_KEYS, ...RULE_LIST_KEYS];

export interface AppSource {
  repoURL: string;
  path?: string;
  chart?: string;
  ref?: string;
  targetRevision?: string;
  /** The source's other fields, unchanged: `helm`, `kustomize`, `directory`, `plugin`. */
  settings: JsonObject;
}

/** Whether `targetRevision` is a commit SHA or a version tag, which no new commit moves. */
export function isPinnedRevision(targetRevision = ''): boolean {
  return /^([0-9a-f]{7,40}|v?\d+\.\d+\.\d+\S*)$/.test(targetRevision);
}

/** A completed full sync from `status.history`. */
export interface RevisionHistoryEntry {
  deployedAt: string;
  /** One for each source: a commit, or a chart version. Empty for a sync from local files. */
  revisions: string[];
  sources: AppSource[];
}

export interface ResourceResult {
  ref: ResourceRef;
  /** `Synced`, `SyncFailed`, `Pruned` or `PruneSkipped`. */
  status?: string;
  message: string;
  hookType?: string;
  hookPhase?: string;
  syncPhase?: string;
}

export interface SyncOperation {
  phase: string;
  message: string;
  startedAt?: string;
  finishedAt?: string;
  revisions: string[];
  sources: AppSource[];
  syncOptions: string[];
  /** The operation synced only selected resources, as self-heal does. */
  isPartial: boolean;
  /** The operation synced local manifests (`argocd app sync --local`). */
  isLocal: boolean;
  dryRun: boolean;
  automated: boolean;
  selfHealAttempts: number;
  results: ResourceResult[];
}

export interface AppCondition {
  type: string;
  message: string;
}

/** The fields of an Application that determine whether it needs a scan. */
export interface AppStatus extends AppId {
  /** Undefined before Argo CD 3.5, whose list cannot select this field. */
  project?: string;
  sync: SyncStatus;
  operation?: Pick<SyncOperation, 'phase' | 'startedAt'>;
}

/** The fields of an Application that the core reads. */
export interface ObservedApp extends AppId {
  project: string;
  uid?: string;
  createdAt?: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  destination: { cluster: string; namespace: string };
  sync: SyncStatus;
  health: string;
  sources: AppSource[];
  /** The app uses `spec.sources`, even with a single entry. */
  isMultiSource: boolean;
  /** The target state comes from a branch that the source hydrator writes. */
  isHydrated?: boolean;
  /** The source that the hydrator renders, which is the one that users edit. */
  drySource?: AppSource;
  /** One for each source: `Directory`, `Helm`, `Kustomize` or `Plugin`. */
  sourceTypes: string[];
  /** The revisions that were compared, one for each source. */
  revisions: string[];
  syncOptions: string[];
  /** Whether `spec.syncPolicy` exists, which determines the JSON Patch that adds a sync option. */
  hasSyncPolicy?: boolean;
  automated?: { selfHeal: boolean; prune: boolean };
  managedNamespaceMetadata?: JsonObject;
  ignoreDifferences: IgnoreRule[];
  /** The resource that manages this Application and would revert a direct edit to it. */
  owner?: { kind: 'ApplicationSet' | 'Application'; name: string; namespace: string; source?: AppSource };
  conditions: AppCondition[];
  /** Oldest first. */
  history: RevisionHistoryEntry[];
  /** Argo CD may have removed older entries from `history`. */
  isHistoryTruncated?: boolean;
  /** The time of Argo CD's last comparison. */
  comparedAt?: string;
  operation?: SyncOperation;
}

export function isEmptyRule(rule: IgnoreRule): boolean {
  return RULE_LIST_KEYS.every((list) => !rule[list]?.length);
}
