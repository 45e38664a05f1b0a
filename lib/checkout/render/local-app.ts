import { LRUCache } from 'lru-cache';
import { getCauseById } from '#lib/diagnosis/cause-registry.ts';
import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import { getNestedString, isJsonEqual, type JsonObject } from '#lib/json/json.ts';
import { toPathSegments, type PathSegments } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { getResourceKey, getResourceRef, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource, type AppObservation } from '#lib/model/observation.ts';
import { memoizeByIdentity } from '#lib/utils/memoize.ts';
import { getFileKey } from '../checkout.ts';
import type { WorkingTree } from '../working-tree.ts';
import { resolveLocalSources } from './local-source.ts';
import { simulateNextRender } from './next-render.ts';
import { isRenderRepeatable, listSourceInputs, renderSource } from './render-source.ts';
import type { LocalSource, RenderedManifest, Renderer } from './renderer.ts';
import { copyFields, toTargetManifest } from './target-manifest.ts';

/** The manifests of an app, by the key that Argo CD has for each resource. */
export type AppRender = Map<string, RenderedManifest>;

/** Enough for the current tree and the candidates that follow it. */
const MAX_CACHED_RENDERS = 4;

interface Environment {
  renderer: Renderer;
  originalTree: WorkingTree;
  findCheckout: LocalSource['findCheckout'];
}

/** An app as Argo CD observed it, with its local renders. */
export class LocalApp {
  readonly observation: AppObservation;
  readonly findings: Finding[];
  readonly warnings: string[] = [];
  readonly #environment: Environment;
  readonly #findingsByResource: Map<string, Finding[]>;
  /** Argo CD's manifests by resource key, including hooks. */
  readonly #targets: Map<string, JsonObject>;
  #renders = new LRUCache<string, Promise<AppRender>>({ max: MAX_CACHED_RENDERS });
  #baseline:
    Promise<{ render: AppRender; generatedPaths: Map<string, PathSegments[]>; hasGeneratedNames: boolean }> | undefined;

  constructor(observation: AppObservation, environment: Environment) {
    const { findings } = getDiagnosis(observation);
    this.observation = observation;
    this.findings = findings;
    this.#environment = environment;
    this.#findingsByResource = Map.groupBy(findings, ({ resource }) => (resource ? this.resolveKey(resource) : ''));
    this.#targets = new Map(
      observation.resources.flatMap(({ ref, target }) => (target ? [[getResourceKey(ref), target]] : [])),
    );
    for (const manifest of observation.fetchedEvidence.rendered ?? [])
      this.#targets.getOrInsert(this.#getKey(manifest), manifest);
  }

  /** The app after the next commit, in which every value that its chart generates is a finding. */
  async withNextRender(): Promise<LocalApp> {
    const { originalTree } = this.#environment;
    const readsCheckout = (source: LocalSource) =>
      source.type === 'Helm' && listSourceInputs(source, originalTree).length > 0;
    if (!this.listSources(originalTree).some(readsCheckout)) return this;
    const { render, generatedPaths } = await this.#getBaseline();
    const resources = this.observation.resources.map((resource) => {
      const key = getResourceKey(resource.ref);
      return simulateNextRender(resource, render.get(key)?.manifest ?? {}, generatedPaths.get(key) ?? []);
    });
    if (!resources.some(({ generatedPointers }) => generatedPointers)) return this;
    const app = new LocalApp(
      { ...this.observation, app: { ...this.observation.app, sync: 'OutOfSync' }, resources },
      this.#environment,
    );
    app.#baseline = this.#baseline;
    app.#renders = this.#renders;
    return app;
  }

  getTarget(ref: ResourceRef): JsonObject | undefined {
    return this.#targets.get(this.resolveKey(ref));
  }

  getFindings(ref: ResourceRef): Finding[] {
    return this.#findingsByResource.get(this.resolveKey(ref)) ?? [];
  }

  /** Argo CD defaults the namespace, and drops it from a cluster-scoped resource. */
  resolveRef(ref: ResourceRef): ResourceRef {
    const clusterScoped = { ...ref, namespace: '' };
    if (findObservedResource(this.observation, clusterScoped)) return clusterScoped;
    return { ...ref, namespace: ref.namespace || this.observation.app.destination.namespace };
  }

  resolveKey(ref: ResourceRef): string {
    return getResourceKey(this.resolveRef(ref));
  }

  /** The render of `tree`, in which each value that the chart generates is that of the unedited checkout. */
  readonly render = memoizeByIdentity(async (tree: WorkingTree): Promise<AppRender> => {
    const { render: baseline, generatedPaths, hasGeneratedNames } = await this.#getBaseline();
    const render = tree === this.#environment.originalTree ? baseline : await this.#renderOnce(tree);
    if (render === baseline || (generatedPaths.size === 0 && !hasGeneratedNames)) return render;
    const stableRender: AppRender = new Map(hasGeneratedNames ? baseline : []);
    for (const [key, rendered] of render) {
      const original = baseline.get(key)?.manifest;
      if (hasGeneratedNames && !original) continue;
      stableRender.set(key, {
        ...rendered,
        manifest: copyFields(rendered.manifest, original ?? {}, generatedPaths.get(key) ?? []),
      });
    }
    return stableRender;
  });

  /** The manifest that Argo CD would compare for `ref` after `tree` is committed. */
  async renderTarget(tree: WorkingTree, ref: ResourceRef): Promise<JsonObject | undefined> {
    const key = this.resolveKey(ref);
    const [rendered, target] = [(await this.render(tree)).get(key), this.#targets.get(key)];
    if (!rendered || !target) return undefined;
    const { generatedPaths } = await this.#getBaseline();
    const manifest = copyFields(
      toTargetManifest(rendered.manifest, target, this.observation.system),
      target,
      generatedPaths.get(key) ?? [],
    );
    // The sync model tests by identity whether a target was edited.
    return isJsonEqual(manifest, target) ? target : manifest;
  }

  /** The results of `renderTarget` for the resources that the edits in `tree` change, by resource key. */
  async renderEditedTargets(tree: WorkingTree): Promise<Map<string, JsonObject>> {
    const { render: baseline } = await this.#getBaseline();
    const targets = new Map<string, JsonObject>();
    for (const [key, { manifest }] of await this.render(tree)) {
      if (isJsonEqual(manifest, baseline.get(key)?.manifest)) continue;
      const target = await this.renderTarget(tree, getResourceRef(manifest));
      if (target) targets.set(key, target);
    }
    return targets;
  }

  listSources(tree: WorkingTree): LocalSource[] {
    return resolveLocalSources(tree, this.observation.app, this.#environment.findCheckout);
  }

  #getKey(manifest: JsonObject): string {
    return this.resolveKey(getResourceRef(manifest));
  }

  /** Cached by the edits that can affect the result. */
  #renderOnce(tree: WorkingTree): Promise<AppRender> {
    const sources = this.listSources(tree);
    const editedInputs = sources
      .flatMap((source) => listSourceInputs(source, tree))
      .flatMap((file) => (tree.getEditedText(file) === undefined ? [] : [getFileKey(file), tree.getEditedText(file)]));
    const cacheKey = JSON.stringify([sources.map(({ source }) => source), editedInputs]);
    const render = this.#renders.get(cacheKey) ?? this.#renderSources(tree);
    this.#renders.set(cacheKey, render);
    return render;
  }

  async #renderSources(tree: WorkingTree): Promise<AppRender> {
    const apiVersions = [...this.#targets.values()].flatMap((target) => {
      const apiVersion = getNestedString(target, 'apiVersion') ?? '';
      return [apiVersion, `${apiVersion}/${getResourceRef(target).kind}`];
    });
    const context = { tree, renderer: this.#environment.renderer, apiVersions: [...new Set(apiVersions)] };
    const renders = await Promise.all(this.listSources(tree).map((source) => renderSource(source, context)));
    // Argo CD keeps the last of repeated resources.
    return new Map(renders.flat().map((rendered) => [this.#getKey(rendered.manifest), rendered]));
  }

  #getBaseline() {
    return (this.#baseline ??= this.#findGeneratedValues());
  }

  /** Renders a chart twice. A field that differs between the renders, or that the diagnosis found to, is generated. */
  async #findGeneratedValues() {
    const { originalTree } = this.#environment;
    const render = await this.#renderOnce(originalTree);
    const isRepeatable = this.listSources(originalTree).every((source) => isRenderRepeatable(source, originalTree));
    const secondRender = isRepeatable ? render : await this.#renderSources(originalTree);
    const generatedPaths = new Map<string, PathSegments[]>();
    for (const [key, { manifest }] of render) {
      for (const { path } of findDifferences(manifest, secondRender.get(key)?.manifest ?? manifest)) {
        generatedPaths.getOrInsert(key, []).push(toPathSegments('live', path));
      }
    }
    for (const { cause, resource, field } of this.findings) {
      if (!resource || !field || !getCauseById(cause)?.isRegeneratedOnRender) continue;
      generatedPaths.getOrInsert(this.resolveKey(resource), []).push(toPathSegments('desired', field));
    }
    return { render, generatedPaths, hasGeneratedNames: render.keys().some((key) => !secondRender.has(key)) };
  }
}
