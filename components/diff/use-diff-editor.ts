import { useEffect, useLayoutEffect, useState, useSyncExternalStore, type RefObject } from 'react';
import { useDarkMode } from '#components/ui/use-dark-mode.ts';
import type { DiffEditor } from './monaco/diff-editor.ts';
import { readEditorText } from './monaco/editor-text.ts';
import { loadEditor } from './monaco/load-editor.ts';
import type { DiffTableRow, RowOptions } from './build-rows.ts';

// Lets the table paint first, and skips Monaco while the user moves quickly through resources.
const EDITOR_DELAY_MS = 120;

const getWideViewportQuery = () => matchMedia('(width >= 48rem)');

function subscribeToViewport(notify: () => void) {
  const query = getWideViewportQuery();
  query.addEventListener('change', notify);
  return () => query.removeEventListener('change', notify);
}

/** Overlays Monaco on the table in `scrollerRef` after `EDITOR_DELAY_MS`. Narrow viewports show only the table. */
export function useDiffEditor(
  scrollerRef: RefObject<HTMLElement | null>,
  rows: DiffTableRow[],
  layout: RowOptions['layout'],
): void {
  const isWideViewport = useSyncExternalStore(
    subscribeToViewport,
    () => getWideViewportQuery().matches,
    () => false,
  );
  const isDark = useDarkMode();
  const [editor, setEditor] = useState<DiffEditor>();

  useEffect(() => {
    if (!isWideViewport) return;
    // If Monaco fails to load, the table remains usable.
    const startEditor = () =>
      loadEditor()
        .then(({ getDiffEditor }) => getDiffEditor())
        .then(setEditor, () => {});
    const timer = setTimeout(startEditor, EDITOR_DELAY_MS);
    return () => clearTimeout(timer);
  }, [isWideViewport]);

  useEffect(() => editor?.applyTheme(isDark), [editor, isDark]);

  useLayoutEffect(() => {
    const scroller = scrollerRef.current;
    const table = scroller?.firstElementChild;
    if (!editor || !isWideViewport || !scroller || !table) return;
    const layoutEditor = () => scroller.contains(editor.element) && editor.layoutViewport(scroller, table);
    let timer: ReturnType<typeof setTimeout> | undefined;

    const detachEditor = () => {
      clearTimeout(timer);
      timer = undefined;
      delete scroller.dataset.editor;
      if (scroller.contains(editor.element)) editor.element.remove();
    };
    // Also fires once on `observe`. A resize changes line wrapping, so the editor text is rebuilt.
    const resizeObserver = new ResizeObserver(() => {
      detachEditor();
      const currentTimer = (timer = setTimeout(async () => {
        if (!(await editor.showDiff(readEditorText(table), layout)) || timer !== currentTimer) return;
        scroller.append(editor.element);
        scroller.dataset.editor = '';
        layoutEditor();
      }, EDITOR_DELAY_MS));
    });
    resizeObserver.observe(table);
    resizeObserver.observe(scroller);
    scroller.addEventListener('scroll', layoutEditor);
    return () => {
      resizeObserver.disconnect();
      scroller.removeEventListener('scroll', layoutEditor);
      detachEditor();
    };
  }, [editor, isWideViewport, rows, layout, scrollerRef]);
}
