import type { LocalApp } from '#lib/checkout/render/local-app.ts';
import { ALREADY_FIXED_REASON, type FixedFinding, type Skip } from '#lib/checkout/result.ts';
import { CheckoutError, SkipError } from '#lib/checkout/skip-error.ts';
import type { AppRules } from '#lib/rules/application-set/render-rules.ts';
import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import type { Finding } from '#lib/model/finding.ts';
import { getFieldKey } from '#lib/rules/simulate/outcome-field.ts';
import type { RuleProposal } from '#lib/rules/types.ts';
import { joinSentences } from '#lib/utils/format.ts';

/** The state of one app's findings during a pass of `computeFixes`. */
export interface AppProgress {
  app: LocalApp;
  selected: Finding[];
  fixed: Map<Finding, Pick<FixedFinding, 'method' | 'reason'>>;
  skipped: Map<Finding, Skip>;
  /** The app's complete lists, if a rule was added. */
  rules?: AppRules;
  /** Whether a new rule covers a value that the chart generates at each render. */
  ignoresGeneratedValues?: boolean;
  warnings: string[];
}

export function createAppProgress(app: LocalApp): AppProgress {
  return { app, selected: [], fixed: new Map(), skipped: new Map(), warnings: [...app.warnings] };
}

export function isSelfHealing({ app }: AppProgress): boolean {
  return app.observation.app.automated?.selfHeal === true;
}

export function listRemainingNoise({ selected, skipped }: AppProgress): Finding[] {
  return selected.filter((finding) => finding.verdict === 'noise' && skipped.get(finding)?.type === 'unfixable');
}

export function skipRule({ skipped }: AppProgress, finding: Finding, error: SkipError): void {
  if (error instanceof CheckoutError) skipped.set(finding, { type: 'error', reason: error.message });
  else {
    const reason = joinSentences(skipped.get(finding)?.reason, `No ignore rule was added either: ${error.message}`);
    skipped.set(finding, { type: 'unfixable', reason });
  }
}

/** Marks the noise that `proposal` clears as fixed. `isWritten` is false if the checkout already had the rules. */
export function recordProposal(progress: AppProgress, proposal: RuleProposal, isWritten: boolean): void {
  const { fixed, skipped, app } = progress;
  const clearedFields = new Set(proposal.outcome.clears.map(getFieldKey));
  const rejectionReasons = new Map(proposal.rejectedFields.map((field) => [getFieldKey(field), field.reason]));
  const noise = listRemainingNoise(progress);
  for (const finding of noise) {
    if (!clearedFields.has(getFieldKey(finding))) {
      skipRule(
        progress,
        finding,
        new SkipError(rejectionReasons.get(getFieldKey(finding)) ?? 'No rule removes the difference.'),
      );
    } else if (isWritten) {
      fixed.set(finding, { method: 'rule', reason: skipped.get(finding)?.reason });
      skipped.delete(finding);
    } else skipped.set(finding, { type: 'already-fixed', reason: ALREADY_FIXED_REASON });
  }
  if (!isWritten) return;
  if (noise.length === 0 && isSelfHealing(progress) && proposal.outcome.alsoIgnores.length > 0) {
    progress.warnings.push(
      `${app.observation.app.name}: The new rules ignore fields that self-heal has reverted and that will differ again.`,
    );
  }
  progress.ignoresGeneratedValues = noise.some(({ cause }) => getCauseById(cause)?.isRegeneratedOnRender);
  progress.rules = { ignoreDifferences: proposal.ignoreDifferences, syncOptions: proposal.syncOptions };
  progress.warnings.push(
    ...[...proposal.warnings, ...proposal.outcome.caveats].map((text) => `${app.observation.app.name}: ${text}`),
  );
}
