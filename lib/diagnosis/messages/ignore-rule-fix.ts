import type { FixDescriptor } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { buildSyncsiftSnippet } from './commands.ts';

/** The fix for noise that no manifest edit can remove safely. `reason` says why. */
export function buildIgnoreRuleFix(context: DiagnosisContext, reason: string): FixDescriptor {
  return {
    title: 'Ignore the field',
    steps: [`${reason} Add an ignore rule for the field instead.`],
    snippets: context.app ? [buildSyncsiftSnippet(context, 'Generate and simulate the rule', 'ignore')] : [],
  };
}
