import { findEvidenceRequests } from '#lib/diagnosis/diagnose.ts';
import type {
  ApplicationSource,
  AppReader,
  AppReadOptions,
  AppSelector,
  EvidenceRequest,
} from '#lib/model/application-source.ts';
import type { EvidenceKind, FetchedEvidence, AppObservation } from '#lib/model/observation.ts';
import { runTaskInSlices } from '#lib/utils/task.ts';

/** Reads evidence through the observation's diagnosis context, which makes `readObservation` fetch it. */
export type EvidenceRequester = (observation: AppObservation) => void;

export interface ObserveOptions extends Partial<AppReadOptions> {
  /** Also reads what is needed to find changes that Argo CD's diff does not show, and the app's parent. */
  includeSyncedResources?: boolean;
  requestEvidence?: EvidenceRequester;
  /** Called for each piece of evidence that is missing because of an error that a later request might not get. */
  onTransientError?: (error: Error) => void;
}

/** Reads one app, and then only the evidence that its diagnosis requests. */
export async function observeApp(
  source: ApplicationSource,
  app: AppSelector,
  options: ObserveOptions = {},
): Promise<AppObservation> {
  const { priority = 'batch', allowRefresh = false } = options;
  return readObservation(source, await source.openApp(app, { priority, allowRefresh }), options);
}

export async function readObservation(
  source: ApplicationSource,
  reader: AppReader,
  { includeSyncedResources = false, requestEvidence, onTransientError }: ObserveOptions,
): Promise<AppObservation> {
  const fetchedEvidence: FetchedEvidence = {};
  const evidenceWarnings = [...reader.evidenceWarnings];
  const requestedKinds = new Set<EvidenceKind>();

  async function fetchEvidence(request: EvidenceRequest): Promise<void> {
    requestedKinds.add(request.kind);
    const response = await reader.fetchEvidence(request);
    if ('evidence' in response) {
      Object.assign(fetchedEvidence, response.evidence);
    } else {
      evidenceWarnings.push(response.warning);
      if (response.transientError) onTransientError?.(response.transientError);
    }
  }

  const [resources, owner] = await Promise.all([
    reader.readResources(),
    reader.app.owner ?? (includeSyncedResources ? reader.findParentApp() : undefined),
    // A hook that never runs appears only in the rendered manifests.
    includeSyncedResources && reader.canRenderTarget ? fetchEvidence({ kind: 'rendered' }) : undefined,
    // A sync command is offered only if a sync can start.
    reader.priority === 'foreground' && reader.app.sync === 'OutOfSync'
      ? fetchEvidence({ kind: 'syncConstraints' })
      : undefined,
  ]);
  const app = { ...reader.app, owner };
  const observedAt = source.getServerTime().toISOString();
  for (;;) {
    const observation: AppObservation = {
      origin: source.origin,
      capabilities: source.capabilities,
      observedAt,
      app,
      system: reader.system,
      resources,
      fetchedEvidence: { ...fetchedEvidence },
      evidenceWarnings: evidenceWarnings.toSorted(),
    };
    requestEvidence?.(observation);
    const requests = await runTaskInSlices(findEvidenceRequests(observation, requestedKinds));
    if (requests.length === 0) return observation;
    await Promise.all(requests.map(fetchEvidence));
  }
}
