import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import type { DiagnosisContext } from '#lib/diagnosis/diagnosis-context.ts';
import { applyManifestEdits } from '#lib/json/apply-edits.ts';
import type { Finding, Fix, Snippet } from '#lib/model/finding.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import { findDeclaringSources, getChartName } from './declaring-sources.ts';
import { buildSecretCopies } from './secret-copies.ts';

const COPY_STEP =
  'Before any sync, copy the live values with the command below, so that none is rotated. The copies are not in Git, so back them up.';

/** Returns a fix for each known value of the resource's Helm chart that removes the finding's cause. */
export function buildChartValueFixes(
  { cause, path, resource }: Finding,
  context: DiagnosisContext,
  additionalSteps: string[],
): Fix[] {
  const observed = context.findResource(resource);
  // The label also identifies a subchart, and a chart that is vendored in Git under another name.
  const manifest = observed?.target;
  const labeledChart = getChartName(manifest);
  const sources = findDeclaringSources(context.app, manifest).map(({ source }) => source);
  const chartNames = labeledChart ? [labeledChart] : sources.flatMap(({ chart }) => chart ?? []);
  // The values of a subchart are nested under its name.
  const isSubchart =
    labeledChart &&
    sources.length > 0 &&
    sources.every(({ chart }) => chart && chart.split('/').at(-1) !== labeledChart);
  return (getCauseById(cause)?.chartValues ?? [])
    .filter((entry) => (entry.path?.test(path ?? '') ?? true) && chartNames.some((name) => entry.chart.test(name)))
    .flatMap(({ values: constantValues, effect, disruption, existingSecrets }): Fix[] => {
      const copies = existingSecrets && observed && buildSecretCopies(existingSecrets, observed, context);
      if (existingSecrets && !copies) return [];
      const values = applyManifestEdits(constantValues, copies?.valueEdits ?? []);
      const valuesSnippet: Snippet = {
        language: 'yaml',
        caption: `Values of the chart ${chartNames.join(' or ')}`,
        text: toYaml(isSubchart ? { [labeledChart]: values } : values),
      };
      return [
        {
          title: `Set the Helm chart value${disruption ? ` (the next sync ${disruption})` : ''}`,
          steps: [
            'Check that your version of the chart supports this value.',
            ...(copies ? [COPY_STEP] : []),
            effect,
            ...additionalSteps,
          ],
          snippets: [...(copies?.snippets ?? []), valuesSnippet],
          nextSync: '',
        },
      ];
    });
}
