import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { formatAuditedRule, getRuleLocation } from '#lib/report/audit-view.ts';
import { serializeDoctorDocument } from '#lib/report/json/doctor.ts';
import { compareAuditsByUrgency, isUrgentProblem, type RuleAudit } from '#lib/rules/audit/problem.ts';
import { auditSelectedApps, type AuditRulesResult } from '#lib/services/audit-selected-apps.ts';
import { escapeControlCharacters } from '#lib/utils/escape.ts';
import { formatCount } from '#lib/utils/format.ts';
import { createClient } from '../create-client.ts';
import type { FilterFlags, SharedFlags } from '../flags.ts';
import type { CommandResult } from '../output/result.ts';
import { applyStyle, formatLocation, showScanProgress, toSingleLine } from '../output/terminal.ts';

export async function runCommand(apps: string[], flags: SharedFlags & FilterFlags): Promise<CommandResult> {
  const selection = { apps, projects: flags.project, selector: flags.selector, showSecrets: flags.showSecrets };
  const result = await auditSelectedApps(await createClient(flags), selection, getNodeJq(), showScanProgress);
  return {
    json: serializeDoctorDocument(result.system, result.audits, result.skipped),
    text: formatAuditResult(result),
    failed: result.audits.some(({ problems }) => problems.some(isUrgentProblem)),
    errors: result.errors,
  };
}

function formatAuditResult({ audits, errors, skipped, system }: AuditRulesResult): string {
  const visibleAudits = audits
    .filter(({ problems, notes, corrected }) => problems.length + notes.length > 0 || corrected)
    .sort(compareAuditsByUrgency);
  const problemCount = audits.filter(({ problems }) => problems.length > 0).length;
  // A note can say that the rule may hide a real change, so the summary must not read as an all-clear.
  const noteCount = audits.filter(({ problems, notes }) => problems.length === 0 && notes.length > 0).length;
  const noteClause = noteCount > 0 ? `, ${noteCount} with a note to review` : '';
  const summary = `Audited ${formatCount(audits.length, 'rule')}: ${problemCount || 'none'} with a problem${noteClause}.`;
  return [
    `${applyStyle('bold', errors.length > 0 ? `Incomplete. ${summary}` : summary)}\n${formatLocation(system.serverUrl)}`,
    ...visibleAudits.map(formatRuleAudit),
    ...skipped.map(({ message }) => toSingleLine(message)),
  ].join('\n\n');
}

function formatRuleAudit(audit: RuleAudit): string {
  const { details, notes, corrected } = audit;
  const { owner, location } = getRuleLocation(audit);
  const title = `${owner}  ${location}`;
  const lines = [
    applyStyle('bold', escapeControlCharacters(title)),
    ...details.flatMap(({ problem, evidence, advice }) => [
      `  ${applyStyle(isUrgentProblem(problem) ? 'red' : 'yellow', problem)}  ${toSingleLine(evidence)}`,
      ...(corrected ? [] : [`    ${toSingleLine(advice)}`]),
    ]),
    ...notes.map((note) => `  ${toSingleLine(note)}`),
  ];
  if (corrected) {
    const ruleYaml = escapeControlCharacters(formatAuditedRule(audit, corrected.rule)).trimEnd();
    lines.push(`  Corrected: ${toSingleLine(corrected.summary)}`, ruleYaml.replace(/^/gm, '    '));
  }
  return lines.join('\n');
}
