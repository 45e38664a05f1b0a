import Link from 'next/link';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { preloadEditor } from '#components/diff/monaco/load-editor.ts';

/** A pointer that only passes over a row must not cause requests to Argo CD. */
const HOVER_PREFETCH_DELAY_MS = 60;
const IDLE_PREFETCH_DELAY_MS = 1000;

interface Props {
  href: string;
  /** Prefetches the page and Monaco without user input, which also caches the scripts of every app page. */
  shouldPrefetch: boolean;
  children: ReactNode;
}

/** A link to an app that prefetches its page on hover or focus. */
export function RowLink({ href, shouldPrefetch, children }: Props) {
  const [isPrefetching, setIsPrefetching] = useState(false);
  const hoverTimerRef = useRef<number>(undefined);
  const schedulePrefetch = () =>
    (hoverTimerRef.current = window.setTimeout(() => setIsPrefetching(true), HOVER_PREFETCH_DELAY_MS));
  const cancelPrefetch = () => {
    clearTimeout(hoverTimerRef.current);
    setIsPrefetching(false);
  };

  useEffect(() => {
    if (!shouldPrefetch) return;
    const idleTimer = setTimeout(() => {
      setIsPrefetching(true);
      // The router downloads the page's modules, and would evaluate them only after a click.
      import('../app/app-page.tsx').catch(() => {}).then(preloadEditor);
    }, IDLE_PREFETCH_DELAY_MS);
    return () => clearTimeout(idleTimer);
  }, [shouldPrefetch]);

  return (
    <Link
      data-row-link
      href={href}
      prefetch={isPrefetching}
      onPointerEnter={schedulePrefetch}
      onPointerLeave={cancelPrefetch}
      onFocus={schedulePrefetch}
      onBlur={cancelPrefetch}
      className="font-medium text-accent hover:underline"
    >
      {children}
    </Link>
  );
}
