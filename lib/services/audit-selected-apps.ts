import { canEveryAppHaveRules, OVERRIDES_HIDDEN_MESSAGE } from '#lib/diff/ignore/resource-overrides.ts';
import type { Jq } from '#lib/jq/types.ts';
import type { ApplicationSetListing } from '#lib/model/application-set.ts';
import type { ApplicationSource } from '#lib/model/application-source.ts';
import { getAppKey, type ObservedApp } from '#lib/model/application.ts';
import type { AppObservation, SystemSettings } from '#lib/model/observation.ts';
import type { RuleAudit } from '#lib/rules/audit/problem.ts';
import type { AppScanner } from './app-scanner.ts';
import { findApplicationSet } from './observe-application-set.ts';
import { observeApps, type AppSelection, type ProgressListener } from './observe-apps.ts';
import type { ReportedError } from './reported-error.ts';
import { auditRules } from './rules/audit-rules.ts';

export interface AuditRulesResult {
  /** Application rules first, then the rules in `argocd-cm`. */
  audits: RuleAudit[];
  errors: ReportedError[];
  skipped: ReportedError[];
  system: SystemSettings;
}

/**
 * Audits the ignore rules of the selected apps, and those in `argocd-cm`. The name of an ApplicationSet, or a generated
 * app with rules, selects all apps of that set.
 */
export async function auditSelectedApps(
  source: ApplicationSource,
  { showSecrets = false, ...selection }: AppSelection & { showSecrets?: boolean },
  jq: Jq,
  onProgress?: ProgressListener,
): Promise<AuditRulesResult> {
  const errors: ReportedError[] = [];
  const skipped: ReportedError[] = [];
  const isFiltered = Boolean(selection.apps?.length || selection.projects || selection.selector);

  const scanApps: AppScanner = async (processObservation) => {
    const scannedAppKeys = new Set<string>();
    const ownerNames = new Set<string>();
    const scanOptions = {
      includeSyncedResources: true,
      onProgress,
      processObservation(observation: AppObservation) {
        const { namespace, owner, ignoreDifferences } = observation.app;
        scannedAppKeys.add(getAppKey(observation.app));
        if (owner?.kind === 'ApplicationSet' && ignoreDifferences.length > 0)
          ownerNames.add(`${namespace}/${owner.name}`);
        return processObservation(observation);
      },
    };
    const scan = await observeApps(source, selection, {
      ...scanOptions,
      listApps: (filter) => source.listApps(filter),
      shouldInclude: (app: ObservedApp, system) => app.ignoreDifferences.length > 0 || canEveryAppHaveRules(system),
    });

    const missingNames = scan.errors.flatMap(({ app, kind }) => (app && kind === 'not-found' ? app : []));
    const listings = await findApplicationSets(source, isFiltered ? [...missingNames, ...[...ownerNames].sort()] : []);
    const siblings = new Map(
      listings
        .values()
        .flatMap(({ apps }) => apps)
        .map((app) => [getAppKey(app), app]),
    );
    for (const key of scannedAppKeys) siblings.delete(key);
    const listApps = async () => [...siblings.values()];
    const siblingScans = siblings.size > 0 ? [await observeApps(source, {}, { ...scanOptions, listApps })] : [];

    const scans = [scan, ...siblingScans];
    const isSetName = ({ app = '', kind }: ReportedError) => kind === 'not-found' && listings.has(app);
    errors.push(...scan.errors.filter((error) => !isSetName(error)), ...siblingScans.flatMap((other) => other.errors));
    skipped.push(...scans.flatMap((other) => other.skipped));
    if (scan.system.areOverridesHidden) errors.push({ message: OVERRIDES_HIDDEN_MESSAGE });
    return {
      results: scans.flatMap(({ results }) => results),
      coversAllApps: !isFiltered && errors.length + skipped.length === 0,
      system: scan.system,
    };
  };
  return { ...(await auditRules(scanApps, { showSecrets }, () => jq)), errors, skipped };
}

async function findApplicationSets(
  source: ApplicationSource,
  names: string[],
): Promise<Map<string, ApplicationSetListing>> {
  const listings = new Map<string, ApplicationSetListing>();
  for (const name of new Set(names)) {
    const listing = await findApplicationSet(source, name);
    if (listing) listings.set(name, listing);
  }
  return listings;
}
