import { getNestedString, type JsonObject } from '#lib/json/json.ts';
import type { AppSource, ObservedApp } from '#lib/model/application.ts';

export interface TypedSource {
  source: AppSource;
  /** `Directory`, `Helm`, `Kustomize` or `Plugin`. Undefined if Argo CD does not report it. */
  type: string | undefined;
}

/** Returns the name of the chart or subchart that rendered `manifest`, from Helm's standard or legacy label. */
export function getChartName(manifest: JsonObject | null | undefined): string | undefined {
  return (getLabel(manifest, 'helm.sh/chart') ?? getLabel(manifest, 'chart'))?.replace(/-v?\d+\.\d+\.\d+.*/, '');
}

/**
 * Returns the editable sources that may have rendered `manifest`. Argo CD does not report the source of a resource, so
 * the result has several entries if the labels do not identify one.
 */
export function findDeclaringSources(
  app: ObservedApp | undefined,
  manifest: JsonObject | null | undefined,
): TypedSource[] {
  if (!app) return [];
  const chartName = getChartName(manifest);
  const isHelmOutput = chartName !== undefined || getLabel(manifest, 'app.kubernetes.io/managed-by') === 'Helm';
  if (app.drySource) return [{ source: app.drySource, type: getDrySourceType(app.drySource, isHelmOutput) }];

  const releaseName = getLabel(manifest, 'app.kubernetes.io/instance') ?? getLabel(manifest, 'release');
  const filters = [
    ({ source }: TypedSource) =>
      chartName !== undefined && (source.chart ?? source.path)?.split('/').at(-1) === chartName,
    ({ type }: TypedSource) => isHelmOutput && type === 'Helm',
    ({ source, type }: TypedSource) =>
      type === 'Helm' &&
      isHelmOutput &&
      (getNestedString(source.settings, 'helm', 'releaseName') ?? app.name) === releaseName,
  ];
  const sources = app.sources
    .map((source, index) => ({ source, type: source.chart ? 'Helm' : app.sourceTypes[index] }))
    .filter(({ source }) => source.chart ?? source.path);
  return filters.reduce(
    (candidates, filter) => (candidates.some(filter) ? candidates.filter(filter) : candidates),
    sources,
  );
}

/** `status.sourceType` of a hydrated app describes the hydrated branch, which is always a directory. */
function getDrySourceType({ settings }: AppSource, isHelmOutput: boolean): string | undefined {
  if (settings.kustomize) return 'Kustomize';
  return settings.helm || isHelmOutput ? 'Helm' : undefined;
}

function getLabel(manifest: JsonObject | null | undefined, key: string): string | undefined {
  return getNestedString(manifest, 'metadata', 'labels', key);
}
