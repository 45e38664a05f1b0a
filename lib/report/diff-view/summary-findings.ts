import { formatFieldPath } from '#lib/json/path.ts';
import { formatResourceName, getResourceKey } from '#lib/kubernetes/resource.ts';
import { isHiddenChange, type Finding } from '#lib/model/finding.ts';

/** Returns the app-level findings, and the changes that an ignore rule hides. Imports no detector, for client bundles. */
export function selectSummaryFindings(allFindings: Finding[]) {
  const findings = allFindings.filter(({ resource }) => resource === null);
  const hidden = allFindings.filter(isHiddenChange).flatMap(({ resource, field }) => {
    if (!resource) return [];
    const title = `${formatResourceName(resource)}: ${formatFieldPath(field ?? [])}`;
    return [{ resource: getResourceKey(resource), title }];
  });
  return { findings, hidden };
}
