import { describe, test } from 'vitest';
import { runCli } from '#test/cli.ts';
import { startFaultInjectionProxy } from '#test/fault-injection-proxy.js';
import { startReplay } from '#test/replay/server.ts';

const FLEET = { recordings: ['autoscaled-replicas', 'chart-version-raised'] };
const SINGLE_DIFF_URL = /autoscaled-replicas\/managed-resources/;

/** Neither app has a failing verdict, so only an injected fault can cause a non-zero exit code. */
async function startProxiedReplay({ onTestFinished }, fleet = FLEET) {
  const replay = await startReplay(fleet);
  const proxy = await startFaultInjectionProxy(replay);
  onTestFinished(() => Promise.all([proxy.close(), replay.close()]));
  return { replay, proxy, runTriage: (...args) => runCli(['triage', ...args], { replay: proxy, clockSpeed: 20 }) };
}

describe.concurrent('triage under faults', () => {
  test.for([
    ['refused', 'the connection was refused'],
    ['reset', 'closed before the response was complete'],
    ['cut-off', 'closed before the response was complete'],
    ['half-json', 'truncated'],
    ['other-json', 'does not match the API schema'],
    ['html', 'returned an HTML page'],
    ['login-redirect', 'redirects to https://login.example.com/start,'],
    ['rate-limit', 'is rate limiting requests'],
    ['bad-gateway', 'HTTP 502'],
    ['server-error', 'HTTP 500'],
    ['expired-token', 'argocd login'],
    ['too-large', 'larger than the limit'],
  ])('reports %s on the list request, and exits 2', async ([fault, expectedMessage], context) => {
    const { proxy, runTriage } = await startProxiedReplay(context);
    await proxy.injectFault(fault, { only: /applications/ });
    const { code, json, stderr } = await runTriage('--json');
    context.expect({ code, json }).toEqual({ code: 2, json: { errors: [context.expect.anything()] } });
    context.expect(stderr).toContain(expectedMessage);
    context.expect(stderr).not.toContain(proxy.token);
  });

  test('times out when there is no response', async (context) => {
    const { proxy, runTriage } = await startProxiedReplay(context);
    await proxy.injectFault('silence');
    const { code, stderr } = await runTriage('--timeout', '0.2');
    context
      .expect({ code, stderr })
      .toEqual({ code: 2, stderr: context.expect.stringContaining('did not respond within 0.2 s') });
  });

  test.for(['reset', 'rate-limit', 'bad-gateway'])(
    'retries after a transient %s and then succeeds',
    async (fault, context) => {
      const { proxy, runTriage } = await startProxiedReplay(context);
      await proxy.injectFault(fault, { only: SINGLE_DIFF_URL, times: 2 });
      context.expect(await runTriage('--json')).toMatchObject({ code: 0, json: { apps: { length: 2 } } });
      context.expect(proxy.faultedUrls).toHaveLength(2);
    },
  );

  test.for(['cut-off', 'cache-lost', 'expired-token'])(
    'reports the other apps as incomplete after %s on one app',
    async (fault, context) => {
      const { proxy, runTriage } = await startProxiedReplay(context);
      await proxy.injectFault(fault, { only: SINGLE_DIFF_URL });
      const { code, stdout, stderr } = await runTriage();
      context.expect(code).toBe(2);
      context.expect(stdout).toMatch(/^Incomplete: 1 app .*1 pending/);
      context.expect(stderr).toContain('argocd/autoscaled-replicas: ');
    },
  );

  test.for(['bad-gateway', 'expired-token'])('exits 2 after %s on an evidence request', async (fault, context) => {
    const { proxy, runTriage } = await startProxiedReplay(context, { recordings: ['three-causes-at-once'] });
    await proxy.injectFault(fault, { only: /\/(manifests|events)\?/ });
    const { code, json } = await runTriage('three-causes-at-once', '--json');
    context.expect(code).toBe(2);
    context.expect(json.apps[0].gaps).not.toEqual([]);
  });

  test.for(['cache-lost', 'bad-gateway'])(
    'stops the scan early after %s on every diff request',
    async (fault, context) => {
      const { proxy, runTriage } = await startProxiedReplay(context, { ...FLEET, apps: 100 });
      await proxy.injectFault(fault, { only: /managed-resources/ });
      context.expect(await runTriage('--json')).toMatchObject({ code: 2, json: { apps: [], errors: { length: 100 } } });
      context.expect(new Set(proxy.faultedUrls).size).toBeLessThan(40);
    },
  );

  test('reports an app that was deleted after the list as skipped', async (context) => {
    const { replay, runTriage } = await startProxiedReplay(context);
    replay.beforeResponse = (url) => SINGLE_DIFF_URL.test(url) && replay.remove('autoscaled-replicas');
    const { code, json } = await runTriage('--json');
    context
      .expect({ code, skipped: json.skipped })
      .toMatchObject({ code: 0, skipped: [{ app: 'argocd/autoscaled-replicas' }] });
  });
});
