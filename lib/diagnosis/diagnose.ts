import { fieldPathToPointer } from '#lib/json/path.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import type { EvidenceRequest } from '#lib/model/application-source.ts';
import { getUrgencyRank, type Finding } from '#lib/model/finding.ts';
import type { EvidenceKind, Observation } from '#lib/model/observation.ts';
import { memoizePerObservation } from '#lib/model/observation-context.ts';
import type { Task } from '#lib/utils/task.ts';
import type { Classification } from './analysis/classification.ts';
import { classifyApp, classifyUnexplainedSyncStatus } from './analysis/classify-app.ts';
import { classifyResource } from './analysis/classify-resource.ts';
import type { FixDescriptor } from './cause.ts';
import { DiagnosisContext } from './diagnosis-context.ts';

export interface Diagnosis {
  /** Sorted by urgency. Their `fixes` are empty until lib/fixes renders the descriptors. */
  findings: Finding[];
  fixes: Map<Finding, FixDescriptor[]>;
  context: DiagnosisContext;
}

const FNV_OFFSET_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

const getContext = memoizePerObservation((observation: Observation) => new DiagnosisContext(observation));

/** Memoized, because both reports and rule generation need the diagnosis. */
export const getDiagnosis = memoizePerObservation((observation: Observation) =>
  buildDiagnosis(getContext(observation)),
);

export function diagnoseObservation(observation: Observation): Finding[] {
  return getDiagnosis(observation).findings;
}

/**
 * Runs the detectors until one needs evidence that is neither fetched nor in `requestedKinds`, and returns the requests.
 * The caller fetches the evidence and calls again with a new Observation. `getDiagnosis` reuses the results of the last call.
 */
export function* findEvidenceRequests(
  observation: Observation,
  requestedKinds: ReadonlySet<EvidenceKind> = new Set(),
): Task<EvidenceRequest[]> {
  const context = getContext(observation);
  const getMissingKinds = () => [...context.missingEvidenceKinds.difference(requestedKinds)];
  context.memoize(classifyApp);
  const appKinds = getMissingKinds();
  for (const resource of observation.resources) {
    context.memoize(classifyResource, resource);
    const kinds = getMissingKinds();
    if (kinds.length > 0)
      return kinds.map((kind) => (appKinds.includes(kind) ? { kind } : { kind, resource: resource.ref }));
    yield;
  }
  return appKinds.map((kind) => ({ kind }));
}

function buildDiagnosis(context: DiagnosisContext): Diagnosis {
  const { app, resources } = context.observation;
  const appClassifications = context.memoize(classifyApp);
  const classifications = [
    ...appClassifications,
    ...resources.flatMap((resource) => context.memoize(classifyResource, resource)),
  ];
  const isStatusExplained =
    appClassifications.length > 0 || classifications.some(({ visibility }) => visibility === 'diff');
  if (app && app.sync !== 'Synced' && !isStatusExplained) classifications.push(classifyUnexplainedSyncStatus(app));

  const usedIds = new Set<string>();
  const fixes = new Map(classifications.map((entry) => [toFinding(entry, usedIds), entry.fixes]));
  return { findings: [...fixes.keys()].sort((a, b) => getUrgencyRank(a) - getUrgencyRank(b)), fixes, context };
}

function toFinding(classification: Classification, usedIds: Set<string>): Finding {
  const { cause, resource, field } = classification;
  const path = field && fieldPathToPointer(field);
  let id = computeShortHash(`${resource ? getResourceKey(resource) : ''} ${path ?? cause.id}`);
  while (usedIds.has(id)) id = computeShortHash(id);
  usedIds.add(id);
  return {
    id,
    resource,
    path,
    field: field ?? classification.highlightPath ?? null,
    verdict: cause.verdict,
    cause: cause.id,
    label: classification.label,
    evidence: classification.evidence,
    visibility: classification.visibility,
    urgent: classification.urgent,
    isVolatile: classification.isVolatile,
    fieldManager: classification.fieldManager,
    message: classification.message,
    fixes: [],
  };
}

/** FNV-1a. A finding id must be stable across scans and short enough for a URL; it is not security-relevant. */
function computeShortHash(text: string): string {
  let hash = FNV_OFFSET_BASIS;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return (hash >>> 0).toString(36);
}
