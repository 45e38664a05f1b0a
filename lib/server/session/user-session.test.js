import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadRecording } from '#test/replay/recordings.ts';
import {
  advanceClock,
  clock,
  copyRecording,
  getDiffedAppNames,
  getHttpStatus,
  getStatuses,
  getView,
  RECORDINGS,
  replaceWithRecording,
  startHostedServer,
  startSession,
  toAppId,
  waitForScans,
  waitUntil,
} from '#test/server-session.js';
import { parseFleetQuery } from '#lib/api/fleet-query.ts';
import { streamAuditEvents } from '../views/audit-events.ts';
import { streamImpactEvents } from '../views/impact-events.ts';
import { UserSession } from './user-session.ts';

describe('background scans', () => {
  test('scans OutOfSync apps and Synced apps with rules automatically, and other apps on request', async () => {
    const { session, replay } = await startSession();
    await waitForScans(session);
    expect(await getStatuses(session)).toEqual({
      'autoscaled-replicas': 'noise',
      'scaled-by-hand': 'drift',
      'rule-hides-new-image': 'pending',
      'in-sync': 'unexamined',
      'unseen-hand-edits': 'unexamined',
    });
    expect((await getView(session)).overview.appsWithHiddenChanges.first).toEqual([toAppId('rule-hides-new-image')]);
    expect(getDiffedAppNames(replay)).toHaveLength(3);

    await session.scanAll(parseFleetQuery(''));
    await waitForScans(session);
    expect(await getStatuses(session)).toMatchObject({ 'in-sync': 'clean', 'unseen-hand-edits': 'drift' });

    replay.update('in-sync', replaceWithRecording('unseen-hand-edits'), { silently: true });
    await session.scanAll(parseFleetQuery(''));
    await waitUntil(() => getStatuses(session)).toMatchObject({ 'in-sync': 'drift' });
  });

  test('rescans only the changed app, and concurrent clients share one watch', async () => {
    const { session, replay } = await startSession();
    await Promise.all(Array.from({ length: 7 }, () => waitForScans(session)));
    replay.requests.length = 0;
    replay.update('autoscaled-replicas', replaceWithRecording('scaled-by-hand'));
    await waitUntil(() => getStatuses(session)).toMatchObject({ 'autoscaled-replicas': 'drift' });
    expect(new Set(getDiffedAppNames(replay))).toEqual(new Set(['autoscaled-replicas']));
    expect(replay.getOpenStreamCount()).toBe(1);
  });

  test('detects an edit without a watch event once the report expires', async () => {
    const { session, replay } = await startSession();
    await waitForScans(session);
    replay.update('autoscaled-replicas', replaceWithRecording('scaled-by-hand'), { silently: true });
    expect(await getStatuses(session)).toMatchObject({ 'autoscaled-replicas': 'noise' });
    advanceClock(4 * 60_000);
    await waitUntil(() => getStatuses(session)).toMatchObject({ 'autoscaled-replicas': 'drift' });
  });

  test('reports a failed scan as unreadable instead of noise, and recovers', async () => {
    const { session, replay, proxy } = await startSession();
    await waitForScans(session);
    await proxy.injectFault('html', { only: /autoscaled-replicas\/managed/ });
    replay.update('autoscaled-replicas', () => {});
    await waitUntil(() => getStatuses(session)).toMatchObject({
      'autoscaled-replicas': 'unreadable',
      'scaled-by-hand': 'drift',
    });
    await proxy.clearFault();
    advanceClock(5000);
    await waitUntil(() => getStatuses(session)).toMatchObject({ 'autoscaled-replicas': 'noise' });
  });

  test('pauses all scans after consecutive failures to get an Application', async () => {
    const { session, proxy } = await startSession({ apps: 200, outOfSyncEvery: 1 });
    await proxy.injectFault('bad-gateway', { only: /v1\/applications\/[\w-]+\?/ });
    await waitUntil(async () => (await getView(session)).overview.coverage.unreadable).toBeGreaterThan(5);
    expect((await getView(session)).overview.coverage.waiting).toBeGreaterThan(150);
  });

  test('keeps scanning other destinations when every diff of one destination fails', async () => {
    const createApps = (cluster, length) =>
      Array.from({ length }, (_, index) => {
        const recording = copyRecording('scaled-by-hand', `${cluster}-${index}`);
        recording.application.spec.destination = { name: cluster, namespace: 'shop' };
        return recording;
      });
    const { session, proxy } = await startSession({ recordings: [...createApps('down', 24), ...createApps('up', 4)] });
    await proxy.injectFault('cache-lost', { only: /down-\d+\/managed-resources/ });
    await waitForScans(session);
    expect((await getView(session)).overview.notSynced).toEqual({ unreadable: 24, drift: 4 });
    expect(proxy.faultedUrls.length).toBeLessThan(12);
  });

  test('the background scan skips an app with an old reconciledAt, and its page reads it', async () => {
    const app = toAppId('scaled-by-hand');
    const { session, replay } = await startSession({ recordings: [app.name], isReconciling: false });
    await waitForScans(session);
    expect((await getView(session)).table.rows).toMatchObject([
      { triageStatus: 'unreadable', message: expect.stringContaining('Open the app to read or refresh it') },
    ]);
    expect(replay.requests.join()).not.toMatch(/managed-resources|refresh=/);
    expect((await session.loadApp(app)).report.verdict).toBe('drift');
  });

  test('no read refreshes an app whose diff has expired, until refreshApp is called', async () => {
    const app = toAppId('scaled-by-hand');
    const recording = loadRecording(app.name);
    const { status } = recording.application;
    status.reconciledAt = new Date(Date.now() - 2 * 3600_000).toISOString();
    const { resources } = status;
    status.resources = resources.map((resource) => ({ ...resource, health: undefined }));
    const { session, replay } = await startSession({ recordings: [recording], isReconciling: false });
    await waitForScans(session);
    expect(await getStatuses(session)).toEqual({ [app.name]: 'unreadable' });
    expect(await getHttpStatus(session.loadApp(app))).toBe(409);
    expect(await Array.fromAsync(session.observeApps([app]))).toMatchObject([{ errorMessage: expect.any(String) }]);
    expect(replay.requests.join()).not.toMatch(/managed-resources|refresh=/);

    replay.beforeResponse = (url) => {
      if (url.includes('refresh='))
        Object.assign(status, { reconciledAt: new Date(clock.now()).toISOString(), resources });
    };
    await session.refreshApp(app);
    expect((await session.loadApp(app)).report.verdict).toBe('drift');
    expect(await getStatuses(session)).toEqual({ [app.name]: 'drift' });
  });
});

describe('list and watch', () => {
  test('applies ADDED and DELETED events', async () => {
    const { session, replay } = await startSession({ recordings: ['in-sync'] });
    await waitForScans(session);
    await waitUntil(replay.getOpenStreamCount).toBe(1);
    replay.add(loadRecording('scaled-by-hand'));
    replay.remove('in-sync');
    await waitUntil(() => getStatuses(session)).toEqual({ 'scaled-by-hand': 'drift' });
  });

  test.each([
    ['disconnects', (replay) => replay.dropStreams()],
    ['sends no event', () => advanceClock(30_000)],
  ])('detects a change when the watch %s', async (_, triggerRelist) => {
    const { session, replay } = await startSession();
    await waitForScans(session);
    replay.update('in-sync', replaceWithRecording('scaled-by-hand'), { silently: true });
    triggerRelist(replay);
    await waitUntil(() => getStatuses(session)).toMatchObject({ 'in-sync': 'drift' });
  });

  test.each(['refused', 'html', 'expired-token'])(
    'serves the last list as stale during the fault "%s"',
    async (fault) => {
      const { session, proxy } = await startSession();
      await waitForScans(session);
      const initialStatuses = await getStatuses(session);
      await proxy.injectFault(fault);
      await waitUntil(async () => (await getView(session)).stale?.message).toContain(proxy.server);
      expect(await getStatuses(session)).toEqual(initialStatuses);
      await proxy.clearFault();
      await waitUntil(async () => (await getView(session)).stale).toBeUndefined();
    },
  );

  test('an app filter applies to the list and the watch, but not to an app that is opened by name', async () => {
    const { client, replay } = await startSession({ projects: { 'scaled-by-hand': 'bank' } });
    const session = new UserSession(client.withAppFilter({ projects: ['bank'] }), { hosted: false, clock });
    onTestFinished(() => session.stop());
    expect((await session.listApps()).map(({ name }) => name)).toEqual(['scaled-by-hand']);
    await waitUntil(() => replay.requests.find((line) => line.includes('/stream/'))).toContain('projects=bank');
    expect((await session.loadApp(toAppId('in-sync'))).report.name).toBe('in-sync');
  });

  test('throws instead of returning an empty fleet when the first list fails', async () => {
    const { session, replay } = await startSession({ anonymous: true });
    replay.accounts = [];
    await expect(getView(session)).rejects.toThrow('argocd login');
  });
});

describe('loadApp', () => {
  const app = toAppId('autoscaled-replicas');

  test('scans once for repeated calls, and revalidates an old result', async () => {
    const { session, replay } = await startSession();
    const [first, second] = await Promise.all([session.loadApp(app), session.loadApp(app)]);
    expect(second.observation).toBe(first.observation);
    expect((await session.loadApp(app)).observation).toBe(first.observation);
    replay.update(app.name, replaceWithRecording('scaled-by-hand'), { silently: true });
    advanceClock(11_000);
    await waitUntil(async () => (await session.loadApp(app)).report.verdict).toBe('drift');
  });

  test('sets staleReason while revalidation fails, and returns 404 after deletion', async () => {
    const { session, replay, proxy } = await startSession();
    await session.loadApp(app);
    await waitForScans(session);
    await proxy.injectFault('html', { only: /managed-resources/ });
    advanceClock(11_000);
    await waitUntil(async () => (await session.loadApp(app)).staleReason).toContain(proxy.server);
    replay.remove(app.name);
    await waitUntil(() => getHttpStatus(session.loadApp(app))).toBe(404);
  });
});

describe('a 404 from a gateway', () => {
  test('marks the fleet and an open app as stale, not as deleted', async () => {
    const app = toAppId('scaled-by-hand');
    const { session, proxy } = await startSession();
    await Promise.all([waitForScans(session), session.loadApp(app)]);
    await proxy.injectFault('gateway-404');
    advanceClock(4 * 60_000);
    await waitUntil(async () => (await getView(session)).stale?.message).toContain('404');
    expect((await getView(session)).overview.total).toBe(RECORDINGS.length);
    await waitUntil(async () => (await session.loadApp(app)).staleReason).toContain('404');
    expect(await getHttpStatus(session.loadApp(toAppId('in-sync')))).toBe(502);
  });
});

describe('filters', () => {
  test.each([
    ['verdict=attention', ['scaled-by-hand', 'rule-hides-new-image']],
    ['verdict=attention&sync=Synced', ['rule-hides-new-image']],
    ['verdict=noise&q=in-cluster', ['autoscaled-replicas']],
    ['verdict=noise&project=other', []],
  ])('?%s lists %j', async (search, expectedNames) => {
    const { session } = await startSession();
    await waitForScans(session);
    const { table } = await getView(session, `?${search}`);
    expect(table.rows.map(({ name }) => name).toSorted()).toEqual(expectedNames.toSorted());
  });
});

describe('fleet-wide operations', () => {
  const observeAll = async (session) => Array.fromAsync(session.observeApps(await session.listApps()));

  test('reuse recent observations until they are invalidated', async () => {
    const { session, replay } = await startSession({ recordings: ['in-sync'] });
    await observeAll(session);
    await observeAll(session);
    expect(getDiffedAppNames(replay)).toEqual(['in-sync']);
    session.invalidateObservations();
    await observeAll(session);
    expect(getDiffedAppNames(replay)).toEqual(['in-sync', 'in-sync']);
  });

  test('report each app as failed, and drop its verdict, when permissions are revoked after the list', async () => {
    const { session, replay } = await startSession({ recordings: ['autoscaled-replicas'] });
    await waitForScans(session);
    replay.accounts[0].projects = [];
    expect(await observeAll(session)).toMatchObject([{ errorMessage: expect.stringContaining('applications, get') }]);
    expect(await getStatuses(session)).toEqual({ 'autoscaled-replicas': 'unreadable' });
  });

  test('fail with 403 instead of reporting no problems when no app is visible', async () => {
    const { session, replay } = await startSession();
    replay.accounts[0].projects = [];
    const { signal } = new AbortController();
    expect(await getHttpStatus(streamAuditEvents(session, true, signal))).toBe(403);
    expect(await getHttpStatus(streamImpactEvents(session, [], signal))).toBe(403);
  });

  test('fail instead of ending early when the session is stopped', async () => {
    const { session } = await startSession();
    const apps = await session.listApps();
    session.stop();
    expect(await getHttpStatus(Array.fromAsync(session.observeApps(apps)))).toBe(401);
  });
});

describe('hosted', () => {
  test('users of different projects see only their own apps', async () => {
    const { authenticate } = await startHostedServer();
    const [shop, bank] = [await authenticate('shop'), await authenticate('bank')];
    await Promise.all([waitForScans(shop), waitForScans(bank), bank.loadApp(toAppId('scaled-by-hand'))]);
    expect(await getStatuses(shop)).toEqual({ 'autoscaled-replicas': 'noise' });
    expect(JSON.stringify(await getView(shop))).not.toMatch(/bank|scaled-by-hand|manual-edit/);
    expect(await getHttpStatus(shop.loadApp(toAppId('scaled-by-hand')))).toBe(404);
  });

  test('a revoked permission takes effect within a minute without a watch event', async () => {
    const { authenticate, replay } = await startHostedServer();
    const shop = await authenticate('shop');
    await Promise.all([waitForScans(shop), shop.loadApp(toAppId('autoscaled-replicas'))]);
    replay.accounts[0].projects = [];
    advanceClock(60_000);
    expect(await getHttpStatus(shop.loadApp(toAppId('autoscaled-replicas')))).toBe(404);
    expect(await getStatuses(shop)).toEqual({});
  });

  test('rejects a revoked token within a minute and closes its watch', async () => {
    const { authenticate, replay } = await startHostedServer();
    await waitForScans(await authenticate('shop'));
    await waitUntil(replay.getOpenStreamCount).toBe(1);
    replay.accounts.shift();
    advanceClock(60_000);
    expect(await getHttpStatus(authenticate('shop'))).toBe(401);
    await waitUntil(replay.getOpenStreamCount).toBe(0);
  });

  test('serves no cached data once permissions cannot be verified', async () => {
    const { authenticate, proxy } = await startHostedServer();
    const shop = await authenticate('shop');
    await Promise.all([waitForScans(shop), shop.loadApp(toAppId('autoscaled-replicas'))]);
    await proxy.injectFault('html');
    advanceClock(60_000);
    expect(await getHttpStatus(getView(shop))).toBe(502);
    expect(await getHttpStatus(shop.loadApp(toAppId('autoscaled-replicas')))).toBe(502);
  });

  test('evicts a session after ten idle minutes and closes its watch', async () => {
    const { authenticate, replay } = await startHostedServer();
    const shop = await authenticate('shop');
    await waitForScans(shop);
    await waitUntil(replay.getOpenStreamCount).toBe(1);
    advanceClock(601_000);
    await expect.poll(() => authenticate('shop')).not.toBe(shop);
    await waitUntil(replay.getOpenStreamCount).toBe(0);
  });

  test('at the session limit, refuses a new user until another one is idle', async () => {
    const { authenticate } = await startHostedServer({ maxSessions: 1 });
    const shop = await authenticate('shop');
    await expect(authenticate('bank')).rejects.toMatchObject({
      status: 503,
      message: expect.stringContaining('limit of 1 active'),
    });
    advanceClock(121_000);
    await setTimeout(5);
    expect(await getHttpStatus(authenticate('invalid'))).toBe(401);
    await authenticate('bank');
    expect(await getHttpStatus(getView(shop))).toBe(401);
  });
});
