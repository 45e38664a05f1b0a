import { useDeferredValue, useSyncExternalStore, type ReactNode } from 'react';

const subscribeToNothing = () => () => {};

/** Mounts `children` after the rest of the page, in a render that yields to painting. Server HTML always has them. */
export function DeferredMount({ children }: { children: ReactNode }) {
  const isServerRendered = useSyncExternalStore(
    subscribeToNothing,
    () => false,
    () => true,
  );
  return useDeferredValue(true, isServerRendered) && children;
}
