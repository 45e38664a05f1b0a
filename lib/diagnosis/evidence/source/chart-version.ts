import { getNestedString, type JsonObject } from '#lib/json/json.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';
import type { FieldDiff } from '../../field-diff.ts';

/** Returns the chart name and version that rendered `object`. Older charts use the `chart` label. */
function getChartVersionLabel(object: JsonObject | null): string | undefined {
  return (
    getNestedString(object, 'metadata', 'labels', 'helm.sh/chart') ??
    getNestedString(object, 'metadata', 'labels', 'chart')
  );
}

/** Whether the live object and `manifest` are from different chart versions, as after an unpinned dependency's update. */
export function hasDifferentChartVersion({ live }: ObservedResource, manifest: JsonObject | null): boolean {
  const [liveVersion, manifestVersion] = [live, manifest].map(getChartVersionLabel);
  return liveVersion !== undefined && manifestVersion !== undefined && liveVersion !== manifestVersion;
}

/**
 * Whether a chart may have changed without a new revision. A repository can republish a chart version. A chart in Git
 * resolves its dependencies at render time, and only an unchanged version label rules out an update of those.
 */
export function mayHaveUpdatedChart({ context, resource }: FieldDiff): boolean {
  if (hasRepositoryChart(context)) return true;
  if (!context.app?.sourceTypes.includes('Helm')) return false;
  const liveVersion = getChartVersionLabel(resource.live);
  return liveVersion === undefined || liveVersion !== getChartVersionLabel(resource.target);
}

export function hasRepositoryChart({ app }: DiagnosisContext): boolean {
  return app?.sources.some(({ chart }) => chart) ?? false;
}
