/* eslint-disable @typescript-eslint/no-require-imports -- Unlike `import()`, `require` defers a module within its chunk. */
import { runInIdleTasks } from '#components/ui/idle-tasks.ts';

/** Evaluates Monaco from its dependencies up, at most about 500 kB in each task. */
export async function evaluateDiffEditor(): Promise<typeof import('./diff-editor.ts')> {
  await runInIdleTasks([
    () => require('monaco-editor/editor/common/config/editorOptions'),
    () => require('monaco-editor/base/browser/dom'),
    () => require('monaco-editor/editor/common/model/textModel'),
    () => require('monaco-editor/editor/browser/coreCommands'),
    () => require('monaco-editor/editor/browser/view'),
    () => require('monaco-editor/editor/browser/widget/codeEditor/codeEditorWidget'),
    () => require('monaco-editor/platform/list/browser/listService'),
    () => require('monaco-editor/editor/browser/widget/diffEditor/diffEditorWidget'),
    () => require('monaco-editor/editor/standalone/browser/standaloneServices'),
  ]);
  return require('./diff-editor.ts');
}
