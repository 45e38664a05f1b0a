import { ArgoCdError, isArgoCdError } from '#lib/importers/argocd/errors.ts';
import {
  compileResponseSchema,
  parseResponse,
  type ArgoCdResponse,
  type RESPONSE_SCHEMAS,
} from '#lib/importers/argocd/response-schemas.ts';
import type { AppFilter, RequestPriority } from '#lib/model/application-source.ts';
import { SYSTEM_CLOCK, type Clock } from '#lib/utils/clock.ts';
import { createHtmlResponseError, mapHttpStatusError, mapNetworkError } from './error-mapping.ts';
import { decodeGrpcResponse, encodeGrpcFrame, GRPC_WEB_CONTENT_TYPE, type GrpcResult } from './grpc-web.ts';
import { readJsonItems } from './json-items.ts';
import { getRequestQueue } from './request-queue.ts';
import {
  MAX_RESPONSE_BYTES,
  readResponseBytes,
  readResponseLines,
  readResponseText,
  type Transport,
  type TransportResponse,
} from './transport.ts';

export interface ConnectionConfig {
  /** Scheme, host and root path, with no trailing slash. */
  serverUrl: string;
  transport: Transport;
  token?: string;
  /** Returns the currently saved token. Called after Argo CD rejects `token`. */
  reloadToken?: () => string | undefined;
  timeoutSeconds?: number;
  /** The user is on another machine, so reports name Argo CD by its public URL instead of `serverUrl`. */
  isRemoteUser?: boolean;
  /** The default filter of every app list and watch. */
  appFilter?: AppFilter;
  clock?: Clock;
}

export type QueryParameters = Record<string, string | string[] | undefined>;

type SchemaName = keyof typeof RESPONSE_SCHEMAS;
type ListSchemaName = 'list' | 'statuses' | 'appIds' | 'managedResources';
export type ResponseItem<Name extends ListSchemaName> = NonNullable<ArgoCdResponse<Name>['items']>[number];

const JSON_REQUEST_HEADERS = { accept: 'application/json', 'accept-encoding': 'gzip' };
/** A list of apps can be larger than other responses, because each app is reduced as it arrives. */
const MAX_APP_LIST_BYTES = 1000 * 2 ** 20;
const MIN_ITEMS_TO_COMPILE = 500;
const DEFAULT_TIMEOUT_SECONDS = 30;
const RETRY_DELAYS_MS = [200, 800];
/** A smaller difference from the `Date` header can be latency or rounding. */
const MIN_CLOCK_SKEW_MS = 60_000;
const MAX_RETRY_AFTER_MS = 10_000;
// Argo CD sends a keep-alive every 15 s, but only after the first event.
const STREAM_IDLE_TIMEOUT_MS = 45_000;

/** Sends queued requests with a timeout, and converts every failure to an `ArgoCdError`. */
export class HttpClient {
  readonly #connection: ConnectionConfig;
  #token: string | undefined;
  #tokenVersion = 0;
  #clockSkewMs = 0;

  constructor(connection: ConnectionConfig) {
    this.#connection = connection;
    this.#token = connection.token;
  }

  get hasToken(): boolean {
    return Boolean(this.#token);
  }

  /** Incremented when `reloadToken` loads another token. */
  get tokenVersion(): number {
    return this.#tokenVersion;
  }

  /** How far the server's clock is ahead of this machine's, according to the last `Date` response header. */
  get clockSkewMs(): number {
    return this.#clockSkewMs;
  }

  /** Loads the saved token, and returns whether it differs from `rejectedToken`. */
  reloadToken(rejectedToken = this.#token): boolean {
    const token = this.#connection.reloadToken?.() ?? this.#token;
    if (token !== this.#token) this.#tokenVersion += 1;
    this.#token = token;
    return this.#token !== rejectedToken;
  }

  getWithRetry<Name extends SchemaName>(
    schemaName: Name,
    path: string,
    query: QueryParameters,
    priority: RequestPriority,
  ) {
    return this.#runWithRetry(() => this.getWithoutRetry(schemaName, path, query, priority));
  }

  /** Like `getWithRetry`, but streams the response's `items` and keeps only what `mapItem` returns. */
  getItems<Name extends ListSchemaName, Result>(
    schemaName: Name,
    path: string,
    query: QueryParameters,
    priority: RequestPriority,
    mapItem: (item: ResponseItem<Name>) => Result,
  ): Promise<Result[]> {
    const maxBytes = schemaName === 'managedResources' ? MAX_RESPONSE_BYTES : MAX_APP_LIST_BYTES;
    return this.#runWithRetry(() =>
      this.#getJson(path, query, priority, async (response) => {
        const results: Result[] = [];
        const addItems = (json: string) => {
          if (results.length >= MIN_ITEMS_TO_COMPILE) compileResponseSchema(schemaName);
          for (const item of this.#parseJson(schemaName, json).items ?? []) results.push(mapItem(item));
        };
        const envelope = await readJsonItems(response, maxBytes, (json) => addItems(`{"metadata":{},"items":${json}}`));
        // Throws if the response was truncated or is not from Argo CD.
        addItems(envelope);
        return results;
      }),
    );
  }

  async #runWithRetry<Result>(request: () => Promise<Result>): Promise<Result> {
    const { clock = SYSTEM_CLOCK } = this.#connection;
    for (const defaultDelayMs of RETRY_DELAYS_MS) {
      const token = this.#token;
      try {
        return await request();
      } catch (error) {
        if (!isArgoCdError(error)) throw error;
        if (error.kind === 'unauthenticated' && this.reloadToken(token)) continue;
        const delayMs = error.retryAfterMs ?? defaultDelayMs;
        // A retry after a timeout or a cache miss would add to the load that caused it.
        const isRetryable = error.isTransient && error.kind !== 'timeout' && error.kind !== 'not-cached';
        if (!isRetryable || delayMs > MAX_RETRY_AFTER_MS) throw error;
        await clock.sleep(delayMs);
      }
    }
    return request();
  }

  getWithoutRetry<Name extends SchemaName>(
    schemaName: Name,
    path: string,
    query: QueryParameters,
    priority: RequestPriority,
  ) {
    return this.#getJson(path, query, priority, async (response) =>
      this.#parseJson(schemaName, await readResponseText(response)),
    );
  }

  #parseJson<Name extends SchemaName>(schemaName: Name, text: string): ArgoCdResponse<Name> {
    if (/^\s*</.test(text)) throw createHtmlResponseError(this.#connection.serverUrl);
    return parseResponse(schemaName, text);
  }

  #getJson<Result>(
    path: string,
    query: QueryParameters,
    priority: RequestPriority,
    readBody: (response: TransportResponse) => Promise<Result>,
  ) {
    const { serverUrl } = this.#connection;
    return this.#runWithTimeout(priority, async (signal) => {
      const response = await this.#sendRequest(path, query, JSON_REQUEST_HEADERS, signal);
      const skewMs = Date.parse(response.headers.date ?? '') - Date.now();
      this.#clockSkewMs = Math.abs(skewMs) >= MIN_CLOCK_SKEW_MS ? skewMs : 0;
      if (response.status !== 200) throw mapHttpStatusError(serverUrl, response, await readResponseText(response));
      return readBody(response);
    });
  }

  /** Calls a unary method over gRPC-web. Resolves to undefined if the response is not gRPC-web. */
  callGrpcWeb(method: string, message: Uint8Array, priority: RequestPriority): Promise<GrpcResult | undefined> {
    return this.#runWithTimeout(priority, async (signal) => {
      const headers = { 'content-type': GRPC_WEB_CONTENT_TYPE, 'x-grpc-web': '1' };
      const response = await this.#sendRequest(method, {}, headers, signal, encodeGrpcFrame(message));
      return decodeGrpcResponse(response.headers, await readResponseBytes(response));
    });
  }

  #runWithTimeout<Result>(priority: RequestPriority, request: (signal: AbortSignal) => Promise<Result>) {
    const { serverUrl, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = this.#connection;
    return getRequestQueue(serverUrl).enqueue(priority, async (): Promise<Result> => {
      const controller = new AbortController();
      const timer = setTimeout(() => controller.abort(), timeoutSeconds * 1000);
      try {
        return await request(controller.signal);
      } catch (error) {
        const hasTimedOut = controller.signal.aborted;
        controller.abort();
        if (!hasTimedOut) throw mapNetworkError(serverUrl, error);
        throw new ArgoCdError(
          'timeout',
          `Argo CD at ${serverUrl} did not respond within ${timeoutSeconds} s. Check that it is running and not overloaded, or increase --timeout.`,
        );
      } finally {
        clearTimeout(timer);
      }
    });
  }

  /** Yields the data of each server-sent event. A stream bypasses the request queue, because it would never free its slot. */
  async *streamEvents(path: string, query: QueryParameters, signal: AbortSignal): AsyncGenerator<string> {
    const { serverUrl } = this.#connection;
    const controller = new AbortController();
    let idleTimer: ReturnType<typeof setTimeout> | undefined;
    const restartIdleTimer = () => {
      clearTimeout(idleTimer);
      idleTimer = setTimeout(() => controller.abort(), STREAM_IDLE_TIMEOUT_MS);
    };
    try {
      const headers = { accept: 'text/event-stream' };
      const response = await this.#sendRequest(path, query, headers, AbortSignal.any([signal, controller.signal]));
      if (response.status !== 200) {
        throw mapHttpStatusError(serverUrl, response, (await readResponseText(response)).replace(/^data: /, ''));
      }
      if (response.headers['content-type']?.includes('html')) throw createHtmlResponseError(serverUrl);
      restartIdleTimer();
      for await (const line of readResponseLines(response)) {
        restartIdleTimer();
        if (line.startsWith('data: ')) yield line.slice('data: '.length);
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!controller.signal.aborted) throw mapNetworkError(serverUrl, error);
      throw new ArgoCdError(
        'timeout',
        `No watch event was received from ${serverUrl} for ${STREAM_IDLE_TIMEOUT_MS / 1000} s.`,
      );
    } finally {
      clearTimeout(idleTimer);
      controller.abort();
    }
  }

  #sendRequest(
    path: string,
    query: QueryParameters,
    headers: Record<string, string>,
    signal: AbortSignal,
    body?: Uint8Array<ArrayBuffer>,
  ) {
    const entries = Object.entries(query).flatMap(([key, values = []]) => [values].flat().map((value) => [key, value]));
    return this.#connection.transport({
      method: body ? 'POST' : 'GET',
      body,
      path,
      query: new URLSearchParams(entries),
      headers: { ...headers, ...(this.#token && { authorization: `Bearer ${this.#token}` }) },
      signal,
    });
  }
}
