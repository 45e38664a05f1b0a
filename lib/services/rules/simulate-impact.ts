import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import type { Jq } from '#lib/jq/types.ts';
import type { AppId, IgnoreRule } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { redactResult } from '#lib/report/redaction/redact-result.ts';
import { computeRuleImpact, mergeRuleImpacts, type RuleImpact } from '#lib/rules/simulate/impact.ts';
import type { AppScanner } from '../app-scanner.ts';

interface SimulateImpactInput {
  /** The rules to add to `argocd-cm`. */
  added: IgnoreRule[];
  /** The id of the cause that the rules are meant to clear. */
  cause?: string;
  showSecrets: boolean;
}

interface SimulateImpactResult {
  /** Not exact unless every app was simulated. */
  impact: RuleImpact;
  /** The apps whose diff has a finding of `cause` now. */
  appsWithCause: AppId[];
}

/** Simulates new system-level rules on each scanned app. */
export async function simulateImpact(
  scanApps: AppScanner,
  { added, cause, showSecrets }: SimulateImpactInput,
  jq: Jq,
): Promise<SimulateImpactResult> {
  const { results, coversAllApps } = await scanApps(async (observation) => {
    const { namespace, name } = observation.app;
    const impact = await computeRuleImpact(observation, added, jq);
    return {
      impact: showSecrets ? impact : redactResult(observation, impact),
      appsWithCause: cause && hasVisibleCause(observation, cause) ? [{ namespace, name }] : [],
    };
  });
  const impact = mergeRuleImpacts(results.map((result) => result.impact));
  return {
    impact: { ...impact, exact: impact.exact && coversAllApps },
    appsWithCause: results.flatMap(({ appsWithCause }) => appsWithCause),
  };
}

function hasVisibleCause(observation: AppObservation, causeId: string): boolean {
  return getDiagnosis(observation).findings.some(({ cause, visibility }) => cause === causeId && visibility === 'diff');
}
