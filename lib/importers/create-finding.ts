import type { Cause } from '#lib/diagnosis/cause.ts';
import { fieldPathToPointer } from '#lib/json/path.ts';
import { getUrgencyRank, type Finding } from '#lib/model/finding.ts';

type FindingFields = Pick<Finding, 'label' | 'evidence' | 'fixes'> &
  Partial<Pick<Finding, 'resource' | 'field' | 'visibility' | 'fieldManager'>>;

/**
 * Creates a finding from evidence that only an importer has, such as a build error or a repeated document.
 * `index` makes its id unique among the findings of `cause`.
 */
export function createFinding(
  cause: Cause,
  { resource = null, field = null, ...fields }: FindingFields,
  index = 0,
): Finding {
  const path = field && fieldPathToPointer(field);
  return {
    id: `${cause.id}-${index}`,
    resource,
    path,
    field,
    verdict: cause.verdict,
    cause: cause.id,
    visibility: 'diff',
    ...fields,
  };
}

/** Returns `finding` reclassified as `cause`, with `fields` replaced. */
export function reclassifyFinding(finding: Finding, cause: Cause, fields: Partial<Finding>): Finding {
  return { ...finding, verdict: cause.verdict, cause: cause.id, isVolatile: undefined, ...fields };
}

export function sortBySeverity(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => getUrgencyRank(a) - getUrgencyRank(b));
}
