import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import { formatResourceName, getResourceKey } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { Observation } from '#lib/model/observation.ts';
import { getSourceTerms, type SourceOrigin } from '#lib/model/source-profiles.ts';
import { countVerdicts, VERDICTS, type Verdict } from '#lib/model/verdict.ts';
import { formatCount, formatList, lowerFirst } from '#lib/utils/format.ts';

const MAX_NAMED_NOISE_CAUSES = 2;

const FINDING_NOUNS: Record<Exclude<Verdict, 'pending'>, string> = {
  defect: 'defect',
  drift: 'drift finding',
  unknown: 'unknown finding',
  noise: 'noise finding',
};

/** Summarizes `findings`, which are sorted by severity: the first cause, its resources, and a count of the others. */
export function buildHeadline(findings: Finding[], observation: Observation): string {
  const { origin } = observation;
  const [mostSevere] = findings;
  if (!mostSevere) return buildNoFindingsHeadline(observation);
  if (findings.every(({ verdict, urgent }) => verdict === 'noise' && !urgent)) {
    return buildNoiseHeadline(findings, observation);
  }
  const { cause, urgent, fieldManager, visibility } = mostSevere;
  const summary = urgent
    ? `Self-heal is in a sync loop with ${fieldManager ?? 'the chart'}`
    : getCauseHeadline(cause, origin);
  const location = formatLocation(findings.filter((finding) => finding.cause === cause));
  const hiddenNote = visibility === 'hidden-by-rule' && cause !== 'harmful-rule' ? ', and an ignore rule hides it' : '';
  const otherCounts = formatVerdictCounts(
    findings.filter((finding) => finding.cause !== cause),
    origin,
  );
  return `${summary}${location}${hiddenNote}${otherCounts && `; also ${otherCounts}`}.`;
}

function buildNoFindingsHeadline({ app, evidenceWarnings }: Observation): string {
  if (!app) return 'Nothing differs.';
  return evidenceWarnings.length > 0
    ? `${app.sync}, but some evidence could not be read, so a change may be hidden.`
    : `${app.sync}, and nothing is hidden.`;
}

function buildNoiseHeadline(findings: Finding[], { app, origin, evidenceWarnings }: Observation): string {
  const causes = [...new Set(findings.map(({ cause }) => cause))];
  const headlines = causes.slice(0, MAX_NAMED_NOISE_CAUSES).map((id) => lowerFirst(getCauseHeadline(id, origin)));
  const isIncomplete = app && evidenceWarnings.length > 0;
  return `${isIncomplete ? 'Some evidence could not be read. Noise' : 'Only noise'}: ${headlines.join(', and ')}${causes.length > headlines.length ? ', among others' : ''}.`;
}

function formatLocation(findings: Finding[]): string {
  const resourceKeys = new Set(findings.flatMap(({ resource }) => (resource ? [getResourceKey(resource)] : [])));
  if (resourceKeys.size > 1) return ` (${resourceKeys.size} resources)`;
  return findings[0]?.resource ? ` (${formatResourceName(findings[0].resource)})` : '';
}

function formatVerdictCounts(findings: Finding[], origin: SourceOrigin): string {
  const counts = countVerdicts(findings);
  const nouns = { ...FINDING_NOUNS, pending: getSourceTerms(origin).pendingChangeName };
  const verdicts = VERDICTS.filter((verdict) => counts[verdict] > 0);
  return formatList(verdicts.map((verdict) => formatCount(counts[verdict], nouns[verdict])));
}

function getCauseHeadline(causeId: string, origin: SourceOrigin): string {
  const cause = getCauseById(causeId);
  return cause?.textOverrides?.[origin]?.headline ?? cause?.headline ?? causeId;
}
