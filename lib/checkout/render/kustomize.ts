import { getNestedArray, getNestedField, getNestedObject, getNestedString, type JsonObject } from '#lib/json/json.ts';
import { isInDirectory, joinPaths, type CheckoutFile } from '../checkout.ts';
import { SkipError } from '../skip-error.ts';
import type { WorkingTree } from '../working-tree.ts';
import { listKustomizationFiles, listKustomizations, type Kustomization } from './kustomization-graph.ts';
import { getStrings, listManifests, substituteBuildEnvironment } from './local-source.ts';
import type { LocalSource, RenderContext, RenderedManifest, RenderJob } from './renderer.ts';

/** The source's kustomization, those that it includes, and the components that the Application adds. */
export function listSourceKustomizations({ root, source }: LocalSource, tree: WorkingTree): Kustomization[] {
  if (!root) return [];
  const visited = new Set<string>();
  return ['.', ...getStrings(source.settings, 'kustomize', 'components')].flatMap((path) =>
    listKustomizations(tree, { checkout: root.checkout, path: joinPaths(root.path, path) }, visited),
  );
}

export async function renderKustomize(
  source: LocalSource,
  { tree, renderer }: RenderContext,
): Promise<RenderedManifest[]> {
  const kustomizations = listSourceKustomizations(source, tree);
  const [overlay] = kustomizations;
  if (!overlay) throw new SkipError(`${source.source.path} has no kustomization file in the checkout.`);
  const options = getNestedObject(source.source.settings, 'kustomize');
  const files: RenderJob['files'] = new Map(
    listKustomizationFiles(kustomizations).map((file) => [file.path, tree.getEditedText(file) ?? file]),
  );
  if (options.patches) {
    const patches = [...getNestedArray(overlay.value, 'patches'), ...getNestedArray(options, 'patches')];
    files.set(overlay.file.path, JSON.stringify({ ...overlay.value, patches }));
  }
  const commands = [
    ...buildEditCommands(source, options, overlay.directory),
    ['build', ...getBuildFlags(kustomizations)],
  ];
  const output = await renderer.run({
    program: 'kustomize',
    files,
    workingDirectory: overlay.directory.path,
    commands,
  });
  return tree
    .parseDocuments(output)
    .flatMap(listManifests)
    .map(({ manifest }) => ({ manifest, source }));
}

export function hasHelmCharts(kustomizations: Kustomization[]): boolean {
  return kustomizations.some(({ value }) => value.helmCharts);
}

/** Derived from the files. The server's `kustomize.buildOptions` could enable plugins, which execute programs. */
function getBuildFlags(kustomizations: Kustomization[]): string[] {
  const readsParentDirectory = kustomizations.some(({ directory, referencedFiles }) =>
    referencedFiles.some(({ path }) => !isInDirectory(path, directory.path)),
  );
  return [
    ...(hasHelmCharts(kustomizations) ? ['--enable-helm'] : []),
    ...(readsParentDirectory ? ['--load-restrictor=LoadRestrictionsNone'] : []),
  ];
}

/** The `kustomize edit` commands with which Argo CD applies `spec.source.kustomize`. */
function buildEditCommands(source: LocalSource, options: JsonObject, { checkout, path }: CheckoutFile): string[][] {
  const substitute = (text: string) => substituteBuildEnvironment(text, source);
  const getValue = (key: string) => [getNestedString(options, key) || []].flat();
  const getFlag = (key: string, flag: string) => (options[key] === true ? [flag] : []);
  const getPairs = (key: string, transform: (text: string) => string) =>
    Object.keys(getNestedObject(options, key)).map(
      (name) => `${name}:${transform(getNestedString(options, key, name) ?? '')}`,
    );
  const replicas = getNestedArray(options, 'replicas').map(
    (entry) => `${getNestedString(entry, 'name')}=${Number(getNestedField(entry, 'count'))}`,
  );
  const labelFlags = [
    ...getFlag('forceCommonLabels', '--force'),
    ...getFlag('labelWithoutSelector', '--without-selector'),
    ...getFlag('labelIncludeTemplates', '--include-templates'),
  ];
  const commands: [command: string[], operands: string[]][] = [
    [['set', 'nameprefix'], getValue('namePrefix')],
    [['set', 'namesuffix'], getValue('nameSuffix')],
    [['set', 'image'], getStrings(options, 'images').map(substitute)],
    [['set', 'replicas'], replicas],
    [['add', 'label', ...labelFlags], getPairs('commonLabels', substitute)],
    [
      ['add', 'annotation', ...getFlag('forceCommonAnnotations', '--force')],
      getPairs('commonAnnotations', options.commonAnnotationsEnvsubst ? substitute : String),
    ],
    [['set', 'namespace'], getValue('namespace')],
    [
      ['add', 'component'],
      getStrings(options, 'components').filter((name) => checkout.resolvePath(joinPaths(path, name))),
    ],
  ];
  return commands.flatMap(([command, operands]) =>
    operands.length > 0 ? [['edit', ...command, '--', ...operands]] : [],
  );
}
