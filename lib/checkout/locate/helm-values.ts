import { applyManifestEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import {
  getNestedArray,
  getNestedField,
  getNestedObject,
  getNestedString,
  isObject,
  type JsonObject,
} from '#lib/json/json.ts';
import type { CheckoutFile } from '../checkout.ts';
import { mergeValues } from '../manifest-edits.ts';
import { getHelmOptions, listValueFiles } from '../render/helm.ts';
import { findFile, readConfiguration } from '../render/local-source.ts';
import type { LocalSource } from '../render/renderer.ts';
import type { FixSession } from '../session.ts';
import type { WorkingTree } from '../working-tree.ts';
import { editSourceSettings } from './application-manifest.ts';
import type { Candidate, EditRequest } from './candidate.ts';
import { guessValueEdits, listValueNodes } from './helm-value-search.ts';

interface ValuesLayer {
  values: JsonObject;
  /** Undefined for a layer that must not be edited. */
  applyEdits?: (tree: WorkingTree, edits: FieldEdit[]) => WorkingTree;
}

/** Sets the Helm values that may control the edited fields, in the app's own values file or its inline values. */
export async function findHelmValueCandidates(
  session: FixSession,
  { tree, rendered, edits }: EditRequest,
): Promise<Candidate[]> {
  const { source, manifest } = rendered;
  const layers = await listValuesLayers(session, tree, source);
  const parameters = getNestedArray(getHelmOptions(source), 'parameters').map((parameter) => ({
    segments: (getNestedString(parameter, 'name') ?? '').split('.'),
    value: getNestedField(parameter, 'value'),
  }));
  const effectiveValues = applyManifestEdits(layers.map(({ values }) => values).reduce(mergeValues), parameters);
  const nodes = listValueNodes(effectiveValues);
  const guesses = edits.map((edit) => guessValueEdits(nodes, manifest, edit));
  if (guesses.some(({ length }) => length === 0)) return [];

  // A group of edits is tried once, with the best guess for each. The caller then retries its parts.
  const attempts =
    guesses.length === 1 ? guesses.flat().map((guess) => [guess]) : [guesses.flatMap((list) => list.slice(0, 1))];
  return attempts.flatMap((valueEdits) => {
    const findParameterIndex = ({ segments }: FieldEdit) =>
      parameters.findLastIndex((parameter) => parameter.segments.join() === segments.join());
    const parameterEdits = valueEdits
      .filter((edit) => findParameterIndex(edit) >= 0)
      .map((edit) => ({
        segments: ['helm', 'parameters', findParameterIndex(edit), 'value'],
        value: String(edit.value ?? null),
      }));
    const editParameters = () =>
      parameterEdits.length > 0 ? editSourceSettings(session, tree, source, parameterEdits) : tree;
    const layerEdits = valueEdits.filter((edit) => findParameterIndex(edit) < 0);
    if (layerEdits.length === 0) return editParameters;
    const newValues = applyManifestEdits(effectiveValues, layerEdits);
    return selectLayers(layers, layerEdits).flatMap((layer) => {
      const { applyEdits } = layer;
      const lowerValues = layers
        .slice(0, layers.indexOf(layer))
        .map(({ values }) => values)
        .reduce(mergeValues, {});
      return applyEdits
        ? () =>
            applyEdits(
              editParameters(),
              layerEdits.map((edit) => toOverride(edit, newValues, lowerValues)),
            )
        : [];
    });
  });
}

/** Helm replaces a list whole, so an edit inside a list sets all of it. */
function getOverridePath({ segments }: FieldEdit) {
  const listDepth = segments.findIndex((step) => typeof step === 'number' || step === '-');
  return listDepth < 0 ? segments : segments.slice(0, listDepth);
}

function toOverride(edit: FieldEdit, newValues: JsonObject, lowerValues: JsonObject): FieldEdit {
  const segments = getOverridePath(edit);
  const value = getNestedField(newValues, ...segments);
  // Only null removes a key that a lower layer sets.
  return {
    segments,
    value: value === undefined && getNestedField(lowerValues, ...segments) !== undefined ? null : value,
  };
}

/** The layer that sets the values now, then each layer that overrides it. New inline values are the last resort. */
function selectLayers(layers: ValuesLayer[], edits: FieldEdit[]): ValuesLayer[] {
  const definingIndex = layers.findLastIndex(({ values }) =>
    edits.some((edit) => getNestedField(values, ...getOverridePath(edit)) !== undefined),
  );
  const higherLayers = layers.slice(definingIndex + 1);
  const ordered = [...higherLayers.slice(0, -1).reverse(), ...higherLayers.slice(-1)];
  return definingIndex < 0 ? ordered : [...layers.slice(definingIndex, definingIndex + 1), ...ordered];
}

/** The chart's defaults, the values files and the inline values, in increasing order of precedence. */
async function listValuesLayers(session: FixSession, tree: WorkingTree, source: LocalSource): Promise<ValuesLayer[]> {
  const toFileLayer = (file: CheckoutFile): ValuesLayer => {
    const configuration = readConfiguration(tree, file);
    return {
      values: configuration.value,
      applyEdits: (current, edits) =>
        current.updateDocument(configuration, (values) => applyManifestEdits(values, edits)),
    };
  };
  const fileLayers = listValueFiles(source).map(toFileLayer);
  const inlineLayer = getInlineLayer(session, tree, source);
  const defaultsFile = source.root && findFile(source.root, 'values.yaml');
  const defaults = defaultsFile
    ? toFileLayer(defaultsFile)
    : { values: await readPackagedValues(session, tree, source) };
  // The chart's values.yaml is the app's own values file only if the app sets no other values.
  const hasOwnValues = fileLayers.length > 0 || Object.keys(inlineLayer.values).length > 0;
  return [hasOwnValues ? { values: defaults.values } : defaults, ...fileLayers, inlineLayer];
}

function getInlineLayer(session: FixSession, tree: WorkingTree, source: LocalSource): ValuesLayer {
  const options = getHelmOptions(source);
  const text = options.valuesObject ? undefined : getNestedString(options, 'values');
  const toSettingsEdits = (edits: FieldEdit[]): FieldEdit[] =>
    text
      ? [
          {
            segments: ['helm', 'values'],
            value: tree.updateText(text, 0, (values) => applyManifestEdits(values, edits)),
          },
        ]
      : edits.map(({ segments, value }) => ({ segments: ['helm', 'valuesObject', ...segments], value }));
  return {
    values: getNestedObject(text ? tree.parseDocuments(text)[0] : options.valuesObject),
    applyEdits: (current, edits) => editSourceSettings(session, current, source, toSettingsEdits(edits)),
  };
}

async function readPackagedValues({ renderer }: FixSession, tree: WorkingTree, { root, source }: LocalSource) {
  if (root) return {};
  const commands = [['show', 'values', await renderer.pullChart(source)]];
  const text = await renderer.run({ program: 'helm', files: new Map(), workingDirectory: '.', commands });
  return tree.parseDocuments(text).find(isObject) ?? {};
}
