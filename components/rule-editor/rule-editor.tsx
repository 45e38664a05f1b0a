import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { waitForIdle } from '#components/ui/idle-tasks.ts';
import { useDarkMode } from '#components/ui/use-dark-mode.ts';
import type { PathSuggestion } from '#lib/services/rules/editor-hints.ts';
import type { SimulateRulesResponse } from '#lib/services/rules/simulate-rules.ts';
import type { MonacoRuleEditor } from './monaco-rule-editor.ts';

interface Props {
  text: string;
  /** Undefined while `text` is being validated. */
  problems: SimulateRulesResponse['problems'] | undefined;
  paths: PathSuggestion[] | undefined;
  onTextChange: (text: string) => void;
}

function focusAtEnd(textarea: HTMLTextAreaElement | null) {
  if (!textarea) return;
  const end = textarea.value.replace(/\n$/, '').length;
  textarea.setSelectionRange(end, end);
  textarea.focus();
}

export function RuleEditor({ text, problems, paths, onTextChange }: Props) {
  const containerRef = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<MonacoRuleEditor>();

  const isDark = useDarkMode();
  const handleTextChange = useEffectEvent(onTextChange);

  useEffect(() => {
    let createdEditor: MonacoRuleEditor | undefined;
    let isMounted = true;
    async function startEditor() {
      const { evaluateRuleEditor } = await import('./rule-editor-modules.ts');
      const { createMonacoRuleEditor } = await evaluateRuleEditor();
      await waitForIdle();
      if (!isMounted || !containerRef.current) return;
      createdEditor = createMonacoRuleEditor(containerRef.current, (newText) => handleTextChange(newText));
      setEditor(createdEditor);
    }
    // If Monaco fails to load, the textarea remains usable.
    startEditor().catch(() => {});
    return () => {
      isMounted = false;
      createdEditor?.dispose();
    };
  }, []);

  useEffect(() => editor?.setText(text), [editor, text]);
  useEffect(() => editor?.applyTheme(isDark), [editor, isDark]);
  useEffect(() => editor?.setPaths(paths ?? []), [editor, paths]);
  useEffect(() => problems && editor?.setMarkers(problems), [editor, problems]);

  return (
    <div className="relative min-h-0 flex-1">
      {!editor && (
        // Receives keystrokes until Monaco loads. They would otherwise trigger the page's shortcuts.
        <textarea
          aria-label="Ignore rules, as plain text"
          ref={focusAtEnd}
          value={text}
          onChange={(event) => onTextChange(event.target.value)}
          spellCheck={false}
          className="absolute inset-0 z-10 size-full resize-none pt-2 pl-10 font-mono text-xs leading-5 outline-none"
        />
      )}
      <div ref={containerRef} className="absolute inset-0" />
    </div>
  );
}
