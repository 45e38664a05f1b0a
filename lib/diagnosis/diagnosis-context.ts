import type { JsonObject } from '#lib/json/json.ts';
import { getResourceKey, getResourceRef, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { ObservedApp } from '#lib/model/application.ts';
import {
  findObservedResource,
  type EvidenceKind,
  type FetchedEvidence,
  type Observation,
  type ObservedResource,
} from '#lib/model/observation.ts';

type RenderKind = 'rendered' | 'rerendered' | 'deployed';

/** The state of one diagnosis. Records which unfetched evidence the detectors request, so that only that is fetched. */
export class DiagnosisContext {
  readonly observation: Observation;
  /** Undefined for imported files. */
  readonly app: ObservedApp | undefined;
  /** The time of the observation. Argo CD's last comparison is a lower bound, in case the local clock is behind. */
  readonly nowMs: number;
  readonly missingEvidenceKinds = new Set<EvidenceKind>();
  private readonly cache = new Map<unknown, Map<unknown, unknown>>();

  constructor(observation: Observation) {
    this.observation = observation;
    this.app = observation.app;
    this.nowMs = Math.max(Date.parse(observation.observedAt), Date.parse(this.app?.comparedAt ?? '') || 0);
  }

  getEvidence<Kind extends EvidenceKind>(kind: Kind): FetchedEvidence[Kind] {
    const evidence = this.observation.fetchedEvidence[kind];
    if (!evidence) this.missingEvidenceKinds.add(kind);
    return evidence;
  }

  /** Calls `compute` at most once per `key`. Both are compared by identity. */
  memoize<Key, Result>(compute: (context: DiagnosisContext, key: Key) => Result, key: Key): Result;
  memoize<Result>(compute: (context: DiagnosisContext) => Result): Result;
  memoize(compute: (context: DiagnosisContext, key: unknown) => unknown, key?: unknown): unknown {
    return this.cache.getOrInsertComputed(compute, () => new Map()).getOrInsertComputed(key, () => compute(this, key));
  }

  findResource(ref: ResourceRef | null): ObservedResource | undefined {
    return findObservedResource(this.observation, ref);
  }

  /** Returns `null` if the render does not contain `ref`, and `undefined` if the render is unavailable. */
  findRenderedManifest(renderKind: RenderKind, ref: ResourceRef): JsonObject | null | undefined {
    const index = this.memoize(indexRenderedManifests, renderKind);
    return index && (index.get(getResourceKey(ref)) ?? index.get(getResourceKey({ ...ref, namespace: '' })) ?? null);
  }
}

/** Rendered namespaces are not normalized: a namespaced resource can omit one, and a cluster-scoped one can have one. */
function indexRenderedManifests(context: DiagnosisContext, renderKind: RenderKind) {
  const manifests = context.getEvidence(renderKind);
  if (!manifests) return undefined;
  const index = new Map<string, JsonObject>();
  for (const manifest of manifests) {
    const ref = getResourceRef(manifest);
    const clusterScopedRef = { ...ref, namespace: '' };
    index.set(getResourceKey(context.findResource(clusterScopedRef) ? clusterScopedRef : ref), manifest);
  }
  return index;
}
