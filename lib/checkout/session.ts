import type { Jq } from '#lib/jq/types.ts';
import { getAppKey, type AppId, type AppSource } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { getFileKey, joinPaths, normalizeRepositoryUrl, type Checkout, type CheckoutFile } from './checkout.ts';
import { indexArgoCdManifests } from './locate/application-manifest.ts';
import { listKustomizationFiles, listKustomizations } from './render/kustomization-graph.ts';
import { LocalApp } from './render/local-app.ts';
import { KUSTOMIZATION_FILE_NAMES, resolveLocalSources } from './render/local-source.ts';
import { listSourceInputs } from './render/render-source.ts';
import type { RenderableApp, Renderer } from './render/renderer.ts';
import { SkipError, tryOrSkip } from './skip-error.ts';
import { WorkingTree, type DocumentLocation } from './working-tree.ts';

export interface FixEnvironment {
  checkouts: Checkout[];
  renderer: Renderer;
  jq: Jq;
  /** Every app that the user can read, selected or not. */
  apps: RenderableApp[];
  observeApp(id: AppId): Promise<AppObservation>;
}

/** The caches and indexes of one `syncsift fix` run. They describe the checkouts before any edit. */
export class FixSession {
  readonly originalTree = new WorkingTree();
  readonly renderer: Renderer;
  readonly environment: FixEnvironment;
  readonly #checkoutsByUrl = new Map<string, Checkout>();
  readonly #observations = new Map<string, AppObservation>();
  readonly #localApps = new Map<string, Promise<LocalApp>>();
  #argoCdManifests: Map<string, DocumentLocation[]> | undefined;
  #appsByFile: Map<string, RenderableApp[]> | undefined;
  #unusedOverlaysByFile: Map<string, CheckoutFile> | undefined;

  constructor(environment: FixEnvironment, observations: AppObservation[]) {
    this.environment = environment;
    this.renderer = environment.renderer;
    for (const checkout of environment.checkouts) {
      for (const url of checkout.remoteUrls) this.#checkoutsByUrl.getOrInsert(normalizeRepositoryUrl(url), checkout);
    }
    for (const observation of observations) {
      this.#observations.set(getAppKey(observation.app), observation);
      // Argo CD may read the repository from a mirror, in which case only the commit identifies the checkout.
      for (const [index, source] of observation.app.sources.entries()) {
        if (source.chart || this.findCheckout(source)) continue;
        const checkout = environment.checkouts.find(({ hasCommit }) =>
          hasCommit(observation.app.revisions[index] ?? ''),
        );
        if (checkout) this.#checkoutsByUrl.set(normalizeRepositoryUrl(source.repoURL), checkout);
      }
    }
  }

  readonly findCheckout = ({ repoURL }: AppSource) => this.#checkoutsByUrl.get(normalizeRepositoryUrl(repoURL));

  getLocalApp({ namespace, name }: AppId): Promise<LocalApp> {
    const key = getAppKey({ namespace, name });
    return this.#localApps.getOrInsertComputed(key, async () => {
      const observation =
        this.#observations.get(key) ??
        (await this.environment.observeApp({ namespace, name }).catch((error: Error) => {
          throw new SkipError(`The change also affects the app ${name}, which could not be read: ${error.message}`);
        }));
      const app = new LocalApp(observation, this);
      try {
        return await app.withNextRender();
      } catch (error) {
        if (!(error instanceof SkipError)) throw error;
        app.warnings.push(`${name} was not checked for values that its chart generates. ${error.message}`);
        return app;
      }
    });
  }

  findArgoCdManifests(kindAndName: string): DocumentLocation[] {
    this.#argoCdManifests ??= indexArgoCdManifests(this.environment.checkouts, this.originalTree);
    return this.#argoCdManifests.get(kindAndName) ?? [];
  }

  /** The apps whose render reads `file`. */
  findConsumers(file: CheckoutFile): RenderableApp[] {
    return this.#getAppsByFile().get(getFileKey(file)) ?? [];
  }

  /** A kustomization that reads `file` and that no visible app renders, such as the overlay for another Argo CD. */
  findUnusedOverlay(file: CheckoutFile): CheckoutFile | undefined {
    this.#unusedOverlaysByFile ??= new Map(
      this.environment.checkouts
        .flatMap((checkout) => checkout.listFiles().map((path) => ({ checkout, path })))
        .filter(
          (other) =>
            KUSTOMIZATION_FILE_NAMES.includes(other.path.split('/').at(-1) ?? '') &&
            this.findConsumers(other).length === 0,
        )
        .flatMap((overlay) => {
          const directory = { ...overlay, path: joinPaths(overlay.path, '..') };
          const inputs = tryOrSkip(() => listKustomizationFiles(listKustomizations(this.originalTree, directory)), []);
          return inputs.map((input) => [getFileKey(input), overlay] as const);
        }),
    );
    return this.#unusedOverlaysByFile.get(getFileKey(file));
  }

  #getAppsByFile(): Map<string, RenderableApp[]> {
    if (this.#appsByFile) return this.#appsByFile;
    this.#appsByFile = new Map();
    for (const app of this.environment.apps) {
      const inputs = tryOrSkip(() => resolveLocalSources(this.originalTree, app, this.findCheckout), []).flatMap(
        (source) => tryOrSkip(() => listSourceInputs(source, this.originalTree), []),
      );
      for (const key of new Set(inputs.map(getFileKey))) this.#appsByFile.getOrInsert(key, []).push(app);
    }
    return this.#appsByFile;
  }
}
