/** Resolves in a later task, after pending input, rendering and React updates. */
export function waitForIdle(): Promise<void> {
  // Safari has no `scheduler`.
  if (!globalThis.scheduler) return new Promise((resolve) => setTimeout(resolve));
  return scheduler.postTask(() => {}, { priority: 'background' });
}

/** Calls each of `steps` in a task of its own. */
export async function runInIdleTasks(steps: (() => unknown)[]): Promise<void> {
  for (const step of steps) {
    await waitForIdle();
    step();
  }
  await waitForIdle();
}
