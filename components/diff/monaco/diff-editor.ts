import { waitForIdle } from '#components/ui/idle-tasks.ts';
import type { EditorText } from './editor-text.ts';
import { GUTTER_WIDTH, ROW_HEIGHT } from './dimensions.ts';
import { changesByModel, monaco, getBaseEditorOptions, initializeMonaco } from './setup.ts';
import { applyTheme } from './theme.ts';
import type { RowOptions } from '../build-rows.ts';

// In the inline layout, Monaco keeps this much of the original editor visible.
const INLINE_ORIGINAL_WIDTH_PX = 5;
/** Rows rendered above and below the viewport, because native scrolling runs ahead of Monaco. */
const OVERSCAN_ROWS = 12;

export type DiffEditor = ReturnType<typeof createDiffEditor>;

let sharedEditor: DiffEditor | undefined;

/** Returns the tab's single editor. Creating an editor is slow, and replacing its model is fast. */
export async function getDiffEditor(): Promise<DiffEditor> {
  await initializeMonaco();
  return (sharedEditor ??= createDiffEditor());
}

function createDiffEditor() {
  const element = document.createElement('div');
  element.className = 'diff-editor';
  // Screen readers use the table beneath the editor, which also has the verdicts.
  element.ariaHidden = 'true';
  const editor = monaco.editor.createDiffEditor(element, {
    ...getBaseEditorOptions(),
    readOnly: true,
    automaticLayout: false,
    domReadOnly: true,
    tabIndex: -1,
    lineNumbers: 'off',
    renderIndicators: false,
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
    renderOverviewRuler: false,
    enableSplitViewResizing: false,
    useInlineViewWhenSpaceIsLimited: false,
    scrollbar: {
      vertical: 'hidden',
      horizontal: 'hidden',
      verticalScrollbarSize: 0,
      horizontalScrollbarSize: 0,
      handleMouseWheel: false,
    },
  });
  const modifiedEditor = editor.getModifiedEditor();
  // Monaco scrolls on its own to follow a selection.
  modifiedEditor.onDidScrollChange(({ scrollTop }) => {
    element.style.top = `${scrollTop}px`;
    modifiedEditor.setScrollLeft(0);
  });
  let currentViewModel: monaco.editor.IDiffEditorViewModel | undefined;
  let latestRequestId = 0;

  function disposeViewModel(viewModel: typeof currentViewModel) {
    viewModel?.dispose();
    viewModel?.model.original.dispose();
    viewModel?.model.modified.dispose();
  }

  return {
    element,
    applyTheme,

    /** Resolves to false if a later call superseded this one. */
    async showDiff({ lines, noiseLineNumbers, changes }: EditorText, layout: RowOptions['layout']): Promise<boolean> {
      const requestId = ++latestRequestId;
      const original = createModel(lines.live, noiseLineNumbers.live);
      const modified = createModel(lines.desired, noiseLineNumbers.desired);
      changesByModel.set(modified, changes);
      const viewModel = editor.createViewModel({ original, modified });
      await Promise.all([viewModel.waitForDiff(), waitForIdle()]);
      if (requestId !== latestRequestId) {
        disposeViewModel(viewModel);
        return false;
      }
      const isSplit = layout === 'split';
      editor.updateOptions({
        renderSideBySide: isSplit,
        lineDecorationsWidth: GUTTER_WIDTH - (isSplit ? 0 : INLINE_ORIGINAL_WIDTH_PX),
      });
      editor.getOriginalEditor().updateOptions({ glyphMargin: false });
      editor.setModel(viewModel);
      disposeViewModel(currentViewModel);
      currentViewModel = viewModel;
      await waitForIdle();
      return requestId === latestRequestId;
    },

    /** Sizes the editor to the visible part of `table`, so that rendering cost is independent of diff length. */
    layoutViewport(scroller: HTMLElement, table: Element) {
      const overscanHeight = OVERSCAN_ROWS * ROW_HEIGHT;
      const height = Math.min(table.clientHeight, scroller.clientHeight + 2 * overscanHeight);
      element.style.height = `${height}px`;
      editor.layout({ width: element.clientWidth, height });
      modifiedEditor.setScrollTop(Math.floor(scroller.scrollTop / ROW_HEIGHT) * ROW_HEIGHT - overscanHeight);
      element.style.top = `${modifiedEditor.getScrollTop()}px`;
    },
  };
}

function createModel(lines: string[], noiseLineNumbers: number[]) {
  const model = monaco.editor.createModel(lines.join('\n'), 'yaml');
  model.updateOptions({
    tabSize: 4,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  const createNoiseDecoration = (line: number) => ({
    range: new monaco.Range(line, 1, line, model.getLineMaxColumn(line)),
    options: { inlineClassName: 'diff-noise' },
  });
  model.deltaDecorations([], noiseLineNumbers.map(createNoiseDecoration));
  return model;
}
