import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { getGlobalSingleton } from '#lib/utils/global-singleton.ts';

const TIME_SLICE_MS = 25;

/**
 * Resumes its callers in order, and only for one time slice in each iteration of the event loop. Otherwise the work for
 * every socket that is ready runs in one iteration, and a request such as `/healthz` waits for all of it.
 */
export async function waitForTimeSlice(): Promise<void> {
  const slice = getGlobalSingleton('time-slice', (): { startedAt?: number } => ({}));
  for (;;) {
    await yieldToEventLoop();
    if (slice.startedAt === undefined) {
      slice.startedAt = performance.now();
      setImmediate(() => (slice.startedAt = undefined));
      return;
    }
    if (performance.now() - slice.startedAt < TIME_SLICE_MS) return;
  }
}
