import type { Jq } from '#lib/jq/types.ts';
import type { ObservedApplicationSet } from '#lib/model/application-set.ts';
import type { AppObservation, SystemSettings } from '#lib/model/observation.ts';
import { redactAudits } from '#lib/report/redaction/redact-result.ts';
import { reconcileApplicationSetAudits } from '#lib/rules/audit/application-set-audits.ts';
import { auditAppRules, auditSystemRules } from '#lib/rules/audit/audit.ts';
import type { RuleAudit } from '#lib/rules/audit/problem.ts';
import type { AppScanner } from '../app-scanner.ts';

interface AuditRulesOptions {
  showSecrets: boolean;
  /** Receives each audit once, as soon as it is final. */
  onAudits?: (audits: RuleAudit[]) => void;
}

/**
 * Audits the ignore rules of the scanned apps, and then those in `argocd-cm`. `createJq` is called for each app, so that
 * each has its own timeout.
 */
export async function auditRules(
  scanApps: AppScanner,
  { showSecrets, onAudits }: AuditRulesOptions,
  createJq: () => Jq,
): Promise<{ audits: RuleAudit[]; system: SystemSettings }> {
  const { results, coversAllApps, system } = await scanApps(async (observation) => {
    const unredacted = await auditAppRules(observation, createJq());
    const audits = showSecrets ? unredacted : redactAudits(observation, unredacted);
    onAudits?.(audits.rules.filter(({ applicationSet }) => !applicationSet));
    return audits;
  });
  // The audit of a template's rule is final only after all apps of its ApplicationSet have been audited.
  const appAudits = reconcileApplicationSetAudits(results.flatMap(({ rules }) => rules));
  onAudits?.(appAudits.filter(({ applicationSet }) => applicationSet));

  const perAppSystemAudits = results.flatMap((result) => result.system);
  const systemAudits = await auditSystemRules(system, perAppSystemAudits, { coversAllApps }, createJq());
  onAudits?.(systemAudits);
  return { audits: [...appAudits, ...systemAudits], system };
}

/** Audits one app's own rules. Those of a generated app are evaluated across its ApplicationSet. */
export async function auditOwnRules(
  observation: AppObservation,
  createJq: () => Jq,
  loadApplicationSet: () => Promise<ObservedApplicationSet | undefined>,
): Promise<RuleAudit[]> {
  const { name, ignoreDifferences } = observation.app;
  const set = ignoreDifferences.length > 0 ? await loadApplicationSet() : undefined;
  const results = await Array.fromAsync(set?.observations ?? [observation], (member) =>
    auditAppRules(member, createJq()),
  );
  return reconcileApplicationSetAudits(results.flatMap(({ rules }) => rules)).filter(({ app }) => app === name);
}
