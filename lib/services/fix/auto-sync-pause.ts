import { getServerFlags } from '#lib/diagnosis/messages/commands.ts';
import { formatShellCommand } from '#lib/utils/shell-quote.ts';
import type { AppProgress } from './app-progress.ts';

/** No `--manual-sync`: an active deny window with that flag permits manual syncs outside the project's allow windows. */
const WINDOW_FLAGS = ['--kind', 'deny', '--schedule', '* * * * *', '--duration', '1h'];

/**
 * A commit makes Argo CD render a chart again, and auto-sync can apply the new values before the rules arrive. A sync
 * window pauses it without an edit to the Application, which an ApplicationSet or a parent app would revert.
 */
export function describeAutoSyncPauses(progress: AppProgress[]): string[] {
  const observations = progress
    .filter(({ app, ignoresGeneratedValues }) => ignoresGeneratedValues && app.observation.app.automated)
    .map(({ app }) => app.observation);
  return [...Map.groupBy(observations, ({ app }) => app.project)].flatMap(([project, members]) => {
    const names = members.map(({ app }) => app.name);
    const formatCommand = (verb: string, ...args: string[]) =>
      formatShellCommand(
        'argocd',
        'proj',
        'windows',
        verb,
        project,
        ...args,
        ...getServerFlags(members[0]?.system.serverUrl),
      );
    return [
      `Every commit makes auto-sync replace the generated values of ${names.join(', ')}, until the rules reach the Application. Before you push, block their automated and manual syncs: ${formatCommand('add', ...WINDOW_FLAGS, ...names.flatMap((name) => ['--applications', name]))}`,
      `Once the Application has the rules, delete that window. Its ID is in: ${formatCommand('list')}`,
    ];
  });
}
