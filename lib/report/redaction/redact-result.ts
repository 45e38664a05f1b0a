import type { Json } from '#lib/json/json.ts';
import type { Observation } from '#lib/model/observation.ts';
import type { RuleAudit } from '#lib/rules/audit/problem.ts';
import { createRedactor } from './create-redactor.ts';
import { containsRedaction } from './redactor.ts';

/** Masks the messages in `result`, such as a plan or a rule outcome. `sources` are further data that it can quote. */
export function redactResult<Result>(observation: Observation, result: Result, sources: Json = null): Result {
  return containsFreeText(result) ? createRedactor(observation, sources).redactMessages(result) : result;
}

/** Like `redactResult`, and omits a corrected rule that would be printed with a mask in it. */
export function redactAudits<Audits extends { rules: RuleAudit[] }>(observation: Observation, audits: Audits): Audits {
  const redacted = redactResult(observation, audits);
  const rules = redacted.rules.map((audit) =>
    containsRedaction(audit.corrected?.rule)
      ? {
          ...audit,
          corrected: undefined,
          notes: [...audit.notes, 'The corrected rule contains a credential. Pass --show-secrets to print it.'],
        }
      : audit,
  );
  return { ...redacted, rules };
}

/** A result of only names, paths and ids quotes no value, so a fleet scan can skip collecting credentials for it. */
function containsFreeText(value: unknown): boolean {
  if (typeof value === 'string') return /[\s"'=@]/.test(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(containsFreeText);
}
