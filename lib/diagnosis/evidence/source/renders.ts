import { getNestedArray, isJsonEqual, type Json } from '#lib/json/json.ts';
import { fieldPathToPointer } from '#lib/json/path.ts';
import { resolveFieldPath } from '#lib/json/resolve-field-path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { isSecret } from '#lib/kubernetes/resource.ts';
import { parseCertificate } from '#lib/kubernetes/values/certificate.ts';
import { SHORT_SHA_LENGTH } from '#lib/model/observation.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';
import type { FieldDiff } from '../../field-diff.ts';
import { getSourceState, isOciSource } from './source-state.ts';
import { isSingleToken } from './value-patterns.ts';

/** A field whose value differs between two renders of one commit. */
interface VaryingField {
  key: string;
  value: Json | undefined;
}

/** Whether a source uses Helm, Kustomize or a plugin. Plain manifests always render identically. */
export function hasTemplatedSource({ app }: DiagnosisContext): boolean {
  return app?.sourceTypes.some((type) => type !== 'Directory') ?? false;
}

/** Whether the app has a Helm source, and nothing that reads inputs from outside the compared revisions. */
export function hasSelfContainedHelmSources({ app }: DiagnosisContext): boolean {
  return (
    app !== undefined &&
    app.sourceTypes.includes('Helm') &&
    app.sourceTypes.every((type) => type !== 'Kustomize' && type !== 'Plugin') &&
    // A values file can be a URL, or can be read through a plugin such as helm-secrets.
    app.sources.every(({ settings }) => !getNestedArray(settings, 'helm', 'valueFiles').join().includes('://'))
  );
}

/** Whether the value differs between two renders of one commit. Returns `undefined` if that cannot be determined. */
export function isNondeterministicValue(diff: FieldDiff): boolean | undefined {
  if (!hasTemplatedSource(diff.context)) return false;
  const field = findFieldInSecondRender(diff);
  if (!field) return undefined;
  if (isJsonEqual(field.value, diff.targetValue)) return false;
  // Argo CD caches the second render for 24 hours, so it can predate a change to a remote base or a dependency.
  return isJsonEqual(field.value, diff.liveValue) || diff.key === 'image' ? undefined : true;
}

/** Whether the second render has the live value. A generator does not repeat a value, so the chart's inputs changed. */
export function isLiveValueInSecondRender(diff: FieldDiff): boolean {
  const field = findFieldInSecondRender(diff);
  return !!field && isJsonEqual(field.value, diff.liveValue);
}

/** Returns `undefined` if the second render cannot be compared. `value` is undefined if that render lacks the field. */
function findFieldInSecondRender(diff: FieldDiff): { value: Json | undefined } | undefined {
  const { context, resource } = diff;
  // Each render is masked separately, so its masks are always the same.
  if (diff.isMasked || !context.memoize(findVaryingFields)) return undefined;
  const manifest = context.findRenderedManifest('rerendered', resource.ref);
  return manifest ? { value: diff.getManifestValue(manifest) } : undefined;
}

/** Whether the target and deployed renders differ only in generated values. Does not compare Secret data. */
export function isRenderUnchangedSinceSync(context: DiagnosisContext): boolean {
  if (!context.memoize(getSourceState).isReproducible) return false;
  const [rendered, rerendered, deployed] = (['rendered', 'rerendered', 'deployed'] as const).map((kind) =>
    context.getEvidence(kind),
  );
  if (!rendered || !rerendered || !deployed) return false;
  const generatedPointers = new Set(findDifferences(rendered, rerendered).map(({ path }) => fieldPathToPointer(path)));
  return findDifferences(rendered, deployed).every(
    ({ path, live, desired }) =>
      generatedPointers.has(fieldPathToPointer(path)) &&
      [live, desired].every((value) => isSingleToken(value) || parseCertificate(value)),
  );
}

/** A short SHA has its own key in Argo CD's manifest cache, which forces a new render. A chart version has no alias. */
function canRenderAgain({ app, observation }: DiagnosisContext): boolean {
  return (
    observation.capabilities.supportsRendering &&
    app !== undefined &&
    app.sources.every((source) => !source.chart && !isOciSource(source))
  );
}

/** Returns `undefined` if there is no second render, or if the templates output the requested revision. */
export function findVaryingFields(context: DiagnosisContext): VaryingField[] | undefined {
  if (!hasTemplatedSource(context)) return [];
  if (!canRenderAgain(context) || !context.getEvidence('rerendered')) return undefined;
  const fields = context.observation.resources.flatMap(({ ref, live, target }) => {
    const manifest = target && context.findRenderedManifest('rerendered', ref);
    if (!manifest) return [];
    return findDifferences(target, manifest)
      .filter(({ type, path }) => type === 'changed' && !(isSecret(ref) && path[0] === 'data'))
      .map(({ path, desired }) => ({
        key: path.findLast((segment) => typeof segment === 'string') ?? '',
        value: desired,
        mayBeStale:
          path.at(-1) === 'image' ||
          isJsonEqual(desired, resolveFieldPath(path, { live: target, desired: manifest }, live, 'live').value),
      }));
  });
  const shortShas = (context.app?.revisions ?? []).map((revision) => revision.slice(0, SHORT_SHA_LENGTH));
  if (fields.some(({ value }) => shortShas.some((sha) => String(value).includes(sha)))) return undefined;
  return fields.filter(({ mayBeStale }) => !mayBeStale);
}
