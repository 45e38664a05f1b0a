import { GENERATED_CHART_VALUES } from '../catalog/generated-chart-values.ts';
import { toPointer } from '#lib/json/path.ts';
import type { Cause, FixDescriptor } from '../cause.ts';
import { findGenerationEvidence } from '../evidence/source/generated-values.ts';

const STOP_GENERATING_FIX: FixDescriptor = {
  title: 'Stop generating the value',
  steps: [
    "Check the chart's values for a way to supply it. Most charts support `existingSecret`, a fixed password or cert-manager.",
    'Supply the current live value, so that it is not rotated. Keep a credential in a Secret outside Git.',
  ],
};

export const generatedValue: Cause = {
  id: 'generated-value',
  verdict: 'noise',
  title: 'Generated value',
  headline: 'A chart generates a new value on each render',
  explanation:
    'The template generates a random value, a certificate or a timestamp. Argo CD renders the chart repeatedly, and `lookup` returns nothing in its renders.',
  detectionSummary:
    'Argo CD is the only field manager, and a second render of the commit produces a third value, an unchanged chart renders a new random value, or a certificate was issued at render time. See [generated values](verdicts.md#generated-values).',
  fixSummary: 'Pass the value to the chart, or reference an existing Secret.',
  example: `kind: ConfigMap
source: Helm
deployed: { data: { clusterId: vX3kq9TzLm2Rb7Wd } }
target: { data: { clusterId: Jd82hQp0sYc5Ne1A } }
rerendered: { data: { clusterId: u6GfK4aZr9MxB3to } }`,
  chartValues: GENERATED_CHART_VALUES,
  skipsIntentCheck: true,
  isRegeneratedOnRender: true,
  detectFieldDiff(diff) {
    const evidence = diff.resource.generatedPointers?.includes(toPointer(diff.targetSegments))
      ? 'Two local renders of the chart produce different values for this field.'
      : findGenerationEvidence(diff);
    return evidence ? { label: 'generated', evidence, isVolatile: true, fixes: [STOP_GENERATING_FIX] } : undefined;
  },
};
