import type { AppSource, ObservedApp } from '#lib/model/application.ts';
import type { Snippet } from '#lib/model/finding.ts';
import { abbreviateRevision, formatTruncatedList, joinSentences } from '#lib/utils/format.ts';
import { formatShellCommand } from '#lib/utils/shell-quote.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { getSourceState, isOciSource } from '../evidence/source/source-state.ts';
import { createShellSnippet } from './commands.ts';

interface RevisionChange {
  source: AppSource;
  deployed: string;
  target: string;
}

const MAX_LISTED_SETTINGS = 3;

/**
 * Describes how the source has changed since the last sync. Returns '' if it has not.
 * Names no commit or author, because Argo CD's API does not say which commit in the range changed a field.
 */
export function describeSourceChanges(context: DiagnosisContext): string {
  const { app, capabilities } = context.observation;
  if (!app || !capabilities.hasSyncHistory) return '';
  if (app.history.length === 0)
    return app.isHistoryTruncated ? 'The app keeps no sync history.' : 'No sync of this app has succeeded yet.';
  const settingNames = context.memoize(getSourceState).changedSettings?.map(({ name }) => name) ?? [];
  return joinSentences(
    ...new Set(findRevisionChanges(app).map((change) => describeRevisionChange(change, app))),
    settingNames.length > 0 &&
      `The Application's source settings changed: ${formatTruncatedList(settingNames, MAX_LISTED_SETTINGS)}.`,
  );
}

/** Builds the commands that list the undeployed commits of each Git source. */
export function buildCommitRangeSnippets({ app }: DiagnosisContext): Snippet[] {
  if (!app) return [];
  const gitChanges = findRevisionChanges(app).filter(({ source }) => !source.chart && !isOciSource(source));
  const commands = gitChanges.map((change) => formatShellCommand('git', 'log', '--stat', formatRange(change)));
  return commands.length > 0 ? [createShellSnippet('List the undeployed commits', ...new Set(commands))] : [];
}

function findRevisionChanges({ sources, revisions, history }: ObservedApp): RevisionChange[] {
  return sources.flatMap((source, index) => {
    const [deployed, target] = [history.at(-1)?.revisions[index], revisions[index]];
    return deployed && target && deployed !== target ? [{ source, deployed, target }] : [];
  });
}

function describeRevisionChange(change: RevisionChange, { isHydrated }: ObservedApp): string {
  const { source, deployed, target } = change;
  if (source.chart) return `The chart ${source.chart} changed from ${deployed} to ${target}.`;
  if (isOciSource(source)) return `The OCI artifact changed from ${deployed} to ${target}.`;
  return `The commits ${formatRange(change)}${isHydrated ? ' of the hydrated branch' : ''} are not deployed.`;
}

function formatRange({ deployed, target }: RevisionChange): string {
  return `${abbreviateRevision(deployed)}..${abbreviateRevision(target)}`;
}
