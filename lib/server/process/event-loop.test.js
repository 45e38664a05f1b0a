import { expect, onTestFinished, test, vi } from 'vitest';
import { waitForTimeSlice } from './event-loop.ts';

test('resumes callers in order, and lets other callbacks run after each time slice', async () => {
  let nowMs = 0;
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  onTestFinished(() => spy.mockRestore());
  const events = [];
  const runCaller = async (index) => {
    await waitForTimeSlice();
    if (index === 0) setImmediate(() => events.push('next iteration'));
    events.push(index);
    nowMs += 10;
  };
  await Promise.all([0, 1, 2, 3, 4].map(runCaller));
  expect(events).toEqual([0, 1, 2, 'next iteration', 3, 4]);
});
