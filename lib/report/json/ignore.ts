import type { AppId } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import type { RuleSnippet } from '#lib/rules/formats/format.ts';
import type { RuleProposal } from '#lib/rules/types.ts';
import type { RuleImpact } from '#lib/rules/simulate/impact.ts';
import { serializeAppId, serializeIgnoreRule, serializeSnippet } from './common.ts';
import { serializeAppOutcome, serializeOutcome, serializeOutcomeField, type AppOutcome } from './outcome.ts';
import type { IgnoreDocument, ImpactJson } from './schemas/ignore.ts';

export interface SetRulesResult extends AppId, Pick<RuleProposal, 'ignoreDifferences' | 'syncOptions'> {
  apps: AppOutcome[];
}

export function serializeIgnoreDocument(
  observation: AppObservation,
  proposal: RuleProposal,
  snippet?: RuleSnippet,
  impact?: RuleImpact,
  applicationSet?: SetRulesResult,
): IgnoreDocument {
  return {
    server: observation.system.serverUrl,
    cluster: observation.app.destination.cluster,
    ignoreDifferences: proposal.ignoreDifferences.map(serializeIgnoreRule),
    syncOptions: proposal.syncOptions,
    added: proposal.added.map(serializeIgnoreRule),
    refused: proposal.rejectedFields.map((field) => ({
      ...serializeOutcomeField(field),
      reason: field.reason,
      instead: field.instead,
    })),
    warnings: proposal.warnings,
    outcome: serializeOutcome(proposal.outcome),
    snippet: snippet && { ...serializeSnippet(snippet), notes: snippet.notes },
    applicationSet: applicationSet && {
      ...serializeAppId(applicationSet),
      ignoreDifferences: applicationSet.ignoreDifferences.map(serializeIgnoreRule),
      syncOptions: applicationSet.syncOptions,
      apps: applicationSet.apps.map(serializeAppOutcome),
    },
    reach: impact && serializeImpact(impact),
  };
}

function serializeImpact(impact: RuleImpact): ImpactJson {
  return {
    examined: impact.scannedCount,
    turnSynced: impact.becomeSynced.map(serializeAppId),
    hides: impact.hides.map((entry) => ({
      app: serializeAppId(entry.app),
      fields: entry.fields.map(serializeOutcomeField),
    })),
    breaks: impact.becomeOutOfSync.map(serializeAppId),
    exact: impact.exact,
  };
}
