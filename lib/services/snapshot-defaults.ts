import type { Jq } from '#lib/jq/types.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import type { Observation } from '#lib/model/observation.ts';
import type { AppReport } from '#lib/report/app-report.ts';
import type { SnapshotOptions } from '#lib/snapshot/snapshot-options.ts';
import { formatTruncatedList } from '#lib/utils/format.ts';
import { generateRule } from './rules/generate-rule.ts';
import { toSnapshotRule } from './rules/snapshot-rule.ts';

/**
 * Returns the options of a snapshot that no view state describes: one resource or all, with an ignore rule for the noise.
 * `resourceName` is `Kind/name`, `Kind/namespace/name` or a resource key.
 */
export async function buildDefaultSnapshotOptions(
  observation: Observation,
  report: AppReport,
  resourceName: string | undefined,
  jq: Jq,
): Promise<SnapshotOptions> {
  const resource = resourceName === undefined ? null : resolveResourceKey(resourceName, report);
  const rule = await generateNoiseRule(observation, report, resource, jq);
  return { scope: resource ? 'resource' : 'all', resource, fields: [], rule };
}

async function generateNoiseRule(observation: Observation, report: AppReport, resourceKey: string | null, jq: Jq) {
  const noise = report.findings.filter(
    ({ verdict, resource }) =>
      verdict === 'noise' && resource && (resourceKey === null || getResourceKey(resource) === resourceKey),
  );
  if (noise.length === 0) return undefined;
  const fields = resourceKey === null ? 'noise' : noise.map(({ id }) => id);
  return toSnapshotRule(
    await generateRule(observation, report, { fields, scope: 'resource', method: 'auto', format: null }, jq),
  );
}

function resolveResourceKey(resourceName: string, { resources }: AppReport): string {
  const refs = resources.map(({ ref }) => ref);
  const matchingKeys = refs
    .filter((ref) =>
      [`${ref.kind}/${ref.name}`, `${ref.kind}/${ref.namespace}/${ref.name}`, getResourceKey(ref)].some(
        (name) => name.toLowerCase() === resourceName.toLowerCase(),
      ),
    )
    .map(getResourceKey);
  if (matchingKeys.length > 1) {
    throw new Error(`"${resourceName}" matches ${formatTruncatedList(matchingKeys)}. Pass one of them.`);
  }
  if (matchingKeys[0]) return matchingKeys[0];
  const availableNames = formatTruncatedList(refs.map(({ kind, name }) => `${kind}/${name}`));
  throw new Error(
    `The resource "${resourceName}" has no difference and no finding.${availableNames && ` Resources that do: ${availableNames}.`}`,
  );
}
