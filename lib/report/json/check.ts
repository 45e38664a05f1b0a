import type { AppObservation } from '#lib/model/observation.ts';
import type { RuleEntryError } from '#lib/diff/ignore/apply-rules.ts';
import type { RuleOutcome } from '#lib/rules/simulate/outcome.ts';
import { serializeAppOutcome, serializeOutcome, type AppOutcome } from './outcome.ts';
import type { CheckDocument } from './schemas/check.ts';

export interface CheckResult {
  fileName: string;
  /** For the named app, or merged over the apps of the named ApplicationSet. */
  outcome: RuleOutcome;
  /** Set if the rules were simulated as a template. */
  apps?: AppOutcome[];
  /** Returns undefined for an error in a system rule, which is not in the file. */
  getErrorLine: (error: RuleEntryError) => number | undefined;
  warnings: { message: string; line: number }[];
}

export function serializeCheckDocument(observation: AppObservation, results: CheckResult[]): CheckDocument {
  return {
    server: observation.system.serverUrl,
    cluster: observation.app.destination.cluster,
    results: results.map((result) => ({
      file: result.fileName,
      ...serializeOutcome(result.outcome, result.getErrorLine),
      apps: result.apps?.map(serializeAppOutcome),
      warnings: result.warnings.map((warning) => ({ message: warning.message, line: warning.line })),
    })),
  };
}
