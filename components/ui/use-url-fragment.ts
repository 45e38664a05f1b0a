import { useSyncExternalStore } from 'react';

function subscribeToFragment(onChange: () => void) {
  window.addEventListener('hashchange', onChange);
  return () => window.removeEventListener('hashchange', onChange);
}

/** Returns `location.hash`, or `serverValue` before hydration, because the server never receives the fragment. */
export function useUrlFragment(serverValue?: string): string | undefined {
  return useSyncExternalStore(
    subscribeToFragment,
    () => location.hash,
    () => serverValue,
  );
}
