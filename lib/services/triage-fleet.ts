import { getAppKey, type AppStatus, type ObservedApp } from '#lib/model/application.ts';
import type { ApplicationSource } from '#lib/model/application-source.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import type { AcceptList } from '#lib/report/accept/accept-list.ts';
import { auditEntries, type AuditedEntry } from '#lib/report/accept/audit-entries.ts';
import { identifyFindings, type FindingIdentity } from '#lib/report/accept/finding-identity.ts';
import type { AppReport } from '#lib/report/app-report.ts';
import { buildAppReportInTask, buildSummaryReportInTask } from '#lib/report/build-report.ts';
import type { AppSummary, InstanceSummary } from '#lib/report/fleet/fleet-summary.ts';
import { createMessageMasker } from '#lib/report/redaction/redact-messages.ts';
import { redactReport } from '#lib/report/redaction/redact-report.ts';
import { runTask } from '#lib/utils/task.ts';
import type { ProgressListener } from './observe-apps.ts';
import { toReportedError, type ReportedError } from './reported-error.ts';
import { scanApps, type ScanAppsInput } from './scan-apps.ts';

export interface InstanceConnector {
  /** The context name. Set only if several instances are read. */
  name?: string;
  /** Rejects if the saved login is not usable, which affects only this instance. */
  connect(): Promise<ApplicationSource & { serverUrl: string }>;
}

interface TriageOptions {
  acceptList?: AcceptList;
  showSecrets?: boolean;
  /** Also lists the project, cluster and labels of the apps that are not scanned, which is slower in a large fleet. */
  includeAppDetails?: boolean;
  /** Omits the fixes and sync plans from each report. */
  isSummaryOnly?: boolean;
  nowMs: number;
  onProgress?: ProgressListener;
}

export interface TriagedApp {
  report: AppReport;
  /** By finding id. Undefined without an accept list. */
  identities?: Map<string, FindingIdentity>;
  summary: AppSummary;
}

export interface FleetTriage {
  /** In the order of the instances, and then of the names or the list. */
  apps: TriagedApp[];
  instances: InstanceSummary[];
  errors: ReportedError[];
  skipped: ReportedError[];
  /** The number of apps that matched the selection, including those that were not scanned. */
  matchedCount: number;
  /** Undefined without an accept list. */
  acceptEntries?: AuditedEntry[];
}

type ListedApp = AppStatus & Partial<Pick<ObservedApp, 'destination' | 'labels'>>;

interface InstanceTriage extends Pick<FleetTriage, 'apps' | 'errors' | 'skipped' | 'matchedCount'> {
  name?: string;
  serverUrl?: string;
  listedApps: ListedApp[];
}

/** Scans all instances concurrently. An instance that cannot be read is reported in `errors` and stops no other. */
export async function triageFleet(
  connectors: InstanceConnector[],
  input: ScanAppsInput,
  options: TriageOptions,
): Promise<FleetTriage> {
  const { acceptList, showSecrets, nowMs } = options;
  const createProgressListener = combineProgress(options.onProgress);
  const isFiltered = Boolean(input.projects || input.selector);
  const results = skipMissingMatches(
    await Promise.all(
      connectors.map((connector) =>
        triageInstance(connector, input, { ...options, onProgress: createProgressListener() }),
      ),
    ),
    isFiltered,
  );
  const errors = results.flatMap((result) => result.errors);
  const maskMessage = showSecrets ? String : createMessageMasker(errors.map(({ message }) => message));
  const instances = results.map((result) => summarizeInstance(result, maskMessage));
  const hasAllApps = !isFiltered && !input.apps?.length;
  return {
    apps: results.flatMap(({ apps }) => apps),
    instances,
    errors,
    skipped: results.flatMap(({ skipped }) => skipped),
    matchedCount: results.reduce((sum, { matchedCount }) => sum + matchedCount, 0),
    acceptEntries: acceptList && auditEntries(acceptList, { instances, hasAllApps, nowMs }),
  };
}

async function triageInstance(
  { name, connect }: InstanceConnector,
  input: ScanAppsInput,
  options: TriageOptions,
): Promise<InstanceTriage> {
  const addInstance = (error: ReportedError) => ({ ...error, instance: name });
  const includeSyncedResources = Boolean(input.includeSynced || input.apps?.length);
  let serverUrl: string | undefined;
  try {
    const source = await connect();
    serverUrl = source.serverUrl;
    const { results, errors, skipped, matchedCount, listedApps } = await scanApps(source, input, {
      onProgress: options.onProgress,
      includeAppDetails: options.includeAppDetails,
      processObservation: (observation) => triageApp(observation, name, includeSyncedResources, options),
    });
    const reportedErrors = { errors: errors.map(addInstance), skipped: skipped.map(addInstance) };
    return { name, serverUrl, apps: results, listedApps, matchedCount, ...reportedErrors };
  } catch (error) {
    const errors = [addInstance(toReportedError(error))];
    return { name, serverUrl, apps: [], listedApps: [], matchedCount: 0, errors, skipped: [] };
  }
}

async function triageApp(
  observation: AppObservation,
  instance: string | undefined,
  includeSyncedResources: boolean,
  { acceptList, showSecrets, isSummaryOnly, nowMs }: TriageOptions,
): Promise<TriagedApp> {
  const unmaskedReport = runTask((isSummaryOnly ? buildSummaryReportInTask : buildAppReportInTask)(observation));
  const identities = acceptList && (await identifyFindings(observation, unmaskedReport));
  let report: AppReport = { ...(showSecrets ? unmaskedReport : redactReport(observation, unmaskedReport)), instance };
  if (identities) report = acceptList.applyToReport(report, identities, nowMs);
  const summary: AppSummary = {
    ...summarizeListedApp(observation.app),
    scanState: 'scanned',
    findings: report.findings.map(({ id, verdict, cause, visibility, urgent, acceptance }) => ({
      verdict,
      cause,
      visibility,
      urgent,
      isAccepted: Boolean(acceptance),
      identity: identities?.get(id),
    })),
    message: report.headline,
    hasEvidenceWarnings: report.evidenceWarnings.length > 0,
    includeSyncedResources,
    scannedAt: Date.parse(report.observedAt),
  };
  return { report, identities, summary };
}

/** A name or a filter need not match on every instance. It is an error only if it matches on none. */
function skipMissingMatches(results: InstanceTriage[], isFiltered: boolean): InstanceTriage[] {
  const isMissingMatch = ({ kind, app, isAmbiguous }: ReportedError, { listedApps }: InstanceTriage) =>
    kind === 'not-found' && !isAmbiguous && (app ? listedApps.length === 0 : isFiltered);
  const missingMatches = results.flatMap((result) => result.errors.filter((error) => isMissingMatch(error, result)));
  const missesByApp = Map.groupBy(missingMatches, ({ app }) => app);
  return results.map((result) => {
    const skipped = result.errors.filter(
      (error) => isMissingMatch(error, result) && (missesByApp.get(error.app)?.length ?? 0) < results.length,
    );
    if (skipped.length === 0) return result;
    return {
      ...result,
      errors: result.errors.filter((error) => !skipped.includes(error)),
      skipped: [...result.skipped, ...skipped],
      matchedCount: result.matchedCount - skipped.filter(({ app }) => app).length,
    };
  });
}

function summarizeInstance(result: InstanceTriage, maskMessage: (message: string) => string): InstanceSummary {
  const { name, serverUrl, apps, listedApps, errors } = result;
  const summaries = new Map(listedApps.map((app) => [getAppKey(app), summarizeListedApp(app)]));
  const scannedNames = new Set(apps.flatMap(({ summary }) => [getAppKey(summary), summary.name]));
  for (const { summary } of apps) summaries.set(getAppKey(summary), summary);
  for (const { app: appName, message } of errors) {
    // A scanned app has an error if some of its evidence is missing, and keeps its findings.
    if (!appName || scannedNames.has(appName)) continue;
    const app = summaries.get(appName) ?? summarizeListedApp({ namespace: '', name: appName, sync: 'Unknown' });
    summaries.set(appName, { ...app, scanState: 'unreadable', message: maskMessage(message) });
  }
  const instanceError = errors.find(({ app }) => !app);
  const errorMessage = instanceError && maskMessage(instanceError.message);
  return { name, serverUrl, isUp: !instanceError, errorMessage, apps: [...summaries.values()] };
}

function summarizeListedApp(app: ListedApp): AppSummary {
  const { namespace, name, project = '', destination, labels = {}, sync } = app;
  const cluster = destination?.cluster ?? '';
  return { namespace, name, project, cluster, labels, sync, scanState: 'unscanned', findings: [] };
}

/** Returns a factory of listeners, one per instance, which report their sums to `onProgress`. */
function combineProgress(onProgress: ProgressListener | undefined): () => ProgressListener {
  const sums = { completedCount: 0, totalCount: 0 };
  return () => {
    let isCounted = false;
    return (_, totalCount) => {
      if (!isCounted) sums.totalCount += totalCount;
      isCounted = true;
      onProgress?.(++sums.completedCount, sums.totalCount);
    };
  };
}
