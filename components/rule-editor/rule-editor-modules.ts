/* eslint-disable @typescript-eslint/no-require-imports -- Unlike `import()`, `require` defers a module within its chunk. */
import { evaluateDiffEditor } from '#components/diff/monaco/diff-editor-modules.ts';
import { runInIdleTasks } from '#components/ui/idle-tasks.ts';

/** Evaluates and initializes Monaco, and then the features that only the rule editor has. */
export async function evaluateRuleEditor(): Promise<typeof import('./monaco-rule-editor.ts')> {
  await evaluateDiffEditor();
  const { initializeMonaco }: typeof import('../diff/monaco/setup.ts') = require('../diff/monaco/setup.ts');
  await initializeMonaco();
  await runInIdleTasks([
    () => require('monaco-editor/features/hover/register'),
    () => require('monaco-editor/editor/contrib/suggest/browser/suggestController'),
  ]);
  return require('./monaco-rule-editor.ts');
}
