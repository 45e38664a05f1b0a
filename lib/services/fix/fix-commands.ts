import { isManifestEdit } from '#lib/checkout/select-fixes.ts';
import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import { getServerFlags } from '#lib/diagnosis/messages/commands.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { formatShellCommand } from '#lib/utils/shell-quote.ts';

export interface FixCommand {
  /** A shell command that prints the patch and writes nothing. */
  text: string;
  /** The command copies live edits into Git. */
  adopt: boolean;
}

/** Returns the `syncsift fix` command for each of `findingIds` that the command attempts to fix, by finding id. */
export function buildFixCommands(observation: AppObservation, findingIds: string[]): Record<string, FixCommand> {
  const { app, system } = observation;
  const { findings, fixes } = getDiagnosis(observation);
  const requestedIds = new Set(findingIds);
  const entries = findings
    .filter((finding) => {
      if (!requestedIds.has(finding.id) || !finding.resource) return false;
      // Noise gets an ignore rule if no manifest edit fixes it.
      if (finding.verdict === 'noise') return finding.visibility === 'diff';
      return (finding.verdict === 'defect' || finding.verdict === 'drift') && fixes.get(finding)?.some(isManifestEdit);
    })
    .map(({ id, verdict }) => {
      const adopt = verdict === 'drift';
      const flags = [...(adopt ? ['--adopt'] : []), ...getServerFlags(system.serverUrl)];
      return [id, { text: formatShellCommand('syncsift', 'fix', `${app.namespace}/${app.name}`, ...flags), adopt }];
    });
  return Object.fromEntries(entries);
}
