import type { FixDescriptor } from '#lib/diagnosis/cause.ts';
import type { DiagnosisContext } from '#lib/diagnosis/diagnosis-context.ts';
import { containsEmbeddedMask } from '#lib/kubernetes/masking/mask-embedded.ts';
import type { Finding, Fix } from '#lib/model/finding.ts';
import type { Observation } from '#lib/model/observation.ts';
import { mapInTask, runTask, type Task } from '#lib/utils/task.ts';
import { buildChartValueFixes } from './chart-values.ts';
import { mergeKustomizations } from './merge-kustomizations.ts';
import { addSyncPrediction } from './next-sync.ts';
import { diagnoseWithPredictedDefects } from './predicted-defects.ts';
import { replaceSensitiveFix } from './sensitive-edits.ts';
import { renderSourceEdits } from './source-edits.ts';

// Each finding is serialized with its complete fix, so an unbounded batch would make the report size quadratic.
const MAX_FINDINGS_PER_BATCH = 24;
// Rendering a patch scans each list on its path, and more patches than this are not applied manually.
const MAX_PATCHED_FINDINGS = 500;

/** Findings in one resource that share their fixes. */
interface FixBatch {
  findingCount: number;
  descriptors: FixDescriptor[];
  fixes?: Fix[];
}

/** Returns the findings of `observation`, each with its fixes rendered for the app's source type. */
export function diagnoseWithFixes(observation: Observation): Finding[] {
  return runTask(diagnoseWithFixesInTask(observation));
}

export function* diagnoseWithFixesInTask(observation: Observation): Task<Finding[]> {
  const { findings, fixes: descriptorsByFinding, context } = diagnoseWithPredictedDefects(observation);
  const openBatches = new Map<string, FixBatch>();
  let patchedFindingCount = 0;

  const addToBatch = (finding: Finding): FixBatch => {
    let descriptors = descriptorsByFinding.get(finding) ?? [];
    patchedFindingCount += Number(hasEdits(descriptors));
    if (patchedFindingCount > MAX_PATCHED_FINDINGS) {
      descriptors = descriptors.map((descriptor) => ({ ...descriptor, edits: undefined }));
    }
    descriptors = descriptors.map((descriptor) => replaceSensitiveFix(descriptor, finding.resource, context));
    const key = getBatchKey(finding, descriptors);
    const batch = openBatches.get(key);
    if (!batch || batch.findingCount >= MAX_FINDINGS_PER_BATCH) {
      const newBatch = { findingCount: 1, descriptors };
      openBatches.set(key, newBatch);
      return newBatch;
    }
    batch.findingCount += 1;
    batch.descriptors = batch.descriptors.map((descriptor, index) => ({
      ...descriptor,
      edits: descriptor.edits?.concat(descriptors[index]?.edits ?? []),
      releasedPaths: descriptor.releasedPaths?.concat(descriptors[index]?.releasedPaths ?? []),
    }));
    return batch;
  };

  const batchedFindings = yield* mapInTask(findings, (finding) => ({ finding, batch: addToBatch(finding) }));
  const findingsWithFixes = yield* mapInTask(batchedFindings, ({ finding, batch }) => ({
    ...finding,
    fixes: (batch.fixes ??= renderFixes(finding, batch.descriptors, context)),
  }));
  return mergeKustomizations(findingsWithFixes);
}

function hasEdits(descriptors: FixDescriptor[]): boolean {
  return descriptors.some(({ edits }) => edits);
}

/** Noise with the same cause and steps shares a batch. The edit for a real change is decided per field. */
function getBatchKey({ id, resource, cause, verdict }: Finding, descriptors: FixDescriptor[]): string {
  if (!resource || (verdict !== 'noise' && hasEdits(descriptors))) return id;
  return JSON.stringify([resource, cause, descriptors.map(({ title, steps }) => [title, steps])]);
}

function renderFixes(finding: Finding, descriptors: FixDescriptor[], context: DiagnosisContext): Fix[] {
  const { observation } = context;
  const render = (descriptor: FixDescriptor) =>
    addSyncPrediction(observation, finding, descriptor, renderFix(finding, descriptor, context)) ?? [];
  const generalFix = descriptors.find(({ chartValueSteps }) => chartValueSteps);
  const chartValueFixes = buildChartValueFixes(finding, context, generalFix?.chartValueSteps ?? []).flatMap(
    (fix) => addSyncPrediction(observation, finding, { title: fix.title, steps: fix.steps }, fix) ?? [],
  );
  // A chart value is the best fix for noise, but otherwise only a workaround.
  const defaultIndex = finding.verdict === 'noise' ? 0 : descriptors.length;
  const index = generalFix ? descriptors.indexOf(generalFix) : defaultIndex;
  return [
    ...descriptors.slice(0, index).flatMap(render),
    ...chartValueFixes,
    ...descriptors.slice(index).flatMap(render),
  ].map(removeMaskedSnippets);
}

function renderFix(finding: Finding, descriptor: FixDescriptor, context: DiagnosisContext): Fix {
  const { resource } = finding;
  const { title, steps, edits, snippets = [] } = descriptor;
  const nextSync = '';
  if (!edits || !resource) return { title, steps, snippets, nextSync };
  const instructions = renderSourceEdits(edits, resource, finding, context);
  return {
    title,
    steps: [...steps, ...instructions.steps],
    snippets: [...snippets, ...instructions.snippets],
    nextSync,
    edits: { resource, manifestEdits: edits },
  };
}

/** Applying a snippet that contains a mask would replace the real value with the mask. */
function removeMaskedSnippets(fix: Fix): Fix {
  if (!fix.snippets.some(({ text }) => containsEmbeddedMask(text))) return fix;
  const steps = [...fix.steps, 'Make the change manually: the field contains a Secret value, which is masked here.'];
  return { ...fix, steps, snippets: [], edits: undefined };
}
