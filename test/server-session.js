import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { parseFleetQuery } from '#lib/api/fleet-query.ts';
import { ArgoCdClient } from '#lib/clients/argocd/client.ts';
import { findConnection } from '#lib/clients/login/find-connection.ts';
import { toApiError } from '#lib/server/http/errors.ts';
import { setServeSettings } from '#lib/server/process/serve-settings.ts';
import { SessionStore } from '#lib/server/session/session-store.ts';
import { UserSession } from '#lib/server/session/user-session.ts';
import { getFleetView } from '#lib/server/views/fleet-view.ts';
import { startFaultInjectionProxy } from './fault-injection-proxy.js';
import { loadRecording } from './replay/recordings.ts';
import { startReplay } from './replay/server.ts';

export const RECORDINGS = [
  'autoscaled-replicas',
  'scaled-by-hand',
  'in-sync',
  'unseen-hand-edits',
  'rule-hides-new-image',
];
export const toAppId = (name) => ({ namespace: 'argocd', name });

export async function startSession({ hosted = false, ...options } = {}) {
  clock.offsetMs = 0;
  const replay = await startReplay({ recordings: RECORDINGS, isReconciling: true, ...options });
  const proxy = await startFaultInjectionProxy(replay);
  const flags = { server: proxy.server, plaintext: true, authToken: hosted ? undefined : replay.token };
  const client = new ArgoCdClient({ ...(await findConnection(flags, {}, { useLoginFile: false })).connection, clock });
  setServeSettings({ client, hosted });
  const session = new UserSession(client, { hosted, clock });
  onTestFinished(() => Promise.all([session.stop(), proxy.close(), replay.close()]));
  return { replay, proxy, client, session };
}

export const getView = (session, search = '') => getFleetView(session, parseFleetQuery(search));
export const getStatuses = async (session) =>
  Object.fromEntries((await getView(session)).table.rows.map(({ name, triageStatus }) => [name, triageStatus]));
export const waitUntil = (getValue) => expect.poll(getValue, { timeout: 20_000, interval: 20 });
export const waitForScans = (session) =>
  waitUntil(async () => (await getView(session)).overview.coverage.waiting).toBe(0);
export const getHttpStatus = (promise) => promise.then(() => 200).catch((error) => toApiError(error).status);
export const getDiffedAppNames = ({ requests }) =>
  requests.flatMap((line) => /([\w-]+)\/managed-resources/.exec(line)?.[1] ?? []);
export const copyRecording = (name, newName) =>
  JSON.parse(JSON.stringify(loadRecording(name)).replaceAll(name, newName));
export const replaceWithRecording = (name) => (recording) =>
  Object.assign(recording, copyRecording(name, recording.application.metadata.name));

/** A running clock that `advanceClock` moves forward. `sleep` only yields, so that no test waits for a retry delay. */
export const clock = { offsetMs: 0, now: () => Date.now() + clock.offsetMs, sleep: () => setTimeout(10) };
export const advanceClock = (durationMs) => (clock.offsetMs += durationMs);

/** `projectsByUser` lists the projects that each user can read. Undefined means all projects. */
export async function startHostedServer({
  projectsByUser = { shop: ['shop'], bank: ['bank'] },
  maxSessions,
  ...options
} = {}) {
  const getToken = (username) => `${username}.a.b`;
  const accounts = Object.entries(projectsByUser).map(([username, projects]) => ({
    token: getToken(username),
    username,
    projects,
  }));
  const projects = { 'autoscaled-replicas': 'shop', 'scaled-by-hand': 'bank' };
  const { client, replay, proxy } = await startSession({ hosted: true, accounts, projects, ...options });
  const sessionStore = new SessionStore(client, { maxSessions, clock });
  const signOut = (username) => sessionStore.deleteSession(getToken(username));
  onTestFinished(() => Object.keys(projectsByUser).forEach(signOut));
  return { replay, proxy, signOut, authenticate: (username) => sessionStore.authenticate(getToken(username)) };
}
