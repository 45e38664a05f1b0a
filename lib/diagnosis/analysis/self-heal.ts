import { formatCount } from '#lib/utils/format.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { formatTimeAgo } from '../messages/format-evidence.ts';
import type { Classification } from './classification.ts';

const MIN_LOOP_SYNC_COUNT = 2;

/** Marks noise as urgent if self-heal reverts it repeatedly, which makes the field flap. */
export function markSelfHealLoop(classification: Classification, context: DiagnosisContext): Classification {
  const { automated, operation } = context.app ?? {};
  const { cause, field, fieldManager, isVolatile } = classification;
  const isRewritten = cause.verdict === 'noise' && field && (fieldManager || isVolatile);
  if (!automated?.selfHeal || !isRewritten || !operation?.automated || !operation.isPartial) return classification;
  const events = context.memoize(getSelfHealEvents);
  const syncCount = Math.max(
    operation.selfHealAttempts,
    events.reduce((sum, event) => sum + event.count, 0),
  );
  if (syncCount < MIN_LOOP_SYNC_COUNT) return classification;
  const firstSyncAge = formatTimeAgo(events.map(({ time }) => time).sort()[0], context);
  const recurrence = fieldManager ? `${fieldManager} overwrites it again` : 'it differs again';
  return {
    ...classification,
    urgent: true,
    evidence: `${classification.evidence} Self-heal has reverted the field ${formatCount(syncCount, 'time')}${firstSyncAge ? `, starting ${firstSyncAge}` : ''}, and each time ${recurrence}.`,
  };
}

/** Self-heal runs partial syncs, which are recorded as events but not in `status.history`. */
function getSelfHealEvents(context: DiagnosisContext) {
  return (context.getEvidence('events') ?? []).filter(({ message }) =>
    /^Partial sync operation .* succeeded/.test(message),
  );
}
