import { getSourceTerms } from '#lib/model/source-profiles.ts';
import { formatAge } from '#lib/utils/format-age.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { isOciSource } from '../evidence/source/source-state.ts';
import type { ClassifiedManagerEntry, FieldDiff } from '../field-diff.ts';
import { describeValue } from './describe-value.ts';

/** Returns the name of the target state's source for use in a sentence, such as "Git" or "the manifest". */
export function getSourceLabel({ app, observation }: DiagnosisContext): string {
  if (app?.isHydrated) return 'the hydrated manifest';
  const [source, otherSource] = app?.sources ?? [];
  if (source?.chart && !otherSource) return 'the chart';
  if (source && app?.sources.every(isOciSource)) return 'the OCI artifact';
  return getSourceTerms(observation.origin).targetName;
}

/** Returns a sentence such as `Live has 3, Git has 1.` */
export function describeLiveAndTargetValues({ liveValue, targetValue, context, type, isMasked }: FieldDiff): string {
  const source = getSourceLabel(context);
  if (type === 'reordered') return `The items are in a different order than in ${source}.`;
  if (type === 'live-only') return `Live has ${describeValue(liveValue)}, which ${source} does not declare.`;
  if (type === 'desired-only') return `Live has no value, ${source} has ${describeValue(targetValue)}.`;
  return isMasked
    ? 'The two masked values differ.'
    : `Live has ${describeValue(liveValue)}, ${source} has ${describeValue(targetValue)}.`;
}

/** Names a field manager. `managedFields` has one time per manager, not per field, so the text says what it dates. */
export function formatManager(
  { displayName, time }: Pick<ClassifiedManagerEntry, 'displayName' | 'time'>,
  context: DiagnosisContext,
): string {
  const age = formatTimeAgo(time, context);
  return age ? `${displayName} (last write to this object: ${age})` : displayName;
}

/** Returns text such as `argocd app sync --local, 4 minutes ago`, or only `actor` if `time` is unknown. */
export function formatAttribution(actor: string, time: string | undefined, context: DiagnosisContext): string {
  return [actor, formatTimeAgo(time, context)].filter(Boolean).join(', ');
}

/** Returns text such as `4 minutes ago`, or `undefined` if `time` is missing or invalid. */
export function formatTimeAgo(time: string | undefined, context: DiagnosisContext): string | undefined {
  const ageMs = context.nowMs - Date.parse(time ?? '');
  return Number.isNaN(ageMs) ? undefined : formatAge(ageMs);
}
