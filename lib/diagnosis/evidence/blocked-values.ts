import { getNestedObject } from '#lib/json/json.ts';
import { splitName } from '#lib/kubernetes/credentials/names.ts';
import { formatResourceName, isSecret } from '#lib/kubernetes/resource.ts';
import type { AppSource } from '#lib/model/application.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import { encodeBase64 } from '#lib/utils/base64.ts';
import { parseStringSet } from '#lib/utils/string-set.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import type { FieldDiff } from '../field-diff.ts';
import { getLastSyncWriteMs } from './ownership/field-managers.ts';
import { findPreservedChecksums, getReferencedConfigs, isAppliedAfterRollout } from './rule-side-effects.ts';
import { getInlineValues } from './source/inline-values.ts';
import { TIMESTAMP_TOLERANCE_MS } from './source/last-applied.ts';
import { isNondeterministicValue } from './source/renders.ts';
import { getRawDifferences } from '../resource-diffs.ts';

/** A Helm value in the Application that is newer than a sync in its history. */
interface ChangedValue {
  path: string;
  /** The words of `path` that can identify a Secret or its key. */
  words: string[];
  /** The end of the last sync that did not have the current value. */
  previousSyncMs: number;
}

/** Words that group credentials in a chart's values, and appear in neither a Secret's name nor its key. */
const GROUPING_WORDS = parseStringSet('auth config configs credentials data global secret secrets');
/** Each changed value is compared with every Secret key. */
const MAX_CHANGED_VALUES = 100;

/** Returns the evidence that the source supplies this ignored value instead of generating it. */
export function findSuppliedValueEvidence(diff: FieldDiff): string | undefined {
  const { context, resource, key } = diff;
  if (!diff.isMasked) {
    const path = context.memoize(indexInlinePathsByValue).get(String(diff.targetValue));
    return path && `The Application's Helm value ${path} sets this field.`;
  }
  const path = context.memoize(indexUnappliedValues).get(resource)?.get(key);
  if (path)
    return `The Application's Helm value ${path} has changed, this key matches its path, and no sync has written the Secret since.`;
  return context.memoize(indexChecksumEvidence).get(resource);
}

function indexInlinePathsByValue({ app }: DiagnosisContext): Map<string, string> {
  const entries = app?.sources.flatMap((source) => [...getInlineValues(source)]) ?? [];
  return new Map(
    entries.flatMap(([path, value]) => [
      [value, path],
      [encodeBase64(value), path],
    ]),
  );
}

/** Returns the paths of the changed Helm values that no sync has applied, by Secret and key. */
function indexUnappliedValues(context: DiagnosisContext): Map<ObservedResource, Map<string, string>> {
  const index = new Map<ObservedResource, Map<string, string>>();
  const changedValues =
    context.app?.sources.flatMap((source, sourceIndex) => findChangedValues(context, source, sourceIndex)) ?? [];
  for (const value of changedValues.slice(0, MAX_CHANGED_VALUES)) {
    const match = findMatchingKey(context, value);
    // After a later write, the key could hold a salted hash of the current value.
    if (match && getLastSyncWriteMs(match.secret, context) <= value.previousSyncMs + TIMESTAMP_TOLERANCE_MS)
      index.getOrInsert(match.secret, new Map()).set(match.key, value.path);
  }
  return index;
}

function findChangedValues({ app }: DiagnosisContext, source: AppSource, sourceIndex: number): ChangedValue[] {
  return [...getInlineValues(source)].flatMap(([path, value]) => {
    const previousSync = app?.history.findLast(({ sources }) => {
      const deployedSource = sources[sourceIndex];
      return deployedSource?.repoURL === source.repoURL && getInlineValues(deployedSource).get(path) !== value;
    });
    if (!previousSync) return [];
    const words = path
      .split('.')
      .flatMap(splitName)
      .filter((word) => !GROUPING_WORDS.has(word));
    return [{ path, words, previousSyncMs: Date.parse(previousSync.deployedAt) }];
  });
}

/**
 * Finds the one key whose name has the last segment of `path`, and whose name and Secret's name have the other `words`.
 * Keys that do not differ are candidates too, because the value may have been applied to one of them.
 */
function findMatchingKey(context: DiagnosisContext, { path, words }: ChangedValue) {
  const lastWords = splitName(path.slice(path.lastIndexOf('.') + 1));
  const matches = context
    .memoize(getSecretKeys)
    .filter(
      ({ keyWords, secretWords }) =>
        lastWords.length > 0 &&
        lastWords.every((word) => keyWords.includes(word)) &&
        words.every((word) => keyWords.includes(word) || secretWords.includes(word)),
    );
  const exactMatches = matches.filter(({ keyWords }) => keyWords.length === lastWords.length);
  const [match, otherMatch] = exactMatches.length > 0 ? exactMatches : matches;
  return otherMatch ? undefined : match;
}

function getSecretKeys({ observation }: DiagnosisContext) {
  return observation.resources
    .filter(({ ref }) => isSecret(ref))
    .flatMap((secret) =>
      Object.keys(getNestedObject(secret.target, 'data')).map((key) => ({
        secret,
        key,
        keyWords: splitName(key),
        secretWords: splitName(secret.ref.name),
      })),
    );
}

/** A checksum that changed and is deterministic proves a real change. Indexes the Secret if one key can explain it. */
function indexChecksumEvidence(context: DiagnosisContext): Map<ObservedResource, string> {
  const index = new Map<ObservedResource, string>();
  for (const workload of context.observation.resources) {
    const checksum = findPreservedChecksums(context, workload).find(
      (diff) => /secret/i.test(diff.key) && isNondeterministicValue(diff) === false,
    );
    if (!checksum) continue;
    const configs = getReferencedConfigs(context, workload);
    const [secret, otherSecret] = configs.flatMap((config) =>
      getRawDifferences(config)
        .differences.filter(({ path }) => path[0] === 'data')
        .map(() => config),
    );
    if (!secret || otherSecret || configs.some((config) => isAppliedAfterRollout(context, config, workload))) continue;
    index.set(
      secret,
      `${checksum.key} of ${formatResourceName(workload.ref)} has changed and is the same in two renders, and this key is the only input to it that differs.`,
    );
  }
  return index;
}
