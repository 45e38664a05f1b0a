import type { Jq } from '#lib/jq/types.ts';
import { formatFieldPath } from '#lib/json/path.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { IgnoreRule } from '#lib/model/application.ts';
import type { Observation } from '#lib/model/observation.ts';
import { combineGeneratedRules } from '../merge-rules.ts';
import type { RejectedField, RuleRequest, RuleScope } from '../types.ts';
import { draftEntries } from './draft-entries.ts';
import { buildRuleFromEntries } from './entries.ts';
import { findRecurringFields, getSelfHealWarning, type RecurringField } from './recurring-fields.ts';
import { getNoiseFindings, selectFields } from './select-fields.ts';
import { getEntryWarning } from './warnings.ts';

export interface RuleDraft {
  /** The new rules, not merged with the existing ones. */
  added: IgnoreRule[];
  rejectedFields: RejectedField[];
  warnings: string[];
  /** The covered fields that are equal at the moment. */
  recurringFields: RecurringField[];
}

/** Generates the rules for the requested fields of one app. */
export async function draftRules(observation: Observation, request: RuleRequest, jq: Jq): Promise<RuleDraft> {
  const { scope = 'resource', method = 'auto', fields } = request;
  // Self-heal keeps reverting noise, so the diff of such an app depends on the second in which it is read.
  const isSelfHealing = observation.app?.automated?.selfHeal === true;
  const includesRecurring =
    (request.includesRecurringFields ?? (isSelfHealing && fields === 'noise')) && method !== 'manager';
  const recurringFields = includesRecurring ? await findRecurringFields(observation, jq) : [];
  const requestedFields = [...(fields === 'noise' ? getNoiseFindings(observation) : fields), ...recurringFields];
  const { selections, rejectedFields } = selectFields(observation, requestedFields);

  const entries = [...selections];
  if (includesRecurring) {
    const indexes = new Map(observation.resources.map((resource, index) => [resource, index]));
    entries.sort(([a], [b]) => (indexes.get(a) ?? 0) - (indexes.get(b) ?? 0));
    for (const [, list] of entries) list.sort((a, b) => (formatFieldPath(a.field) < formatFieldPath(b.field) ? -1 : 1));
  }
  const drafts = await Promise.all(
    entries.map(async ([resource, resourceSelections]) => ({
      ref: resource.ref,
      ...(await draftEntries(observation, resource, resourceSelections, method, jq)),
    })),
  );
  const rules = drafts
    .filter((draft) => draft.entries.length > 0)
    .map((draft) => ({ ...buildSelector(draft.ref, scope), ...buildRuleFromEntries(draft.entries) }));
  const warnings = [
    ...drafts.flatMap((draft) => draft.entries.map((entry) => getEntryWarning(draft.ref, entry))),
    includesRecurring ? getSelfHealWarning(observation, recurringFields) : undefined,
  ];
  return {
    added: combineGeneratedRules(rules),
    rejectedFields: [...rejectedFields, ...drafts.flatMap((draft) => draft.rejectedFields)],
    warnings: [...new Set(warnings.filter((warning) => warning !== undefined))],
    recurringFields,
  };
}

function buildSelector({ group, kind, name, namespace }: ResourceRef, scope: RuleScope): IgnoreRule {
  return scope === 'resource' ? { group, kind, name, ...(namespace && { namespace }) } : { group, kind };
}
