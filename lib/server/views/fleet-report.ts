import type { FleetQuery, FleetScope } from '#lib/api/fleet-query.ts';
import { getAppKey } from '#lib/model/application.ts';
import { auditEntries, type AuditedEntry } from '#lib/report/accept/audit-entries.ts';
import { formatFleetCsv } from '#lib/report/fleet/csv.ts';
import type { InstanceSummary } from '#lib/report/fleet/fleet-summary.ts';
import { formatFleetMarkdown } from '#lib/report/fleet/markdown.ts';
import { createMessageMasker } from '#lib/report/redaction/redact-messages.ts';
import { filterByScope } from '../cache/filter-by-scope.ts';
import { parseLabelSelector } from '../cache/label-selector.ts';
import { listSessions, readFleet, type FleetSource, type FleetState } from '../fleet/read-fleet.ts';
import { HttpError } from '../http/errors.ts';
import { getAcceptFile, getServeSettings } from '../process/serve-settings.ts';
import { toAppSummary } from './app-summary.ts';

export const EXPORT_FORMATS = {
  markdown: { format: formatFleetMarkdown, contentType: 'text/markdown', extension: 'md' },
  csv: { format: formatFleetCsv, contentType: 'text/csv', extension: 'csv' },
};

export const WHOLE_FLEET: FleetScope = { instance: '', project: '', cluster: '', label: '' };

/** Summarizes the apps in `scope` per instance. The messages are not masked. */
export function summarizeInstances(source: FleetSource, fleet: FleetState, scope: FleetScope): InstanceSummary[] {
  const entries = filterByScope(fleet.listEntries(), scope);
  if (!fleet.instances) {
    const serverUrl = listSessions(source)[0]?.client.serverUrl;
    return [{ serverUrl, isUp: !fleet.stale, errorMessage: fleet.stale?.message, apps: entries.map(toAppSummary) }];
  }
  const entriesByInstance = Map.groupBy(entries, ({ app }) => app.instance);
  return fleet.instances
    .filter(({ name }) => !scope.instance || name === scope.instance)
    .map(({ name, serverUrl, state, message = 'The app list is still loading.' }) => ({
      name,
      serverUrl,
      isUp: state === 'current',
      errorMessage: state === 'current' ? undefined : message,
      apps: entriesByInstance.get(name)?.map(toAppSummary) ?? [],
    }));
}

/** Returns undefined without an accept file. A hosted user gets only the entries of the apps that they can read. */
export function auditAcceptFile(
  instances: InstanceSummary[],
  scope: FleetScope,
  nowMs: number,
): AuditedEntry[] | undefined {
  const acceptList = getAcceptFile()?.list;
  if (!acceptList) return undefined;
  const { hosted, client } = getServeSettings();
  const hasAllApps =
    !hosted && !client.hasAppFilter && !(scope.instance || scope.project || scope.cluster || scope.label);
  const entries = auditEntries(acceptList, { instances, hasAllApps, nowMs });
  if (hasAllApps) return entries;
  const appNames = new Set(instances.flatMap(({ apps }) => apps.map(getAppKey)));
  return entries.filter(({ app }) => appNames.has(app));
}

/** Returns the report of the apps in the scope of `query` as a download, with credentials masked. */
export async function exportFleetReport(
  source: FleetSource,
  query: FleetQuery,
  formatName: keyof typeof EXPORT_FORMATS,
): Promise<Response> {
  const { errorMessage } = parseLabelSelector(query.label);
  if (errorMessage) throw new HttpError(400, errorMessage);
  const fleet = await readFleet(source);
  const instances = maskMessages(summarizeInstances(source, fleet, query));
  const { format, contentType, extension } = EXPORT_FORMATS[formatName];
  const acceptEntries = auditAcceptFile(instances, query, fleet.now);
  return new Response(format({ instances, groupBy: query.groupBy ?? undefined, acceptEntries, createdAt: fleet.now }), {
    headers: {
      'content-type': `${contentType}; charset=utf-8`,
      'content-disposition': `attachment; filename="syncsift-fleet.${extension}"`,
      'cache-control': 'no-store',
    },
  });
}

function maskMessages(instances: InstanceSummary[]): InstanceSummary[] {
  const messages = instances.flatMap(({ errorMessage, apps }) => [errorMessage, ...apps.map(({ message }) => message)]);
  const maskMessage = createMessageMasker([...new Set(messages)].filter((message) => message !== undefined));
  return instances.map((instance) => ({
    ...instance,
    errorMessage: instance.errorMessage && maskMessage(instance.errorMessage),
    apps: instance.apps.map((app) => ({ ...app, message: app.message && maskMessage(app.message) })),
  }));
}
