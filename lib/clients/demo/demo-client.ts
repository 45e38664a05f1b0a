import { once } from 'node:events';
import { getNestedObject, type JsonObject } from '#lib/json/json.ts';
import { ArgoCdClient } from '../argocd/client.ts';
import type { Transport } from '../http/transport.ts';
import { DEMO_APPS } from './apps.ts';
import { getRecordedResponse, reconcileApplications, type Recording } from './recorded-api.ts';

const TIMESTAMP_PATTERN = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g;
const MINUTES_BETWEEN_APPS = 1;

/** Creates the production client with an in-memory transport that serves the demo recordings. */
export async function createDemoClient(): Promise<ArgoCdClient> {
  const entries = await Promise.all(DEMO_APPS.map(loadDemoApp));
  return new ArgoCdClient({
    serverUrl: 'https://argocd.example.com',
    transport: createRecordedTransport(new Map(entries), { isReconciling: true }),
  });
}

/** Without `isReconciling`, each app keeps its recorded `reconciledAt`, so a background scan skips it. */
export function createRecordedTransport(recordings: Map<string, Recording>, { isReconciling = false } = {}): Transport {
  const [firstRecording] = recordings.values();
  const staticResponses: Record<string, JsonObject | undefined> = {
    '/api/version': firstRecording?.version,
    '/api/v1/settings': firstRecording?.settings,
    '/api/v1/session/userinfo': { loggedIn: true, username: 'demo' },
  };
  return async ({ path, query = new URLSearchParams(), signal }) => {
    if (path.startsWith('/api/v1/stream/')) {
      // Recordings never change, and Argo CD sends no response headers before the first event.
      if (!signal.aborted) await once(signal, 'abort');
      throw signal.reason;
    }
    const { httpStatus = 200, ...body } = staticResponses[path] ?? getRecordedResponse(recordings, path, query);
    if (isReconciling) reconcileApplications(body);
    return { status: Number(httpStatus), headers: {}, body: [Buffer.from(JSON.stringify(body))] };
  };
}

async function loadDemoApp([file, name, project, cluster]: (typeof DEMO_APPS)[number], index: number) {
  const { default: recorded } = (await import(`./recordings/${file}.json`)) as { default: Recording };
  const text = JSON.stringify(recorded).replaceAll(file, name);
  const recording = JSON.parse(
    shiftTimestamps(Date.now() - (index + 1) * MINUTES_BETWEEN_APPS * 60_000, text),
  ) as Recording;
  const [metadata, spec] = [
    getNestedObject(recording.application, 'metadata'),
    getNestedObject(recording.application, 'spec'),
  ];
  metadata.labels = { team: project, environment: cluster.replace(/-.*/, '') };
  Object.assign(spec, { project, destination: { name: cluster, namespace: name } });
  return [name, recording] as const;
}

/** Shifts every timestamp in `text` so that `reconciledAt` equals `endTime`, which keeps ages independent of the date. */
function shiftTimestamps(endTime: number, text: string): string {
  const recordedAt = Date.parse(/"reconciledAt":"([^"]+)"/.exec(text)?.[1] ?? '');
  return text.replace(TIMESTAMP_PATTERN, (time) =>
    new Date(Date.parse(time) + endTime - recordedAt).toISOString().replace(/\.\d+/, ''),
  );
}
