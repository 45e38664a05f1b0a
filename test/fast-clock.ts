// Preloaded into a CLI or dashboard process, so that its retry delays pass in a fraction of the time.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from '#lib/utils/clock.ts';
import { getGlobalSingleton } from '#lib/utils/global-singleton.ts';

const speed = Number(new URL(import.meta.url).searchParams.get('speed'));
const startedAt = Date.now();

getGlobalSingleton('clock', (): Clock => ({
  now: () => startedAt + (Date.now() - startedAt) * speed,
  sleep: (durationMs) => sleep(durationMs / speed),
}));
