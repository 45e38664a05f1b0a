import { getFindingsByResource } from '#lib/diagnosis/known-findings.ts';
import { isPaired, type PairedResource } from '#lib/diff/inputs.ts';
import { formatFieldPath, type FieldPath } from '#lib/json/path.ts';
import { getResourceKey, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource, type Observation } from '#lib/model/observation.ts';
import { createOutcomeField, toOutcomeField } from '../simulate/outcome-field.ts';
import type { RejectedField, SelectedField } from '../types.ts';

/** A field of the current diff to generate a rule for. */
export interface FieldSelection {
  field: FieldPath;
  finding?: Finding;
}

type RequestedField = SelectedField & { finding?: Finding };

export function createRejectedField(
  resource: ResourceRef,
  { field, finding }: Omit<RequestedField, 'resource'>,
  reason: string,
): RejectedField {
  return { ...(finding ? toOutcomeField(resource, finding) : createOutcomeField(resource, field)), reason };
}

/** Groups the requested fields by resource, and rejects those that no rule can affect. */
export function selectFields(observation: Observation, fields: SelectedField[]) {
  const selections = new Map<PairedResource, FieldSelection[]>();
  const rejectedFields: RejectedField[] = [];
  for (const { resource: ref, field, finding } of resolveRequestedFields(observation, fields)) {
    if (!ref) continue;
    const resource = findObservedResource(observation, ref);
    const reject = (reason: string) => rejectedFields.push(createRejectedField(ref, { field, finding }, reason));
    if (resource && !isPaired(resource)) {
      const state = resource.live ? 'not in Git' : 'missing from the cluster';
      reject(`An ignore rule applies only to fields, and this resource is ${state}.`);
    } else if (!resource?.normalizedLive || !resource.predictedLive || !field?.length) {
      reject('An ignore rule applies only to fields, and this finding is not a field difference.');
    } else if (finding?.visibility === 'hidden-by-rule') {
      reject('A rule already hides this field.');
    } else if (finding?.visibility === 'unseen') {
      reject("This field is not in Argo CD's diff, so a rule would have no effect.");
    } else {
      selections.getOrInsert(resource, []).push({ field, finding });
    }
  }
  return { selections, rejectedFields };
}

/** Returns the noise findings that Argo CD's diff shows. */
export function getNoiseFindings(observation: Observation): Finding[] {
  return [...getFindingsByResource(observation).values()]
    .flat()
    .filter(({ verdict, visibility }) => verdict === 'noise' && visibility === 'diff');
}

function resolveRequestedFields(observation: Observation, fields: SelectedField[]): RequestedField[] {
  const findingsByResource = getFindingsByResource(observation);
  const findings = new Map<SelectedField, Finding>(
    [...findingsByResource.values()].flat().map((finding) => [finding, finding]),
  );
  return fields.map((selected) => {
    const { resource, field } = selected;
    const resourceFindings = resource ? findingsByResource.get(getResourceKey(resource)) : undefined;
    return { resource, field, finding: findings.get(selected) ?? findClosestFinding(field, resourceFindings) };
  });
}

/** Returns the finding on `field`, or on its nearest ancestor that has one. */
function findClosestFinding(field: FieldPath | null, findings: Finding[] = []): Finding | undefined {
  if (!field) return findings.find((finding) => !finding.field);
  for (let depth = field.length; depth > 0; depth--) {
    const path = formatFieldPath(field.slice(0, depth));
    const matches = findings.filter(
      (finding) => finding.field?.length === depth && formatFieldPath(finding.field) === path,
    );
    if (matches.length > 0) return matches.find(({ visibility }) => visibility === 'diff') ?? matches[0];
  }
  return undefined;
}
