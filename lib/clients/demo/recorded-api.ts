import {
  getNestedField,
  getNestedArray,
  getNestedObject,
  getNestedString,
  type Json,
  type JsonObject,
} from '#lib/json/json.ts';

/** The recorded API responses for one app. An error response has an `httpStatus` key. */
export interface Recording {
  version: JsonObject;
  settings: JsonObject;
  application: JsonObject;
  managedResources: JsonObject;
  manifests: JsonObject;
  events: JsonObject;
  /** The ApplicationSet that generated the app. */
  applicationSet?: JsonObject;
  /** A second render of the same commit. */
  rerendered?: JsonObject;
  /** The `manifests` of other commits, keyed by revision, or by comma-separated revisions for several sources. */
  revisions?: JsonObject;
}

/** Argo CD's default, including jitter. */
const RECONCILIATION_INTERVAL_MS = 3 * 60_000;

/** Updates `reconciledAt` of each Application in `response` as a running controller does. Mutates the recordings. */
export function reconcileApplications(response: JsonObject): void {
  const now = new Date();
  for (const application of [response, ...getNestedArray(response, 'items')]) {
    const status = getNestedObject(application, 'status');
    const ageMs = now.getTime() - Date.parse(getNestedString(status, 'reconciledAt') ?? '');
    if (ageMs > RECONCILIATION_INTERVAL_MS) status.reconciledAt = now.toISOString().replace(/\.\d+/, '');
  }
}

export function createErrorResponse(httpStatus: number, message: string): JsonObject {
  return { httpStatus, error: message, message };
}

/** Returns the recorded response to a GET request, ignoring `fields`. `recordings` is keyed by the app's name. */
export function getRecordedResponse(
  recordings: Map<string, Recording>,
  path: string,
  query: URLSearchParams,
): JsonObject {
  if (path === '/api/v1/applications') {
    return { metadata: { resourceVersion: '1' }, items: listApplications(recordings, query) };
  }
  if (path.startsWith('/api/v1/applicationsets/')) {
    const sets = recordings.values().map(({ applicationSet }) => applicationSet);
    const applicationSet = sets.find((set) => set && path.endsWith(`/${getNestedString(set, 'metadata', 'name')}`));
    return applicationSet ?? createErrorResponse(403, 'permission denied');
  }
  const [, name = '', route = ''] = /^\/api\/v1\/applications\/([^/]+)(.*)/.exec(path) ?? [];
  const recording = recordings.get(name);
  if (!recording) return createErrorResponse(403, 'permission denied');
  const responsesByRoute: Record<string, () => Json | undefined> = {
    '': () => recording.application,
    '/managed-resources': () => recording.managedResources,
    '/events': () => recording.events,
    '/manifests': () => getRecordedManifests(recording, query),
  };
  const response = responsesByRoute[route]?.();
  return response ? getNestedObject(response) : createErrorResponse(501, 'this was not recorded');
}

function listApplications(recordings: Map<string, Recording>, query: URLSearchParams): JsonObject[] {
  const [name, namespace, projects] = [query.get('name'), query.get('appNamespace'), query.getAll('projects')];
  const labels = (query.get('selector')?.split(',') ?? []).map((term) => term.split(/==?/));
  return (name ? [recordings.get(name)] : [...recordings.values()])
    .flatMap((recording) => (recording ? [recording.application] : []))
    .filter(
      (app) =>
        (!namespace || getNestedField(app, 'metadata', 'namespace') === namespace) &&
        (projects.length === 0 || projects.includes(getNestedString(app, 'spec', 'project') ?? '')) &&
        labels.every(([key = '', value]) => getNestedField(app, 'metadata', 'labels', key) === value),
    );
}

function getRecordedManifests(recording: Recording, query: URLSearchParams): Json | undefined {
  const sync = getNestedObject(recording.application, 'status', 'sync');
  const compared = sync.revisions
    ? getNestedArray(sync, 'revisions').join()
    : (getNestedString(sync, 'revision') ?? '');
  const requested = query.getAll(sync.revisions ? 'revisions' : 'revision').join();
  if (!requested || requested === compared) return recording.manifests;
  if (compared.startsWith(requested)) return recording.rerendered ?? recording.manifests;
  return getNestedField(recording.revisions, requested, 'manifests');
}
