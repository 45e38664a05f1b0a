import type { SyncConstraints } from './sync-constraints.ts';
import { memoizeByIdentity } from '#lib/utils/memoize.ts';
import type { IgnoreRule, ObservedApp, SyncStatus } from './application.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { getResourceKey, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { SourceCapabilities, SourceOrigin } from './source-profiles.ts';

/** The immutable input of the core: one app's state from any source, with Secret values already masked. */
export type Observation = AppObservation | FileObservation;

export interface AppObservation extends ObservedState {
  app: ObservedApp;
}

/** Imported files have resources, but no Application: no name, sources, sync options, rules or history. */
export interface FileObservation extends ObservedState {
  app?: undefined;
  /** Aggregates the status of `resources`. `Unknown` if the target manifests failed to render. */
  sync: SyncStatus;
}

interface ObservedState {
  /** Selects display terms. Logic reads `capabilities` instead. */
  origin: SourceOrigin;
  capabilities: SourceCapabilities;
  /** The core has no clock: ages are measured from this time. */
  observedAt: string;
  system: SystemSettings;
  resources: ObservedResource[];
  fetchedEvidence: FetchedEvidence;
  /** One sentence for each piece of evidence that could not be fetched. */
  evidenceWarnings: string[];
}

/** A state is null when that side lacks the resource. All are null when Argo CD's cached diff lacks it. */
export interface ObservedResource {
  ref: ResourceRef;
  /** Undefined when Argo CD gives the resource no status, so that it does not affect the app's status. */
  sync: SyncStatus | undefined;
  /** The live object, with `managedFields` and last-applied, before any ignore rule. */
  live: JsonObject | null;
  /** The rendered manifest, before any ignore rule. */
  target: JsonObject | null;
  /** The left side of Argo CD's diff. */
  normalizedLive: JsonObject | null;
  /** The right side of Argo CD's diff. */
  predictedLive: JsonObject | null;
  /** The source's record of the last deployed state, such as Terraform's. Takes precedence over last-applied. */
  deployed?: JsonObject;
  /** The source's own identifier for the resource, such as a Terraform address. */
  address?: string;
  /** Pointers that a Kustomize patch removes explicitly. */
  removedPointers?: string[];
  /** Pointers into `target` of fields that equal the deployed value now, and that differ between two local renders. */
  generatedPointers?: string[];
}

export interface SystemSettings {
  /** The URL at which the user reaches this Argo CD, with any root path. Undefined when there is no Argo CD. */
  serverUrl?: string;
  /** As `v3.5.1`; '' when there is no Argo CD. */
  version: string;
  controllerNamespace: string;
  trackingMethod: string;
  appLabelKey: string;
  overrides: ResourceOverride[];
  /** Since Argo CD 3.3, the API omits `overrides` for anonymous users. */
  areOverridesHidden?: boolean;
}

/** One entry of the settings' `resourceOverrides`. */
export interface ResourceOverride {
  key: string;
  ignoreDifferences: Pick<IgnoreRule, 'jsonPointers' | 'jqPathExpressions' | 'managedFieldsManagers'>;
  /** The entries of `jsonPointers` that Argo CD adds by default. */
  builtInPointers?: string[];
  knownTypeFields: { field: string; type: string }[];
}

export interface AppEvent {
  reason: string;
  message: string;
  time: string;
  count: number;
}

/** The length of the abbreviated SHA that is used to request `rerendered`. */
export const SHORT_SHA_LENGTH = 12;

/** Each property costs a request, so it is fetched only when a verdict needs it. */
export interface FetchedEvidence {
  /** The manifests at the target revision, hooks included. A branch may have moved since it was compared. Namespaces are not defaulted. */
  rendered?: JsonObject[];
  /** A second render of the target commit, requested by its abbreviated SHA to bypass the cache. */
  rerendered?: JsonObject[];
  /** The revisions of the last history entry, rendered with the current source settings. */
  deployed?: JsonObject[];
  events?: AppEvent[];
  syncConstraints?: SyncConstraints;
}

export type EvidenceKind = keyof FetchedEvidence;

export function getSyncStatus(observation: Observation): SyncStatus {
  return observation.app ? observation.app.sync : observation.sync;
}

const indexResources = memoizeByIdentity(
  (resources: ObservedResource[]) => new Map(resources.map((resource) => [getResourceKey(resource.ref), resource])),
);

/** `refOrKey` is a `ResourceRef` or the result of `getResourceKey`. */
export function findObservedResource(
  { resources }: Observation,
  refOrKey: ResourceRef | string | null,
): ObservedResource | undefined {
  if (refOrKey === null) return undefined;
  return indexResources(resources).get(typeof refOrKey === 'string' ? refOrKey : getResourceKey(refOrKey));
}

/** Argo CD reports a resource as Unknown if the project forbids its kind, and the app stays OutOfSync. */
export function isForbiddenKind({ sync }: ObservedResource, app: ObservedApp | undefined): boolean {
  return sync === 'Unknown' && app?.sync === 'OutOfSync';
}
