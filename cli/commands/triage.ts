import type { Verdict } from '#lib/model/verdict.ts';
import { AcceptList } from '#lib/report/accept/accept-list.ts';
import { formatFleetCsv } from '#lib/report/fleet/csv.ts';
import type { GroupKey } from '#lib/report/fleet/group-apps.ts';
import { formatFleetMarkdown } from '#lib/report/fleet/markdown.ts';
import { serializeTriageDocument } from '#lib/report/json/triage.ts';
import { buildFleetGauges } from '#lib/report/metrics/fleet-gauges.ts';
import { formatGauges } from '#lib/report/metrics/text-format.ts';
import { triageFleet, type FleetTriage } from '#lib/services/triage-fleet.ts';
import { createClient, findContextConnectors } from '../create-client.ts';
import type { FilterFlags, SharedFlags, TriageFormat } from '../flags.ts';
import { formatAcceptNotes, formatEntryFile, formatEntrySuggestions, listNewEntries } from '../output/accept.ts';
import { formatAppReport } from '../output/app.ts';
import { formatFleetReport, formatGroupTable, formatMissingApps } from '../output/fleet.ts';
import { hasFailingVerdict, type CommandResult } from '../output/result.ts';
import { showScanProgress } from '../output/terminal.ts';

interface Flags extends SharedFlags, FilterFlags {
  all?: boolean;
  failOn: Verdict[];
  format: TriageFormat;
  groupBy?: GroupKey;
  accept?: string;
}

export async function runCommand(apps: string[], flags: Flags): Promise<CommandResult> {
  const { format, groupBy, failOn } = flags;
  assertCompatibleFlags(flags);
  const acceptList = await loadAcceptList(flags);
  const connectors = findContextConnectors(flags);
  const nowMs = Date.now();
  const triage = await triageFleet(
    connectors ?? [{ connect: () => createClient(flags) }],
    { apps, projects: flags.project, selector: flags.selector, includeSynced: flags.all },
    {
      acceptList,
      nowMs,
      showSecrets: flags.showSecrets,
      includeAppDetails: Boolean(groupBy) || format === 'csv' || format === 'markdown',
      isSummaryOnly: !flags.json && !(format === 'text' && apps.length > 0),
      onProgress: showScanProgress,
    },
  );
  const { errors } = triage;
  // The other formats are saved or sent without stderr, so they state the outage themselves.
  if (format === 'text' && !connectors && !triage.instances[0]?.isUp) return { json: {}, text: '', errors };
  return {
    json: flags.json ? serializeTriageDocument({ ...triage, groupBy, createdAt: nowMs }) : {},
    text: flags.json ? '' : formatOutput(triage, apps.length > 0, flags, nowMs),
    failed: hasFailingVerdict(
      triage.apps.map(({ report }) => report),
      failOn,
    ),
    errors,
  };
}

function assertCompatibleFlags({ json, format, groupBy }: Flags): void {
  if (json && format !== 'text') throw new Error(`--json cannot be combined with --format ${format}.`);
  if (groupBy && (format === 'prometheus' || format === 'accept')) {
    throw new Error(`--group-by cannot be combined with --format ${format}.`);
  }
}

async function loadAcceptList({ accept, format }: Flags): Promise<AcceptList | undefined> {
  // Imported on demand, to keep start-up fast.
  if (accept !== undefined) return (await import('../accept-file.ts')).readAcceptFile(accept);
  return format === 'accept' ? new AcceptList([]) : undefined;
}

function formatOutput(triage: FleetTriage, hasAppNames: boolean, flags: Flags, nowMs: number): string {
  const { groupBy, failOn, accept } = flags;
  const fleetReport = { ...triage, groupBy, createdAt: nowMs };
  switch (flags.format) {
    case 'markdown':
      return formatFleetMarkdown(fleetReport);
    case 'csv':
      return formatFleetCsv(fleetReport);
    case 'prometheus':
      return formatGauges(buildFleetGauges(triage.instances, triage.acceptEntries));
    case 'accept':
      return formatEntryFile(listNewEntries(triage.apps, failOn, nowMs));
    case 'text':
      return [
        ...(hasAppNames ? triage.apps.map(({ report }) => formatAppReport(report)) : [formatFleetReport(triage)]),
        hasAppNames && formatMissingApps(triage),
        groupBy && formatGroupTable(triage.instances, groupBy),
        formatAcceptNotes(triage.acceptEntries ?? [], { includeActive: !hasAppNames }),
        accept && formatEntrySuggestions(listNewEntries(triage.apps, failOn, nowMs), accept, hasAppNames),
      ]
        .filter(Boolean)
        .join('\n\n');
  }
}
