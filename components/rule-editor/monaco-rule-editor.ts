import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/snippet/register';
import 'monaco-editor/features/wordOperations/register';
import { monaco, getBaseEditorOptions } from '#components/diff/monaco/setup.ts';
import { applyTheme } from '#components/diff/monaco/theme.ts';
import type { PathSuggestion } from '#lib/services/rules/editor-hints.ts';
import type { SimulateRulesResponse } from '#lib/services/rules/simulate-rules.ts';
import { getCompletions } from './completions.ts';

export type MonacoRuleEditor = ReturnType<typeof createMonacoRuleEditor>;

export function createMonacoRuleEditor(container: HTMLElement, onTextChange: (text: string) => void) {
  const editor = monaco.editor.create(container, {
    ...getBaseEditorOptions(),
    language: 'yaml',
    ariaLabel: 'Ignore rules to simulate',
    tabSize: 2,
    // Tab moves focus out of the editor, for keyboard navigation. New lines are indented automatically.
    tabFocusMode: true,
    lineNumbersMinChars: 4,
    lineDecorationsWidth: 12,
    padding: { top: 8 },
    wordWrap: 'on',
    wrappingIndent: 'indent',
    autoClosingBrackets: 'never',
    autoClosingQuotes: 'never',
    fixedOverflowWidgets: true,
    wordBasedSuggestions: 'off',
    quickSuggestions: false,
    acceptSuggestionOnEnter: 'smart',
  });
  const model = editor.getModel()!;
  let paths: PathSuggestion[] = [];
  let isInitialized = false;
  let isSettingText = false;
  editor.onDidChangeModelContent(() => isSettingText || onTextChange(editor.getValue()));
  editor.addCommand(
    monaco.KeyCode.Escape,
    () => container.closest<HTMLElement>('[tabindex]')?.focus(),
    '!suggestWidgetVisible',
  );

  const completionProvider = monaco.languages.registerCompletionItemProvider('yaml', {
    triggerCharacters: ['/', '.'],
    provideCompletionItems(_, { lineNumber, column }) {
      const { startOffset, items } = getCompletions(model.getLinesContent().slice(0, lineNumber), paths);
      const range = new monaco.Range(
        lineNumber,
        Math.min(startOffset + 1, column),
        lineNumber,
        model.getLineMaxColumn(lineNumber),
      );
      const suggestions = items.map(({ label, text, differs }, index) => ({
        label: { label, description: differs ? 'differs' : undefined },
        kind: monaco.languages.CompletionItemKind.Field,
        insertText: text,
        sortText: String(index).padStart(5, '0'),
        range,
      }));
      return { suggestions };
    },
  });

  return {
    applyTheme,
    setPaths(newPaths: PathSuggestion[]) {
      paths = newPaths;
    },
    setText(text: string) {
      // While the editor has focus, `text` can lag behind its content.
      if (isInitialized && (editor.hasTextFocus() || text === editor.getValue())) return;
      isSettingText = true;
      editor.setValue(text);
      isSettingText = false;
      const endPosition = model.getPositionAt(text.length - Number(text.endsWith('\n')));
      editor.setPosition(endPosition);
      editor.revealPosition(endPosition, monaco.editor.ScrollType.Immediate);
      if (!isInitialized) editor.focus();
      isInitialized = true;
    },
    setMarkers(problems: SimulateRulesResponse['problems']) {
      const markers = problems.map(({ message, severity, start, end }) => ({
        message,
        severity: severity === 'error' ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
        ...monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(Math.max(end, start + 1))),
      }));
      monaco.editor.setModelMarkers(model, 'rules', markers);
    },
    dispose() {
      completionProvider.dispose();
      editor.dispose();
    },
  };
}
