import type { Finding } from '#lib/model/finding.ts';
import type { FileObservation, ObservedResource } from '#lib/model/observation.ts';
import { getSourceCapabilities, type SourceOrigin } from '#lib/model/source-profiles.ts';

/** An importer's output, from which `compareFiles` assembles the report. */
export interface ImportResult {
  observation: FileObservation;
  /** Sorted by severity, with the messages and fixes of the tool that produced the files. */
  findings: Finding[];
  /** Replaces the default headline. */
  headline?: string;
  /** How the files were interpreted and what was not compared, one sentence each. */
  notes: string[];
  /** Why the files cannot prove that nothing is wrong. The CLI then exits with 2. */
  incompleteReason?: string;
}

type ObservationOptions = Partial<Pick<FileObservation, 'sync' | 'capabilities' | 'fetchedEvidence'>>;

/** Files have no Argo CD instance, so `system` holds Argo CD's default settings. */
export function createFileObservation(
  origin: SourceOrigin,
  resources: ObservedResource[],
  {
    sync = resources.some((resource) => resource.sync === 'OutOfSync') ? 'OutOfSync' : 'Synced',
    capabilities = getSourceCapabilities(origin),
    fetchedEvidence = {},
  }: ObservationOptions = {},
): FileObservation {
  return {
    origin,
    capabilities,
    observedAt: new Date().toISOString(),
    sync,
    system: {
      version: '',
      controllerNamespace: '',
      trackingMethod: '',
      appLabelKey: 'app.kubernetes.io/instance',
      overrides: [
        {
          key: '*/*',
          ignoreDifferences: { jsonPointers: ['/status'] },
          builtInPointers: ['/status'],
          knownTypeFields: [],
        },
      ],
    },
    resources,
    fetchedEvidence,
    evidenceWarnings: [],
  };
}
