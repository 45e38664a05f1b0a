import { test as base } from '@playwright/test';
import { startDashboard } from '#test/cli.ts';
import { startFaultInjectionProxy } from '#test/fault-injection-proxy.js';
import { DEFAULT_FLEET_NAMES } from '#test/replay/recordings.ts';
import { startReplay } from '#test/replay/server.ts';

export { expect } from '@playwright/test';

const SHARED_RECORDINGS = [...DEFAULT_FLEET_NAMES, 'incident-before-sync', 'restarted-empty-annotations'];
const FAULT_CLOCK_SPEED = 5;

/** Runs in the page, where each poll is an interval. */
function shortenIntervals(speed) {
  const { setInterval } = globalThis;
  globalThis.setInterval = (callback, delayMs) => setInterval(callback, delayMs / speed);
}

/**
 * `page.goto('/')` opens a shared dashboard of `SHARED_RECORDINGS`, which tests must not modify. `launch(options)` starts
 * a private one and resolves to `{ url, replay, proxy }`. `options` are those of `startReplay`, plus the CLI's `args`,
 * and `faulty` to add a fault injection proxy and to shorten the retry delays.
 */
export const test = base.extend({
  shared: [
    async ({}, provide) => {
      const replay = await startReplay({ recordings: SHARED_RECORDINGS, isReconciling: true });
      const dashboard = await startDashboard({ replay });
      await provide({ ...dashboard, replay });
      await Promise.all([dashboard.stop(), replay.close()]);
    },
    { scope: 'worker' },
  ],
  baseURL: ({ shared }, provide) => provide(shared.url),
  async launch({ context }, provide) {
    const cleanups = [];
    await provide(async ({ args = [], faulty = false, ...options } = {}) => {
      const replay = await startReplay({ isReconciling: true, ...options });
      const proxy = faulty ? await startFaultInjectionProxy(replay) : undefined;
      cleanups.push(replay.close, () => proxy?.close());
      const { server } = proxy ?? replay;
      const token = options.token ?? replay.token;
      const dashboard = await startDashboard({
        args,
        clockSpeed: faulty ? FAULT_CLOCK_SPEED : undefined,
        replay: { server, token: args.includes('--sign-in') ? '' : token },
      });
      cleanups.push(dashboard.stop);
      if (faulty) await context.addInitScript(shortenIntervals, FAULT_CLOCK_SPEED);
      return { ...dashboard, replay, proxy };
    });
    await Promise.all(cleanups.map((cleanup) => cleanup()));
  },
});
