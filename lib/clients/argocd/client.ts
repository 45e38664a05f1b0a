import { toAppStatus, toObservedApp } from '#lib/importers/argocd/convert-application.ts';
import { ArgoCdError, isArgoCdError } from '#lib/importers/argocd/errors.ts';
import { parseResponse, validateResponse, type ArgoCdResponse } from '#lib/importers/argocd/response-schemas.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { createStateParser } from '#lib/importers/argocd/resource-states.ts';
import type { AppId, AppStatus, ObservedApp } from '#lib/model/application.ts';
import type {
  AppFilter,
  ApplicationSource,
  AppPrefetch,
  AppReader,
  AppReadOptions,
  AppSelector,
  RequestPriority,
} from '#lib/model/application-source.ts';
import type { ApplicationSetListing } from '#lib/model/application-set.ts';
import type { DryRunItem, DryRunResponse } from '#lib/model/dry-run.ts';
import type { SystemSettings } from '#lib/model/observation.ts';
import { getSourceCapabilities } from '#lib/model/source-profiles.ts';
import type { SyncConstraints } from '#lib/model/sync-constraints.ts';
import { SYSTEM_CLOCK, type Clock } from '#lib/utils/clock.ts';
import { createUnauthenticatedError, mapHttpStatusError } from '../http/error-mapping.ts';
import { HttpClient, type ConnectionConfig, type QueryParameters, type ResponseItem } from '../http/http-client.ts';
import type { Transport } from '../http/transport.ts';
import { prefetchApps } from './app-prefetch.ts';
import { createAppReader } from './app-reader.ts';
import { fetchApplicationSet } from './application-set.ts';
import { DestinationCircuitBreaker } from './destination-circuit-breaker.ts';
import { LIST_FIELDS, STATUS_FIELDS, STREAM_FIELDS } from './field-masks.ts';
import { RefreshGuard } from './refresh-guard.ts';
import { fetchRevisionManifests } from './rendered-manifests.ts';
import { toServerSettings, type ServerSettings } from './server-settings.ts';

export interface AppWatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  app: ObservedApp;
}

type AppRef = AppId & { project?: string };

const APPLICATIONS_PATH = '/api/v1/applications';
const SETTINGS_PATH = '/api/v1/settings';
/** Any `resourceVersion` disables the stream's initial event for each app. This value filters out no later event. */
const WATCH_RESOURCE_VERSION = '0';
const SETTINGS_TTL_MS = 60_000;

/** The Argo CD API for one user. Only `refreshApp` changes anything. */
export class ArgoCdClient implements ApplicationSource {
  readonly origin = 'argocd';
  readonly capabilities = getSourceCapabilities('argocd');
  readonly serverUrl: string;
  readonly transport: Transport;
  readonly #connection: ConnectionConfig;
  readonly #clock: Clock;
  readonly #http: HttpClient;
  readonly #circuitBreaker: DestinationCircuitBreaker;
  readonly #refreshGuard: RefreshGuard;
  #cachedSettings?: { promise: Promise<ServerSettings>; expiresAt: number };

  constructor(connection: ConnectionConfig) {
    this.serverUrl = connection.serverUrl;
    this.transport = connection.transport;
    this.#connection = connection;
    this.#clock = connection.clock ?? SYSTEM_CLOCK;
    this.#http = new HttpClient(connection);
    this.#circuitBreaker = new DestinationCircuitBreaker(this.#clock);
    this.#refreshGuard = new RefreshGuard({ now: () => this.getServerTime().getTime() });
  }

  /** Creates a client for a user who has signed in to a hosted syncsift. */
  withToken(token: string): ArgoCdClient {
    return new ArgoCdClient({ ...this.#connection, token, reloadToken: undefined, isRemoteUser: true });
  }

  /** Creates a client whose lists and watch default to `appFilter`. An app outside it can still be read by name. */
  withAppFilter(appFilter: AppFilter): ArgoCdClient {
    return new ArgoCdClient({ ...this.#connection, appFilter });
  }

  get hasAppFilter(): boolean {
    const { projects, selector } = this.#connection.appFilter ?? {};
    return Boolean(projects?.length || selector);
  }

  getServerTime(): Date {
    return new Date(Date.now() + this.#http.clockSkewMs);
  }

  async getUserInfo(): Promise<{ loggedIn: boolean; username: string }> {
    const { loggedIn, username } = await this.#http.getWithRetry('user', '/api/v1/session/userinfo', {}, 'foreground');
    return { loggedIn: Boolean(loggedIn), username: username ?? '' };
  }

  /** Throws if the token is invalid. With anonymous access enabled, such a token gets fewer apps instead of a 401. */
  async verifyLogin(): Promise<void> {
    if (!this.#http.hasToken || (await this.getUserInfo()).loggedIn) return;
    if (this.#http.reloadToken() && (await this.getUserInfo()).loggedIn) return;
    if (await this.#isAuthDisabled()) return;
    throw createUnauthenticatedError(this.serverUrl, 'the token has expired or is not valid');
  }

  /** For a caller that is not logged in. The settings include `controllerNamespace` for it only under `--disable-auth`. */
  async #isAuthDisabled(): Promise<boolean> {
    return Boolean((await this.#http.getWithRetry('settings', SETTINGS_PATH, {}, 'foreground')).controllerNamespace);
  }

  getSettings(): Promise<ServerSettings> {
    const now = this.#clock.now();
    if (this.#cachedSettings && now < this.#cachedSettings.expiresAt) return this.#cachedSettings.promise;
    const promise = this.#fetchSettings();
    this.#cachedSettings = { promise, expiresAt: now + SETTINGS_TTL_MS };
    promise.catch(() => (this.#cachedSettings = undefined));
    return promise;
  }

  async getSystemSettings(): Promise<SystemSettings> {
    return (await this.getSettings()).system;
  }

  async #fetchSettings(): Promise<ServerSettings> {
    const fetchResponses = () =>
      Promise.all([
        this.#http.getWithRetry('settings', SETTINGS_PATH, {}, 'foreground'),
        this.#http.getWithRetry('version', '/api/version', {}, 'foreground'),
      ]);
    const { tokenVersion } = this.#http;
    // With an invalid token, the settings omit the system rules instead of returning 401.
    const [login, responses] = [this.verifyLogin(), fetchResponses()];
    await Promise.allSettled([login, responses]);
    await login;
    const [settings, version] = await (tokenVersion === this.#http.tokenVersion ? responses : fetchResponses());
    // A hosted syncsift usually connects to an in-cluster address that its users cannot reach.
    const publicUrl = this.#connection.isRemoteUser ? settings.url?.replace(/\/+$/, '') : undefined;
    return toServerSettings(settings, version, publicUrl && URL.canParse(publicUrl) ? publicUrl : this.serverUrl);
  }

  listApps(filter?: AppFilter): Promise<ObservedApp[]> {
    return this.mapApps((app) => app, filter);
  }

  /** Lists the apps and keeps only what `mapApp` returns, so that inline Helm values do not accumulate in memory. */
  mapApps<Result>(mapApp: (app: ObservedApp) => Result, filter?: AppFilter): Promise<Result[]> {
    return this.#fetchList('list', LIST_FIELDS, filter, (item) => mapApp(toObservedApp(item)));
  }

  listAppStatuses(filter?: AppFilter): Promise<AppStatus[]> {
    return this.#fetchList('statuses', STATUS_FIELDS, filter, toAppStatus);
  }

  async #fetchList<Name extends 'list' | 'statuses', Result>(
    schemaName: Name,
    paths: string[],
    filter: AppFilter | undefined,
    mapItem: (item: ResponseItem<Name>) => Result,
  ) {
    const fields = paths.map((path) => `items.${path}`).join();
    await this.verifyLogin();
    const { projects, selector } = filter ?? this.#connection.appFilter ?? {};
    const query = { projects, selector, fields };
    const apps = await this.#http.getItems(schemaName, APPLICATIONS_PATH, query, 'foreground', mapItem);
    if (apps.length > 0 || this.#http.hasToken) return apps;
    if ((await this.getUserInfo()).loggedIn || (await this.#isAuthDisabled())) return apps;
    throw createUnauthenticatedError(
      this.serverUrl,
      'there is no token, and no matching app is visible to anonymous users',
    );
  }

  /** Yields changes from now on. Argo CD can drop events, so list again periodically and when the stream ends. */
  async *watchApps(signal: AbortSignal): AsyncGenerator<AppWatchEvent> {
    const fields = ['error', 'result.type', ...STREAM_FIELDS.map((field) => `result.application.${field}`)].join();
    const query = { resourceVersion: WATCH_RESOURCE_VERSION, ...this.#connection.appFilter, fields };
    for await (const data of this.#http.streamEvents('/api/v1/stream/applications', query, signal)) {
      const { result, error } = parseResponse('streamFrame', data);
      if (error) throw mapHttpStatusError(this.serverUrl, { status: error.http_code, headers: {} }, data);
      const { type } = result ?? {};
      if (result && (type === 'ADDED' || type === 'MODIFIED' || type === 'DELETED')) {
        yield { type, app: toObservedApp(result.application) };
      }
    }
  }

  getApplicationSet(id: AppId): Promise<ApplicationSetListing> {
    return fetchApplicationSet(this.#http, id);
  }

  async openApp(app: AppSelector, { priority, allowRefresh }: AppReadOptions): Promise<AppReader> {
    const [system, application] = await Promise.all([this.getSystemSettings(), this.getApplication(app, priority)]);
    const refreshGuard = allowRefresh ? undefined : this.#refreshGuard;
    return createAppReader(this, application, system, { priority, refreshGuard });
  }

  prefetchApps(apps: readonly AppId[], listedCount: number, filter?: AppFilter): Promise<AppPrefetch | undefined> {
    return prefetchApps(this, apps, listedCount, filter);
  }

  /** Lists whole Applications, which lack only the health of each resource. */
  async streamApplications(
    shouldInclude: (app: AppId) => boolean,
    onApplication: (application: ArgoCdResponse<'application'>) => void,
    filter?: AppFilter,
  ): Promise<void> {
    const { projects, selector } = filter ?? this.#connection.appFilter ?? {};
    await this.#http.getItems('appIds', APPLICATIONS_PATH, { projects, selector }, 'batch', (item) => {
      if (shouldInclude(item.metadata)) onApplication(validateResponse('application', item));
    });
  }

  async getApplication(app: AppSelector, priority: RequestPriority): Promise<ArgoCdResponse<'application'>> {
    try {
      return await this.#http.getWithRetry('application', getAppPath(app), { appNamespace: app.namespace }, priority);
    } catch (error) {
      if (!isArgoCdError(error) || !['forbidden', 'not-found', 'rejected'].includes(error.kind)) throw error;
      const namespace = app.namespace ?? (await this.getSystemSettings()).controllerNamespace;
      return this.#findApplicationInList({ name: app.name, namespace }, priority);
    }
  }

  /** Argo CD rejects a get of an app whose project does not exist, but still lists the app. A list is slower. */
  async #findApplicationInList({ name, namespace }: AppId, priority: RequestPriority) {
    const findInList = async () => {
      const query = { name, appNamespace: namespace };
      const { items } = await this.#http.getWithRetry('list', APPLICATIONS_PATH, query, priority);
      return items?.find(({ metadata }) => metadata.name === name && (!namespace || metadata.namespace === namespace));
    };
    // `verifyLogin` may load a newer token.
    const application = (await findInList()) ?? (await this.verifyLogin().then(findInList));
    if (application) return application;
    throw new ArgoCdError(
      'not-found',
      `App ${namespace}/${name} was not found, or access is denied. Reading an app needs the "applications, get" permission; \`argocd app list\` shows the apps that you can read.`,
    );
  }

  /**
   * Without `project`, Argo CD returns 403 both for a missing app and for denied access. With it, a missing app is a
   * 404 if the user could have read it (`getAppEnforceRBAC`). The project `*` matches a policy that covers all projects.
   */
  async isAppDeleted({ name, namespace, project = '*' }: AppRef): Promise<boolean> {
    try {
      await this.#http.getWithRetry('application', getAppPath({ name }), { appNamespace: namespace, project }, 'batch');
      return false;
    } catch (error) {
      if (!isArgoCdError(error)) throw error;
      return error.kind === 'not-found' && error.message.includes(`applications.argoproj.io "${name}" not found`);
    }
  }

  /** Refreshes the app if its diff is not cached. See `RefreshGuard`. */
  async getManagedResources(app: ObservedApp, priority: RequestPriority): Promise<ArgoCdResponse<'managedResources'>> {
    const { cluster } = app.destination;
    if (priority !== 'foreground') this.#circuitBreaker.assertClosed(cluster);
    const path = `${getAppPath(app)}/managed-resources`;
    const readItems = () => this.#http.getItems('managedResources', path, getAppQuery(app), priority, (item) => item);
    return { items: await this.#circuitBreaker.track(cluster, readItems) };
  }

  /** Never sends `noCache`, which would replace the render that Argo CD deploys next. See `rendered-manifests.ts`. */
  getManifests(app: ObservedApp, revisions: string[], priority: RequestPriority) {
    // Argo CD silently ignores the parameters for the other kind of app.
    const revisionQuery: QueryParameters = app.isMultiSource
      ? { revisions, sourcePositions: revisions.map((_, index) => String(index + 1)) }
      : { revision: revisions[0] };
    const query = { ...getAppQuery(app), ...revisionQuery };
    return this.#http.getWithRetry('manifests', `${getAppPath(app)}/manifests`, query, priority);
  }

  listEvents(app: AppRef, priority: RequestPriority) {
    return this.#http.getWithRetry('events', `${getAppPath(app)}/events`, getAppQuery(app), priority);
  }

  /** Reading a project needs a permission of its own, so each part is optional. */
  async getSyncConstraints(app: ObservedApp, priority: RequestPriority): Promise<SyncConstraints> {
    const projectPath = `/api/v1/projects/${encodeURIComponent(app.project)}`;
    const ignoreError = () => undefined;
    const [windows, project] = await Promise.all([
      this.#http
        .getWithoutRetry('syncWindows', `${getAppPath(app)}/syncwindows`, getAppQuery(app), priority)
        .catch(ignoreError),
      this.#http.getWithoutRetry('project', projectPath, {}, priority).catch(ignoreError),
    ]);
    return { canSync: windows?.canSync, project: project?.spec };
  }

  /** Stores nothing, but calls the cluster's admission webhooks, so it runs only on a user's request. */
  async dryRun(app: ObservedApp, items: DryRunItem[]): Promise<DryRunResponse> {
    const { callServerSideDiff } = await import('./server-side-diff.ts');
    return callServerSideDiff(this.#http, app, items);
  }

  async renderRevision(appId: AppId, repoURL: string, revision: string): Promise<JsonObject[]> {
    // A listed app lacks the source types, which decide whether the revision is safe to request.
    const [system, application] = await Promise.all([this.getSystemSettings(), this.getApplication(appId, 'batch')]);
    const app = toObservedApp(application);
    return fetchRevisionManifests(
      { client: this, app, system, priority: 'batch', parseStates: createStateParser() },
      repoURL,
      revision,
    );
  }

  /** A write, so it is called only on a user's click and never retried. Resolves when the refresh has completed. */
  async refreshApp(app: AppRef): Promise<void> {
    const query = { ...getAppQuery(app), refresh: 'normal' };
    await this.#http.getWithoutRetry('application', getAppPath(app), query, 'foreground');
  }
}

function getAppPath({ name }: AppSelector): string {
  // Kubernetes' name syntax, which also prevents path traversal.
  if (/^[a-z0-9][a-z0-9.-]*$/.test(name)) return `${APPLICATIONS_PATH}/${name}`;
  throw new ArgoCdError('not-found', `${JSON.stringify(name)} is not a valid app name.`);
}

function getAppQuery({ namespace, project }: AppRef): QueryParameters {
  return { appNamespace: namespace, project };
}
