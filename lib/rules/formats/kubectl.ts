import { formatShellCommand } from '#lib/utils/shell-quote.ts';
import { escapeCodeUnit } from '#lib/utils/escape.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import type { RuleSet } from '../types.ts';
import { buildRevertNotes } from './application.ts';
import type { RuleSnippet } from './format.ts';
import { buildRulePatch, buildSyncOptionsPatch } from './json-patch.ts';

export function formatKubectl({ app }: AppObservation, rules: RuleSet): RuleSnippet {
  // The uid fails the patch on an Application of the same name in another cluster.
  const identityTests = app.uid ? [{ op: 'test', path: '/metadata/uid', value: app.uid }] : [];
  // Apostrophes and backslashes become \u escapes, so that single quotes work in every POSIX shell and in fish.
  const patch = JSON.stringify([
    ...identityTests,
    ...buildRulePatch(app, rules),
    ...buildSyncOptionsPatch(app, rules),
  ]).replace(/'|[^ -~]|\\\\/g, escapeCodeUnit);
  const command = formatShellCommand(
    'kubectl',
    'patch',
    'applications.argoproj.io',
    app.name,
    '--namespace',
    app.namespace,
    '--type',
    'json',
  );
  return {
    language: 'shell',
    caption: 'To test the rule, run this against the cluster that hosts Argo CD',
    text: `${command} --patch '${patch}'\n`,
    notes: [
      "The patch fails without changes in another cluster, or if the app's rules have changed since they were read.",
      ...buildRevertNotes(app),
    ],
  };
}
