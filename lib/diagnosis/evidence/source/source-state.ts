import { toCanonicalJson, type Json } from '#lib/json/json.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import type { AppSource } from '#lib/model/application.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';

interface SourceVersion {
  revisions: string[];
  sources: AppSource[];
}

export interface ChangedSetting {
  name: string;
  value: Json | undefined;
}

/** Compares the current source (revision, path, values and parameters) with the last deployed one. */
export interface SourceState {
  /** The last full sync deployed the current source, and no other version was applied afterwards. */
  isDeployed: boolean;
  hasRevisionChanged: boolean;
  /** Rendering the last deployed revision with the current settings reproduces what the last sync applied. */
  isReproducible: boolean;
  /** `undefined` if the deployed manifests cannot be reproduced for a reason other than changed settings. */
  changedSettings: ChangedSetting[] | undefined;
}

export function getSourceState({ app }: DiagnosisContext): SourceState {
  const lastSync = app?.history.at(-1);
  if (!app || !lastSync)
    return { isDeployed: false, hasRevisionChanged: false, isReproducible: false, changedSettings: undefined };
  const { operation } = app;
  const hasAppliedOtherVersion =
    operation?.dryRun === false &&
    operation.results.some(({ status }) => status === 'Synced') &&
    (operation.isLocal || !isSameSourceVersion(operation, lastSync));
  const isComparable =
    lastSync.revisions.length > 0 &&
    !hasAppliedOtherVersion &&
    getLocationKey(lastSync.sources) === getLocationKey(app.sources);
  const changedSettings = app.sources.flatMap((source, index) =>
    findDifferences(lastSync.sources[index]?.settings, source.settings).map(({ path, desired }) => ({
      name: formatFieldPath(path),
      value: desired,
    })),
  );
  const isReproducible = isComparable && changedSettings.length === 0;
  const hasRevisionChanged = lastSync.revisions.join() !== app.revisions.join();
  return {
    isDeployed: isReproducible && !hasRevisionChanged,
    hasRevisionChanged,
    isReproducible,
    changedSettings: isComparable ? changedSettings : undefined,
  };
}

export function isOciSource({ repoURL }: AppSource): boolean {
  return repoURL.startsWith('oci://');
}

export function isSameSourceVersion(a: SourceVersion, b: SourceVersion): boolean {
  return getVersionKey(a) === getVersionKey(b);
}

function getVersionKey({ revisions, sources }: SourceVersion): string {
  return toCanonicalJson([revisions, getLocationKey(sources), sources.map(({ settings }) => settings)]);
}

function getLocationKey(sources: AppSource[]): string {
  return JSON.stringify(sources.map(({ repoURL, path = '', chart = '' }) => [repoURL, path, chart]));
}
