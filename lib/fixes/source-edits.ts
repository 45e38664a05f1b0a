import type { ManifestEdit } from '#lib/diagnosis/cause.ts';
import type { DiagnosisContext } from '#lib/diagnosis/diagnosis-context.ts';
import { isOciSource } from '#lib/diagnosis/evidence/source/source-state.ts';
import { getNestedString } from '#lib/json/json.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { AppSource } from '#lib/model/application.ts';
import type { Finding, Fix, Snippet } from '#lib/model/finding.ts';
import { findDeclaringSources, type TypedSource } from './declaring-sources.ts';
import { buildChartWrapper, buildPatchEntry, formatPatchTransformer } from './kustomize-patch.ts';
import { renderManifestDiff } from './manifest-diff.ts';

type Instructions = Pick<Fix, 'steps' | 'snippets'>;

const KUSTOMIZE_STEP =
  'Edit the field in the base or overlay that declares it. If you cannot edit that file, add the transformer below. If kustomization.yaml already has `transformers`, append to that list.';
const CHART_WRAPPER_STEP =
  'If the chart has no value for this field, point the Application at a directory with the kustomization below, and move its Helm values to values.yaml in that directory. This requires `kustomize.buildOptions: --enable-helm` in argocd-cm.';
const AMBIGUOUS_SOURCE_STEP =
  'Argo CD does not report which source renders this resource. Change only the source that declares it.';

/** Renders edits to a target manifest as changes to each source that may declare it. */
export function renderSourceEdits(
  edits: ManifestEdit[],
  ref: ResourceRef,
  { id, verdict }: Finding,
  context: DiagnosisContext,
): Instructions {
  const { app, fetchedEvidence } = context.observation;
  const renderedManifest = fetchedEvidence.rendered && context.findRenderedManifest('rendered', ref);
  const manifest = context.findResource(ref)?.target ?? renderedManifest ?? {};
  const buildDiffSnippet = (caption: string): Snippet => ({
    language: 'diff',
    caption,
    text: renderManifestDiff(manifest, edits),
  });
  const buildPlainInstructions = () => ({ steps: [], snippets: [buildDiffSnippet(`${ref.kind} ${ref.name}`)] });
  if (!app) return buildPlainInstructions();
  // Argo CD sets the destination namespace after rendering, so the source may not have it.
  const mayOmitNamespace = renderedManifest
    ? !getNestedString(renderedManifest, 'metadata', 'namespace')
    : ref.namespace === app.destination.namespace;
  const buildPatch = () => buildPatchEntry(ref, manifest, edits, { mayOmitNamespace });

  const buildInstructions = ({ source, type }: TypedSource): Instructions => {
    const location = source.path && source.path !== '.' ? ` in ${source.path}` : '';
    if (type === 'Kustomize') {
      const text = formatPatchTransformer(buildPatch(), `${ref.kind.toLowerCase()}-${id}`);
      return {
        steps: [KUSTOMIZE_STEP],
        snippets: [{ language: 'yaml', caption: `kustomization.yaml${location}`, text }],
      };
    }
    if (type !== 'Helm') return { steps: [], snippets: [buildDiffSnippet(`${ref.kind} ${ref.name}${location}`)] };
    const renderedDiff = buildDiffSnippet(
      source.chart ? `Expected output of the chart ${source.chart}` : `Chart template or values${location}`,
    );
    // Charts have a value for nearly every field that is edited manually, such as an image or a replica count.
    if (verdict === 'drift') return { steps: ["Set the field through the chart's values."], snippets: [renderedDiff] };
    return {
      steps: source.chart ? [CHART_WRAPPER_STEP] : [],
      snippets: [renderedDiff, buildChartWrapper(source, app, buildPatch())],
    };
  };

  const declaringSources = findDeclaringSources(app, manifest);
  const instructions = declaringSources.map(buildInstructions);
  if (instructions.length === 0) return buildPlainInstructions();
  return {
    steps: [
      ...(app.drySource ? [buildDrySourceStep(app.drySource)] : []),
      ...(instructions.length > 1 ? [AMBIGUOUS_SOURCE_STEP] : []),
      ...new Set(instructions.flatMap(({ steps }) => steps)),
      ...declaringSources.flatMap(buildOciSteps),
    ],
    snippets: instructions.flatMap(({ snippets }) => snippets),
  };
}

function buildDrySourceStep({ repoURL, path, targetRevision }: AppSource): string {
  return `Make the change in the dry source: ${path || '.'} in ${repoURL} at ${targetRevision || 'HEAD'}. The source hydrator overwrites edits to the hydrated branch.`;
}

/** A chart is changed through its values or a wrapper, not by a new artifact. */
function buildOciSteps({ source, type }: TypedSource): string[] {
  if (!isOciSource(source) || type === 'Helm') return [];
  return [
    `Argo CD deploys ${source.repoURL}, so a commit is not enough: push a new artifact, and make targetRevision select it.`,
  ];
}
