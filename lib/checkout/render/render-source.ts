import type { CheckoutFile } from '../checkout.ts';
import { SkipError } from '../skip-error.ts';
import type { WorkingTree } from '../working-tree.ts';
import { listDirectoryInputs, renderDirectory } from './directory.ts';
import { listHelmInputs, renderHelm } from './helm.ts';
import { listKustomizationFiles } from './kustomization-graph.ts';
import { hasHelmCharts, listSourceKustomizations, renderKustomize } from './kustomize.ts';
import type { LocalSource, RenderContext, RenderedManifest } from './renderer.ts';

/** The files in the checkouts on which the render of `source` depends. */
export function listSourceInputs(source: LocalSource, tree: WorkingTree): CheckoutFile[] {
  const { type, root } = source;
  if (type === 'Directory') return listDirectoryInputs(source);
  if (type === 'Helm') return listHelmInputs(source, tree);
  const kustomizationFiles = listKustomizationFiles(listSourceKustomizations(source, tree));
  if (type === 'Kustomize' || !root) return kustomizationFiles;
  // A plugin can read any file in its directory, and many plugins wrap Kustomize.
  const paths = root.checkout.listDirectory(root.path, { recursive: true });
  return [...kustomizationFiles, ...paths.map((path) => ({ checkout: root.checkout, path }))];
}

/** Only Helm generates values. Kustomize is run without plugins. */
export function isRenderRepeatable(source: LocalSource, tree: WorkingTree): boolean {
  if (source.type === 'Kustomize') return !hasHelmCharts(listSourceKustomizations(source, tree));
  return source.type === 'Directory';
}

/** Renders `source` as Argo CD's repo server does, without the tracking metadata. */
export async function renderSource(source: LocalSource, context: RenderContext): Promise<RenderedManifest[]> {
  if (source.type === 'Directory') return renderDirectory(source, context.tree);
  if (source.type === 'Helm') return renderHelm(source, context);
  if (source.type === 'Kustomize') return renderKustomize(source, context);
  throw new SkipError(`${source.app.name} uses a config management plugin, which cannot be run locally.`);
}
