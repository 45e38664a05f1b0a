import { expect, test } from 'vitest';
import { createApp } from '#test/intercepted-client.js';
import { getView, replaceWithRecording, startSession, waitForScans, waitUntil } from '#test/server-session.js';

const APP_COUNT = 160;
const LAST_APP_NAME = `app-${APP_COUNT - 1}`;
const createApps = () => Array.from({ length: APP_COUNT }, (_, index) => createApp(`app-${index}`));
const listGetRequests = ({ requests }) => requests.flatMap((line) => /applications\/([\w-]+)\?/.exec(line)?.[1] ?? []);

test('the first pass takes most Applications from one list', async () => {
  const { session, replay } = await startSession({ recordings: createApps() });
  await waitForScans(session);
  expect((await getView(session)).overview.notSynced).toEqual({ noise: APP_COUNT });
  expect(replay.requests.filter((line) => line === 'GET /api/v1/applications')).toHaveLength(1);
  expect(listGetRequests(replay)).not.toContain(LAST_APP_NAME);
});

test('gets an app that has changed since that list', async () => {
  const { session, replay } = await startSession({ recordings: createApps() });
  replay.beforeResponse = (url) => {
    if (url.includes('/app-100/managed-resources'))
      replay.update(LAST_APP_NAME, replaceWithRecording('scaled-by-hand'));
  };
  await waitUntil(async () => (await getView(session)).overview.notSynced).toEqual({ noise: APP_COUNT - 1, drift: 1 });
  expect(listGetRequests(replay)).toContain(LAST_APP_NAME);
});
