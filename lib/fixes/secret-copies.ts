import type { ExistingSecretValue, ManifestEdit } from '#lib/diagnosis/cause.ts';
import type { DiagnosisContext } from '#lib/diagnosis/diagnosis-context.ts';
import { buildKubectlWriteSnippet } from '#lib/diagnosis/messages/commands.ts';
import { getNestedObject, getNestedString } from '#lib/json/json.ts';
import { isSecret } from '#lib/kubernetes/resource.ts';
import type { Snippet } from '#lib/model/finding.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { formatShellCommand } from '#lib/utils/shell-quote.ts';
import { getChartName } from './declaring-sources.ts';

interface SecretCopy {
  /** The first source names the copy. */
  sources: Set<ObservedResource>;
  /** The source key by the key in the copy. */
  sourceKeys: Map<string, string>;
}

/**
 * Builds the commands that copy a chart's generated keys to Secrets outside Git, and the edits to the chart's values
 * that refer to them. Omits keys that the chart does not generate, so that values which the user supplies are kept.
 * Returns `undefined` if no entry applies.
 */
export function buildSecretCopies(
  entries: ExistingSecretValue[],
  resource: ObservedResource,
  context: DiagnosisContext,
): { snippets: Snippet[]; valueEdits: ManifestEdit[] } | undefined {
  const secrets = context.memoize(indexSecretsByChart).get(getChartKey(resource)) ?? [];
  const findSecret = (namePattern: RegExp, isMatch: (secret: ObservedResource) => boolean) => {
    const matches = secrets.filter((secret) => namePattern.test(secret.ref.name) && isMatch(secret));
    // An app can contain one chart several times.
    return matches.length === 1 ? matches[0] : matches.find((secret) => secret === resource);
  };
  const copies = new Map<ObservedResource, SecretCopy>();
  const valueEdits: ManifestEdit[] = [];

  for (const { secretName, keys, valuePaths, otherValues = {}, additionalKey } of entries) {
    const source = findSecret(secretName, (secret) => keys.some((key) => isKeyChanged(secret, key)));
    const otherSource =
      additionalKey && findSecret(additionalKey.secretName, (secret) => hasLiveKey(secret, additionalKey.sourceKey));
    if (!source || (additionalKey && !otherSource)) continue;
    const copy = copies.getOrInsert(source, { sources: new Set([source]), sourceKeys: new Map() });
    for (const key of keys) if (hasLiveKey(source, key)) copy.sourceKeys.set(key, key);
    if (otherSource) {
      copy.sources.add(otherSource);
      copy.sourceKeys.set(additionalKey.key, additionalKey.sourceKey);
    }
    const values = [...valuePaths.map((path) => [path, getCopyName(source)] as const), ...Object.entries(otherValues)];
    valueEdits.push(...values.map(([path, value]) => ({ segments: path.split('.'), value })));
  }

  const [firstSource] = copies.keys();
  if (!firstSource) return undefined;
  const command = [...copies].map(([source, copy]) => buildCopyCommand(source, copy)).join(' &&\n');
  return {
    snippets: [buildKubectlWriteSnippet(context, 'Copy the live values', firstSource.ref, command)],
    valueEdits,
  };
}

function indexSecretsByChart({ observation }: DiagnosisContext): Map<string, ObservedResource[]> {
  return Map.groupBy(
    observation.resources.filter(({ ref }) => isSecret(ref)),
    getChartKey,
  );
}

function getChartKey({ ref, target }: ObservedResource): string {
  return `${ref.namespace}/${getChartName(target)}`;
}

function getCopyName({ ref }: ObservedResource): string {
  return `${ref.name}-static`;
}

function hasLiveKey({ live }: ObservedResource, key: string): boolean {
  return Object.hasOwn(getNestedObject(live, 'data'), key);
}

/** Different values of one key have different masks. */
function isKeyChanged({ live, target }: ObservedResource, key: string): boolean {
  const [liveMask, targetMask] = [live, target].map((state) => getNestedString(state, 'data', key));
  return liveMask !== undefined && targetMask !== undefined && liveMask !== targetMask;
}

/** The values pass through a pipe only, so they appear neither in the terminal nor in a process's arguments. */
function buildCopyCommand(source: ObservedResource, { sources, sourceKeys }: SecretCopy): string {
  const namespaceFlags = ['-n', source.ref.namespace];
  const names = [...sources].map(({ ref }) => `secret/${ref.name}`);
  const selectData = names.length > 1 ? '[.items[].data] | add' : '.data';
  const fields = [...sourceKeys].map(([key, sourceKey]) =>
    key === sourceKey ? `"${key}"` : `"${key}": .${sourceKey}`,
  );
  const filter = `{apiVersion: "v1", kind: "Secret", metadata: {name: ${JSON.stringify(getCopyName(source))}}, data: (${selectData} | {${fields.join(', ')}})}`;
  return [
    formatShellCommand('kubectl', 'get', ...names, ...namespaceFlags, '-o', 'json'),
    formatShellCommand('jq', filter),
    formatShellCommand('kubectl', 'create', ...namespaceFlags, '-f', '-'),
  ].join(' | ');
}
