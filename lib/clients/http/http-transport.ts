import http from 'node:http';
import { isIP } from 'node:net';
import { pipeline } from 'node:stream';
import { createGunzip, gunzipSync } from 'node:zlib';
import { getProxyForUrl } from 'proxy-from-env';
import { isLoopback } from '#lib/utils/loopback.ts';
import { createSetupError } from '#lib/importers/argocd/errors.ts';
import type { Endpoint } from '../login/endpoint.ts';
import type { Transport, TransportResponse } from './transport.ts';

/** Deflate expands by a factor of at most about 1,000, so this many bytes cannot exceed a response size limit. */
const MAX_SYNC_GUNZIP_BYTES = 2 ** 15;
/** Each chunk is parsed in one task, which must not delay a server's other requests. */
const GUNZIP_CHUNK_BYTES = 2 ** 17;

/** Uses `node:http`, because loading `fetch` or undici would dominate the run time of a command on one app. */
export async function createHttpTransport(endpoint: Endpoint): Promise<Transport> {
  const url = new URL(endpoint.serverUrl);
  const isSecure = url.protocol === 'https:';
  const protocol = isSecure ? await import('node:https') : http;
  const verifyPeer =
    isSecure && !endpoint.insecure && endpoint.caCertificate
      ? (await import('./certificate-pinning.ts')).createPeerVerifier(endpoint.serverUrl, endpoint.caCertificate)
      : undefined;
  const rejectUnauthorized = !endpoint.insecure && !verifyPeer;
  const tls = isSecure ? { ...(await createTlsOptions(url, endpoint)), rejectUnauthorized } : {};
  const agent = (await createProxyAgent(url)) ?? new protocol.Agent({ keepAlive: true, maxCachedSessions: 0 });

  return ({ method, path, query, headers, body, signal }) =>
    new Promise((resolve, reject) => {
      const requestUrl = `${endpoint.serverUrl}${path}${query?.size ? `?${query}` : ''}`;
      // If a proxy needs the Authorization header, the token is sent as gRPC metadata, as `argocd` does.
      const token = endpoint.headers.authorization && headers?.authorization?.replace(/^Bearer /, '');
      const allHeaders = {
        'user-agent': 'syncsift',
        ...headers,
        ...(token && { 'grpc-metadata-token': token }),
        ...endpoint.headers,
      };
      const request = protocol.request(requestUrl, { method, headers: allHeaders, agent, signal, ...tls }, (response) =>
        resolve(toTransportResponse(response)),
      );
      request.on('error', reject);
      if (verifyPeer) verifyPeer(request, () => request.end(body));
      else request.end(body);
      // A proxy that never responds to CONNECT leaves the request without a socket to destroy.
      const rejectOnAbort = () => reject(signal.reason);
      signal.addEventListener('abort', rejectOnAbort);
      request.on('close', () => signal.removeEventListener('abort', rejectOnAbort));
    });
}

function toTransportResponse(message: http.IncomingMessage): TransportResponse {
  const response = { status: message.statusCode ?? 0, headers: message.headers, body: message };
  return message.headers['content-encoding'] === 'gzip' ? { ...response, body: decompressBody(message) } : response;
}

/** Streams only a large body, because a zlib stream for each of hundreds of small ones costs more than the decompression. */
async function* decompressBody(message: http.IncomingMessage): AsyncGenerator<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of message.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk);
    byteCount += chunk.length;
    if (byteCount > MAX_SYNC_GUNZIP_BYTES) break;
  }
  if (byteCount <= MAX_SYNC_GUNZIP_BYTES) return yield gunzipSync(Buffer.concat(chunks), { chunkSize: 2 ** 16 });
  const gunzip = createGunzip({ chunkSize: GUNZIP_CHUNK_BYTES });
  gunzip.write(Buffer.concat(chunks));
  // `pipeline` destroys `gunzip` with any error, which its iterator then throws.
  yield* pipeline(message, gunzip, () => {});
}

async function createTlsOptions({ hostname }: URL, { caCertificate, clientCertificate }: Endpoint) {
  const { createSecureContext, rootCertificates } = await import('node:tls');
  try {
    return {
      secureContext: createSecureContext({
        ca: caCertificate && [...rootCertificates, caCertificate],
        ...clientCertificate,
      }),
      // Node would otherwise check the certificate against a Host header.
      servername: isIP(hostname.replace(/[[\]]/g, '')) ? '' : hostname,
    };
  } catch (error) {
    const hint = 'Check that --client-crt and --client-crt-key are a pair, and that the key has no passphrase.';
    throw createSetupError(`The client certificate cannot be used (${(error as Error).message}). ${hint}`);
  }
}

async function createProxyAgent(url: URL): Promise<http.Agent | undefined> {
  const proxySetting = isLoopback(url.hostname) ? '' : getProxyForUrl(url.href);
  if (!proxySetting) return undefined;
  // As in Go, a proxy without a scheme uses plain HTTP, and a SOCKS proxy resolves the host name.
  const hasOwnScheme = Object.values(process.env).includes(proxySetting);
  const proxy = (hasOwnScheme ? proxySetting : proxySetting.replace(/^\w+:/, 'http:')).replace(/^socks5:/, 'socks5h:');
  if (!URL.canParse(proxy)) throw createSetupError('HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not a valid URL.');
  if (proxy.startsWith('socks'))
    return new (await import('socks-proxy-agent')).SocksProxyAgent(proxy, { keepAlive: true });
  return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { keepAlive: true });
}
