import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import type { AppId } from '#lib/model/application.ts';
import { serializeIgnoreDocument } from '#lib/report/json/ignore.ts';
import type { RuleImpact } from '#lib/rules/simulate/impact.ts';
import {
  generateNoiseRules,
  type GenerateNoiseRulesInput,
  type GenerateNoiseRulesResult,
} from '#lib/services/generate-noise-rules.ts';
import { escapeControlCharacters } from '#lib/utils/escape.ts';
import { formatCount, formatTruncatedList } from '#lib/utils/format.ts';
import { createClient } from '../create-client.ts';
import type { SharedFlags } from '../flags.ts';
import { formatAppOutcomes, formatOutcomeField, formatOutcomeLines } from '../output/outcome.ts';
import type { CommandResult } from '../output/result.ts';
import { formatLocation, showScanProgress, toSingleLine } from '../output/terminal.ts';

type Flags = SharedFlags & Omit<GenerateNoiseRulesInput, 'app'>;

const MAX_HIDDEN_FIELDS_PER_APP = 3;

export async function runCommand([app = '']: string[], flags: Flags): Promise<CommandResult> {
  const input = { app, format: flags.format, scope: flags.scope, method: flags.method, showSecrets: flags.showSecrets };
  const result = await generateNoiseRules(await createClient(flags), input, getNodeJq(), showScanProgress);
  const { observation, proposal, snippet, impact, applicationSet } = result;
  return {
    json: serializeIgnoreDocument(observation, proposal, snippet, impact, applicationSet),
    // Everything but the snippet is a comment, so that the output can be saved to a file unedited.
    text: [...formatComments(result).map((line) => `# ${line}`), escapeControlCharacters(snippet?.text ?? '')].join(
      '\n',
    ),
    failed: result.hidesChange,
    errors: result.errors,
  };
}

function formatComments({
  observation,
  proposal,
  snippet,
  impact,
  applicationSet,
}: GenerateNoiseRulesResult): string[] {
  const { app, system, evidenceWarnings } = observation;
  const { outcome, rejectedFields, warnings } = proposal;
  const messages = [
    ...(impact ? formatImpactLines(impact) : []),
    ...rejectedFields.map(
      (field) =>
        `No rule for ${formatOutcomeField(field)}: ${field.reason}${field.instead ? ` Instead: ${field.instead}.` : ''}`,
    ),
    ...warnings,
    ...(snippet?.notes ?? []),
    ...evidenceWarnings,
    snippet
      ? `${snippet.caption}:`
      : `${applicationSet?.name ?? app.name} has no noise that an ignore rule can remove.`,
  ];
  const outcomeLines = applicationSet ? formatAppOutcomes(applicationSet.apps) : formatOutcomeLines(app.name, outcome);
  return [
    formatLocation(system.serverUrl, app.destination.cluster),
    ...(snippet || outcome.remains.length > 0 ? outcomeLines : []),
    ...messages.map(toSingleLine),
  ];
}

function formatImpactLines({ scannedCount, becomeSynced, hides, becomeOutOfSync, exact }: RuleImpact): string[] {
  const formatAppNames = (apps: AppId[]) => formatTruncatedList(apps.map(({ name }) => name));
  const syncedNames = becomeSynced.length > 0 ? `: ${formatAppNames(becomeSynced)}` : '';
  return [
    `Of ${formatCount(scannedCount, 'app')}, ${becomeSynced.length} would become Synced (${exact ? 'exact' : 'likely'})${syncedNames}.`,
    ...(becomeOutOfSync.length > 0 ? [`${formatAppNames(becomeOutOfSync)} would become OutOfSync or Unknown.`] : []),
    ...hides.map(
      ({ app, fields }) =>
        `In ${app.name} the rule would hide ${formatTruncatedList(fields.map(formatOutcomeField), MAX_HIDDEN_FIELDS_PER_APP)}.`,
    ),
  ];
}
