import { fieldPathToPointer, formatFieldPath, type FieldPath } from '#lib/json/path.ts';
import { getResourceKey, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { OutcomeField } from './outcome.ts';

const WHOLE_RESOURCE_TITLE = 'the whole resource';

export function toOutcomeField(resource: ResourceRef, finding: Finding): OutcomeField {
  const { path, field, verdict, cause, evidence } = finding;
  const title = field && path !== null ? formatFieldPath(field) : WHOLE_RESOURCE_TITLE;
  return { resource, path, title, verdict, cause, evidence };
}

/** A null `field` means the whole resource. */
export function createOutcomeField(resource: ResourceRef, field: FieldPath | null): OutcomeField {
  if (!field) return { resource, path: null, title: WHOLE_RESOURCE_TITLE };
  return { resource, path: fieldPathToPointer(field), title: formatFieldPath(field) };
}

/** Identifies a finding and its `OutcomeField` within one app. */
export function getFieldKey({ resource, path, cause }: Finding | OutcomeField): string {
  return `${resource && getResourceKey(resource)} ${path} ${cause}`;
}
