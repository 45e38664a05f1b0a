import { createBrowserJq } from './browser-jq.ts';
import { decodeText } from '#lib/yaml/decode-text.ts';
import { runWithFileContext, InputError } from '#lib/yaml/input-error.ts';
import { assertInputSize } from '#lib/yaml/limits.ts';
import { compareFiles, type FileDiagnosis, type FilePairKind } from '#lib/importers/compare-files.ts';
import type { InputFile } from '#lib/importers/input-file.ts';
import type { SnapshotOptions } from '#lib/snapshot/snapshot-options.ts';
import { buildResourceDetail, buildReportSummary } from '#lib/report/diff-view/resource-detail.ts';
import type { DiffOptions } from '#lib/report/diff-view/types.ts';
import { generateRule, type RuleOptions } from '#lib/services/rules/generate-rule.ts';
import { getRuleEditorHints } from '#lib/services/rules/editor-hints.ts';
import { simulateRules, type SimulateRulesRequest } from '#lib/services/rules/simulate-rules.ts';
import { INPUT_NAMES, isSideEmpty, type InputSide } from './input-side.ts';

const jq = createBrowserJq(() => new Worker(new URL('./jq.worker.ts', import.meta.url), { type: 'module' }));
let latestDiagnosis: FileDiagnosis | undefined;

function getLatestDiagnosis(): FileDiagnosis {
  if (!latestDiagnosis) throw new Error('The input has changed. Run the comparison again.');
  return latestDiagnosis;
}

/** The API of the compare worker. Manifests stay in the worker, and the page receives only what it renders. */
export const compareService = {
  async compare(sides: InputSide[], pairKind: FilePairKind | undefined) {
    try {
      const comparison = compareFiles((await Promise.all(sides.map(readSide))).flat(), pairKind);
      if (comparison.type !== 'diagnosis') return comparison;
      const { observation, report, ...rest } = (latestDiagnosis = comparison);
      return {
        ...rest,
        summary: buildReportSummary(report),
        initialDetail: buildResourceDetail(observation, report, null),
      };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { type: 'error' as const, message: error.message, file: error.file, line: error.line };
    }
  },
  getResourceDetail: async (key: string | null, options: DiffOptions) =>
    buildResourceDetail(getLatestDiagnosis().observation, getLatestDiagnosis().report, key, options),
  generateRule: async (options: RuleOptions) =>
    generateRule(getLatestDiagnosis().observation, getLatestDiagnosis().report, options, jq),
  simulateRules: async (request: SimulateRulesRequest) => simulateRules(getLatestDiagnosis().observation, request, jq),
  getEditorHints: async (resource: string | null) => getRuleEditorHints(getLatestDiagnosis().observation, resource),
  async createSnapshot(options: SnapshotOptions) {
    const { createSnapshot } = await import('#lib/services/create-snapshot.ts');
    return createSnapshot(getLatestDiagnosis().observation, getLatestDiagnosis().report, options);
  },
};

export type CompareService = typeof compareService;
export type CompareResponse = Awaited<ReturnType<CompareService['compare']>>;

async function readSide(side: InputSide, index: number): Promise<InputFile[]> {
  if (!side.files) return isSideEmpty(side) ? [] : [{ name: side.name ?? INPUT_NAMES[index] ?? '', text: side.text }];
  return Promise.all(
    side.files.map(async (file) => {
      runWithFileContext(file.name, () => assertInputSize(file.size));
      const bytes = new Uint8Array(await file.arrayBuffer());
      return { name: file.name, text: runWithFileContext(file.name, () => decodeText(bytes)) };
    }),
  );
}
