/** Downloads and evaluates Monaco and the diff editor. */
export async function loadEditor() {
  const { evaluateDiffEditor } = await import('./diff-editor-modules.ts');
  return evaluateDiffEditor();
}

/** Loads Monaco before the first diff is opened. */
export function preloadEditor(): void {
  // A failure is harmless: the table needs no Monaco, and `useDiffEditor` retries.
  loadEditor().catch(() => {});
}
