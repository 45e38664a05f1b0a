import { getGlobalSingleton } from './global-singleton.ts';

/** A time source that tests can replace, so that they do not wait for real delays. */
export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  sleep(durationMs: number): Promise<void>;
}

/** A preloaded module can register another clock for the whole process. */
export const SYSTEM_CLOCK = getGlobalSingleton('clock', (): Clock => ({
  now: () => Date.now(),
  sleep: (durationMs) => new Promise((resolve) => setTimeout(resolve, durationMs)),
}));
