/** Most urgent first. */
export const VERDICTS = ['defect', 'drift', 'unknown', 'pending', 'noise'] as const;

export type Verdict = (typeof VERDICTS)[number];
export type VerdictCounts = Record<Verdict, number>;

export function countVerdicts(items: readonly { verdict: Verdict }[]): VerdictCounts {
  const counts = { defect: 0, drift: 0, unknown: 0, pending: 0, noise: 0 };
  for (const { verdict } of items) counts[verdict] += 1;
  return counts;
}

export function getWorstVerdict(counts: VerdictCounts): Verdict | null {
  return VERDICTS.find((verdict) => counts[verdict] > 0) ?? null;
}

/** A `harmful-rule` finding on a field is a source change that the rule blocks. */
export function isRealChange({ verdict, cause }: { verdict?: Verdict; cause?: string }): boolean {
  return verdict === 'drift' || verdict === 'pending' || cause === 'harmful-rule';
}
