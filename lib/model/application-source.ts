import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { ApplicationSetListing } from './application-set.ts';
import type { AppId, AppStatus, ObservedApp } from './application.ts';
import type { SyncPlanSource } from './dry-run.ts';
import type { EvidenceKind, FetchedEvidence, ObservedResource, SystemSettings } from './observation.ts';
import type { SourceCapabilities, SourceOrigin } from './source-profiles.ts';

/** Without a `namespace`, the app is in Argo CD's own namespace. */
export interface AppSelector {
  name: string;
  namespace?: string;
}

export interface AppFilter {
  projects?: string[];
  /** A Kubernetes label selector. */
  selector?: string;
}

/**
 * - `foreground`: one app that the user asked for by name.
 * - `batch`: one of many apps in a command's scan.
 * - `background`: one of many apps in the dashboard's unattended scan.
 */
export type RequestPriority = 'foreground' | 'batch' | 'background';

export interface AppReadOptions {
  priority: RequestPriority;
  /**
   * Whether to read a diff that has probably expired from Argo CD's cache, which refreshes the app. If false, such a
   * read rejects with a `needs-refresh` error.
   */
  allowRefresh: boolean;
}

export interface EvidenceRequest {
  kind: EvidenceKind;
  /** The resource whose diagnosis needs the evidence. Undefined for the app as a whole. */
  resource?: ResourceRef;
}

/** Reads the state of one app. All results of one reader use the same Secret masks, so they can be compared. */
export interface AppReader {
  app: ObservedApp;
  system: SystemSettings;
  priority: RequestPriority;
  /** Evidence that this source cannot provide for any request, one sentence each. */
  evidenceWarnings: string[];
  /** False if a request for the `rendered` evidence would fail for this app. */
  canRenderTarget: boolean;
  readResources(): Promise<ObservedResource[]>;
  /** Finds the Application that deploys this one. */
  findParentApp(): Promise<ObservedApp['owner']>;
  /** Resolves to the evidence, or to a warning if it could not be read. Rejects if the login is no longer valid. */
  fetchEvidence(request: EvidenceRequest): Promise<EvidenceResponse>;
}

/** Applications that one list request returned, so they are older than the diffs that are read for them. */
export interface AppPrefetch {
  /** Resolves to undefined if the app must be opened with `ApplicationSource.openApp`, which also reports any error. */
  openApp(app: AppId, priority: RequestPriority): Promise<AppReader | undefined>;
  /** Lists again, and returns the `getAppKey` of each opened app that is not confirmed to be unchanged. */
  findChangedAppKeys(): Promise<Set<string>>;
}

export type EvidenceResponse =
  | { evidence: FetchedEvidence }
  /** `transientError` is set if a later request might succeed. */
  | { warning: string; transientError?: Error };

/** Where applications are read from. `lib/services` depends on this interface, not on a client. */
export interface ApplicationSource extends SyncPlanSource {
  readonly origin: SourceOrigin;
  readonly capabilities: SourceCapabilities;
  /** The current time on the source's clock, which its timestamps must be compared with. */
  getServerTime(): Date;
  /** Rejects if the login is not valid. */
  getSystemSettings(): Promise<SystemSettings>;
  /** Listed apps have no conditions, history or revisions. */
  listApps(filter?: AppFilter): Promise<ObservedApp[]>;
  /** Much faster than `listApps` in a large fleet. */
  listAppStatuses(filter?: AppFilter): Promise<AppStatus[]>;
  /** `apps` is empty if there is no such set, or if the user can read none of its apps. */
  getApplicationSet(id: AppId): Promise<ApplicationSetListing>;
  openApp(app: AppSelector, options: AppReadOptions): Promise<AppReader>;
  /** Resolves to undefined if opening `apps` one by one is faster. `listedCount` is the number that match `filter`. */
  prefetchApps(apps: readonly AppId[], listedCount: number, filter?: AppFilter): Promise<AppPrefetch | undefined>;
  /** True only if the source confirms that the app does not exist. Denied access is not a confirmation. */
  isAppDeleted(app: AppId & { project?: string }): Promise<boolean>;
}
