import * as monaco from 'monaco-editor/editor';
import { LineRange } from 'monaco-editor/editor/common/core/ranges/lineRange';
import { StandaloneServices } from 'monaco-editor/editor/standalone/browser/standaloneServices';
import { IStandaloneThemeService } from 'monaco-editor/editor/standalone/common/standaloneTheme';
// Completion in the rule editor needs this service, which must be registered before any editor is created.
import 'monaco-editor/editor/contrib/suggest/browser/suggestMemory';
import 'monaco-editor/languages/definitions/yaml/register';
import { runInIdleTasks } from '#components/ui/idle-tasks.ts';
import type { EditorChange } from './editor-text.ts';
import { FONT_SIZE, ROW_HEIGHT } from './dimensions.ts';

export { monaco };

self.MonacoEnvironment = {
  getWorker: () => new Worker(new URL('./editor.worker.ts', import.meta.url), { type: 'module' }),
};

/** The changes for each modified model. They pair lines by field, whereas Monaco's diff pairs them by text. */
export const changesByModel = new WeakMap<monaco.editor.ITextModel, EditorChange[]>();

const diffProvider = {
  onDidChange: () => ({ dispose() {} }),
  async computeDiff(_: monaco.editor.ITextModel, model: monaco.editor.ITextModel) {
    const changes = (changesByModel.get(model) ?? []).map(({ live, desired }) => ({
      original: new LineRange(live.start, live.end),
      modified: new LineRange(desired.start, desired.end),
      innerChanges: [],
    }));
    return { changes, identical: changes.length === 0, quitEarly: false, moves: [] };
  },
};

let initialization: Promise<void> | undefined;

/** Must precede the first editor, which would otherwise do all of this in one long task. */
export function initializeMonaco(): Promise<void> {
  let warmUpEditor: monaco.editor.IStandaloneCodeEditor;
  return (initialization ??= runInIdleTasks([
    () => StandaloneServices.initialize({ diffProviderFactoryService: { createDiffProvider: () => diffProvider } }),
    // Adds a style sheet, which invalidates the style of every element.
    () => StandaloneServices.get(IStandaloneThemeService).registerEditorContainer(document.body),
    () => document.body.getBoundingClientRect(),
    // Measures the font, and then compiles the code of the model and the view.
    () =>
      (warmUpEditor = monaco.editor.create(document.createElement('div'), { ...getBaseEditorOptions(), model: null })),
    () => warmUpEditor.setModel(monaco.editor.createModel('', 'yaml')),
    () => {
      warmUpEditor.getModel()?.dispose();
      warmUpEditor.dispose();
    },
  ]));
}

export function getBaseEditorOptions() {
  return {
    automaticLayout: true,
    fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--font-mono'),
    fontSize: FONT_SIZE,
    lineHeight: ROW_HEIGHT,
    minimap: { enabled: false },
    overviewRulerLanes: 0,
    overviewRulerBorder: false,
    hideCursorInOverviewRuler: true,
    scrollBeyondLastLine: false,
    renderLineHighlight: 'none',
    guides: { indentation: false },
    bracketPairColorization: { enabled: false },
    glyphMargin: false,
    folding: false,
    // Use a `<textarea>` for input: assistive technology supports it, and it honors `tabIndex`.
    editContext: false,
  } satisfies monaco.editor.IEditorOptions & monaco.editor.IStandaloneEditorConstructionOptions;
}
