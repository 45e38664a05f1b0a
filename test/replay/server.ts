import http, { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import {
  createErrorResponse,
  getRecordedResponse,
  reconcileApplications,
  type Recording,
} from '#lib/clients/demo/recorded-api.ts';
import { getNestedArray, getNestedObject, getNestedString, type Json, type JsonObject } from '#lib/json/json.ts';
import { listenOnLoopback } from '../loopback-server.ts';
import { generateFleet, getAppName, indexByAppName, DEFAULT_FLEET_NAMES, resolveRecording } from './recordings.ts';
import { selectFields } from './select-fields.ts';

interface Account {
  token: string;
  username: string;
  password?: string;
  /** The projects that the account can read. Undefined means all projects. */
  projects?: string[];
}

export interface ReplayOptions {
  /** Recordings or their names. The first one supplies the server's version and settings. */
  recordings?: (string | Recording)[];
  /** Repeats the recordings to generate a fleet of this many apps. */
  apps?: number;
  /** In a generated fleet, one app in this many is not Synced. */
  outOfSyncEvery?: number;
  /** Remove an account from `replay.accounts` to revoke its token. */
  accounts?: Account[];
  /** Overrides `spec.project` by app name, as in `{ 'in-sync': 'shop' }`. */
  projects?: Record<string, string>;
  /** Responds to an invalid token with an empty app list instead of a 401. */
  anonymous?: boolean;
  /** Lets `fields=` select `spec.project` in the app list, as from Argo CD 3.5. */
  canSelectProject?: boolean;
  /** Keeps `reconciledAt` recent. Without it, the dashboard's background scan skips the recorded apps. */
  isReconciling?: boolean;
  /** Response latency in milliseconds. */
  delay?: number;
  rootPath?: string;
  tls?: https.ServerOptions;
  port?: number;
}

interface WatchStream {
  response: ServerResponse;
  account: Account;
  query: URLSearchParams;
}

const ADMIN_ACCOUNT = { token: 'admin.replay.token', username: 'admin', password: 'admin-password' };

function canReadApp(account: Account | undefined, application: Json): boolean {
  if (!account) return false;
  return account.projects?.includes(getNestedString(application, 'spec', 'project') ?? '') ?? true;
}

/** Starts a mock Argo CD API server on loopback that serves recordings. */
export async function startReplay(options: ReplayOptions = {}) {
  const { apps, outOfSyncEvery = 10, projects = {}, anonymous = false, delay = 0, rootPath = '', tls, port } = options;
  const recordings = (options.recordings ?? DEFAULT_FLEET_NAMES).map(resolveRecording);
  const fleet = indexByAppName(apps ? generateFleet(recordings, apps, outOfSyncEvery) : recordings);
  const streams = new Set<WatchStream>();
  let activeRequestCount = 0;

  function getRecording(name: string): Recording {
    const recording = fleet.get(name);
    if (!recording) throw new Error(`The replay server has no app named ${name}.`);
    return recording;
  }

  async function getResponseBody(
    request: IncomingMessage,
    path: string,
    query: URLSearchParams,
    account: Account | undefined,
  ): Promise<JsonObject> {
    if (path === '/api/version') return recordings[0]!.version;
    if (path === '/api/v1/settings') {
      // Argo CD returns these two fields only to an authenticated caller.
      const { settings } = recordings[0]!;
      return account ? settings : { ...settings, controllerNamespace: null, resourceOverrides: null };
    }
    if (path === '/api/v1/session/userinfo') return account ? { loggedIn: true, username: account.username } : {};
    if (path === '/api/v1/session' && request.method === 'POST') {
      const { username, password } = (await json(request)) as Partial<Account>;
      const match = replay.accounts.find((entry) => entry.username === username && entry.password === password);
      return match ? { token: match.token } : createErrorResponse(401, 'Invalid username or password');
    }
    if (!account && !anonymous) {
      const message = request.headers.authorization ? 'invalid session: token is expired' : 'no session information';
      return createErrorResponse(401, message);
    }
    const body = getRecordedResponse(fleet, path, query);
    if (options.isReconciling) reconcileApplications(body);
    if (path === '/api/v1/applications') {
      const items = getNestedArray(body, 'items').filter((application) => canReadApp(account, application));
      return selectFields({ ...body, items }, query.get('fields'), {
        isAppList: true,
        canSelectProject: options.canSelectProject,
      });
    }
    // Only an account that reads all projects can read an ApplicationSet.
    if (path.startsWith('/api/v1/applicationsets/') && account && !account.projects) return body;
    const recording = fleet.get(path.split('/')[4] ?? '');
    // With `project`, Argo CD reports a missing app as 404 to an account that could have read it.
    const project = query.get('project');
    if (!recording && project && account && (account.projects?.includes(project) ?? true)) {
      return createErrorResponse(404, `applications.argoproj.io "${path.split('/')[4]}" not found`);
    }
    const isAllowed = recording && canReadApp(account, recording.application);
    return isAllowed ? body : createErrorResponse(403, 'permission denied');
  }

  async function handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url = '', headers } = request;
    replay.requests.push(`${method} ${url}`);
    replay.lastHeaders = headers;
    const { pathname, searchParams: query } = new URL(url, 'http://replay');
    if (!pathname.startsWith(`${rootPath}/api/`)) {
      // Argo CD serves its web UI on every path outside the API.
      response.setHeader('content-type', 'text/html').end('<html>');
      return;
    }
    const path = pathname.slice(rootPath.length);
    const requestToken = headers['grpc-metadata-token'] ?? /^Bearer (.*)/.exec(headers.authorization ?? '')?.[1];
    const account = replay.accounts.find(({ token }) => token === requestToken);
    if (path === '/api/v1/stream/applications' && account) {
      const stream = { response: response.setHeader('content-type', 'text/event-stream'), account, query };
      streams.add(stream);
      response.on('close', () => streams.delete(stream));
      return;
    }
    replay.maxConcurrentRequests = Math.max(replay.maxConcurrentRequests, ++activeRequestCount);
    replay.beforeResponse?.(url);
    if (delay) await sleep(delay);
    const { httpStatus = 200, ...body } = await getResponseBody(request, path, query, account);
    activeRequestCount -= 1;
    const acceptsGzip = headers['accept-encoding']?.includes('gzip');
    response.writeHead(Number(httpStatus), {
      'content-type': 'application/json',
      ...(acceptsGzip && { 'content-encoding': 'gzip' }),
    });
    response.end(acceptsGzip ? gzipSync(JSON.stringify(body), { level: 1 }) : JSON.stringify(body));
  }

  function emitWatchEvent(type: 'ADDED' | 'MODIFIED' | 'DELETED', { application }: Recording) {
    for (const { response, account, query } of streams) {
      const event = selectFields({ result: { type, application } }, query.get('fields'));
      if (canReadApp(account, application)) response.write(`data: ${JSON.stringify(event)} \n\n\n`);
    }
  }

  for (const [name, project] of Object.entries(projects)) {
    getNestedObject(getRecording(name).application, 'spec').project = project;
  }
  const server = tls ? https.createServer(tls, handleRequest) : http.createServer(handleRequest);
  const listener = await listenOnLoopback(server, port);
  const accounts: Account[] = options.accounts ?? [{ ...ADMIN_ACCOUNT }];
  const replay = {
    ...listener,
    server: `127.0.0.1:${listener.port}`,
    accounts,
    token: accounts[0]?.token,
    /** The request log, as `GET /path?query`. */
    requests: [] as string[],
    lastHeaders: undefined as IncomingHttpHeaders | undefined,
    maxConcurrentRequests: 0,
    /** A hook that runs before each response is built. */
    beforeResponse: undefined as ((url: string) => void) | undefined,
    getOpenStreamCount: () => streams.size,
    /** Calls `mutate` with the app's recording, then emits a watch event unless `silently` is set. */
    update(name: string, mutate: (recording: Recording) => void, { silently = false } = {}) {
      mutate(getRecording(name));
      if (!silently) emitWatchEvent('MODIFIED', getRecording(name));
    },
    add(recording: Recording) {
      fleet.set(getAppName(recording), recording);
      emitWatchEvent('ADDED', recording);
    },
    remove(name: string) {
      emitWatchEvent('DELETED', getRecording(name));
      fleet.delete(name);
    },
    dropStreams: () => streams.forEach(({ response }) => response.destroy()),
  };
  return replay;
}
