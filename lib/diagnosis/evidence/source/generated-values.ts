import { getNestedField, getNestedObject } from '#lib/json/json.ts';
import { classifyName } from '#lib/kubernetes/credentials/names.ts';
import { isSecret } from '#lib/kubernetes/resource.ts';
import { parseCertificate } from '#lib/kubernetes/values/certificate.ts';
import type { ObservedResource } from '#lib/model/observation.ts';
import type { DiagnosisContext } from '../../diagnosis-context.ts';
import { FieldDiff } from '../../field-diff.ts';
import { getRawDifferences, getVisibleDifferences } from '../../resource-diffs.ts';
import { mayBeSkippedOnSync } from '../active-rules.ts';
import { hasRepositoryChart, hasDifferentChartVersion } from './chart-version.ts';
import {
  findVaryingFields,
  hasSelfContainedHelmSources,
  hasTemplatedSource,
  isLiveValueInSecondRender,
  isNondeterministicValue,
  isRenderUnchangedSinceSync,
} from './renders.ts';
import { getSourceState } from './source-state.ts';
import {
  hasRandomValues,
  hasTimestampValues,
  isChecksum,
  isSingleToken,
  mayBeGeneratorOutputs,
} from './value-patterns.ts';

/** Argo CD caches a render for 24 hours. The additional hour allows for clock skew. */
const MAX_RENDER_AGE_MS = 25 * 3_600_000;
const MIN_RANDOM_TOKEN_LENGTH = 16;
const TLS_KEY_PATTERN = /\.(crt|key|pem)$/;

/** Returns the evidence that each render generates a new value for the field, if that evidence is conclusive. */
export function findGenerationEvidence(diff: FieldDiff): string | undefined {
  if (diff.type !== 'changed' || !diff.isManagedOnlyByGitOps || !hasTemplatedSource(diff.context)) return undefined;
  if (diff.targetChange.isRecorded && diff.targetChange.state === 'unchanged') return undefined;
  if (diff.isMasked) return findSecretEvidence(diff);
  const isNondeterministic = isNondeterministicValue(diff);
  if (isNondeterministic === undefined) return findSingleRenderEvidence(diff);
  return isNondeterministic ? findSecondRenderEvidence(diff) : undefined;
}

/** Whether the value may be generated, so that a source change is not evidence that the field changed. */
export function mayBeGenerated(diff: FieldDiff): boolean {
  const { context, key, targetValue } = diff;
  if (diff.type !== 'changed' || !mayBeGeneratorOutputs(diff)) return false;
  if (diff.isMasked) return mayGenerateSecrets(diff) && !context.memoize(hasOnlyStableChecksumChanges);
  if (context.memoize(getSourceState).isDeployed) return true;
  const isNondeterministic = isNondeterministicValue(diff);
  if (isNondeterministic !== undefined) return isNondeterministic;
  if (!context.app?.sourceTypes.includes('Helm') || isInSourceSettings(diff)) return false;
  if (isChecksum(key, targetValue)) return context.memoize(getChangedSecretKeys).length > 0;
  // A commit SHA in a label changes with the chart version.
  return (hasRandomValues(diff) && !/^[\da-f]+$/.test(String(targetValue))) || hasReissuedCertificate(diff);
}

/** Whether a rule hides a chart's key, checksum or certificate, which is the usual workaround for a generated value. */
export function isIgnoredAsGenerated(diff: FieldDiff): boolean {
  const { visibility, isMasked, targetValue } = diff;
  if (visibility !== 'hidden-by-rule' || diff.type !== 'changed') return false;
  if (isMasked) return mayGenerateSecrets(diff);
  const mayBeRandom =
    isNondeterministicValue(diff) ||
    hasRandomValues(diff) ||
    hasTimestampValues(diff) ||
    (isSingleToken(targetValue) && targetValue.length >= MIN_RANDOM_TOKEN_LENGTH);
  return mayBeRandom && mayBeGeneratorOutputs(diff) && isNondeterministicValue(diff) !== false;
}

/** Whether a source change may have set this ignored value without being applied. */
export function mayBeUnappliedChange(diff: FieldDiff): boolean {
  if (diff.isMasked) return mayBeUnappliedSecretChange(diff);
  if (!diff.isManagedOnlyByGitOps || !mayBeSkippedOnSync(diff)) return false;
  return !isNondeterministicValue(diff) && !isTargetIssuedOnRender(diff);
}

/** Whether a source change may have set this masked value without being applied. */
function mayBeUnappliedSecretChange(diff: FieldDiff): boolean {
  const { isMasked, isManagedOnlyByGitOps, context } = diff;
  return isMasked && isManagedOnlyByGitOps && (!context.memoize(getSourceState).isDeployed || mayBeSkippedOnSync(diff));
}

/** Whether an undeployed source change may have set this value, with no second render to show that it is generated. */
export function mayBeUndeployedChange(diff: FieldDiff): boolean {
  const { isManagedOnlyByGitOps, isTargetUnchanged, context } = diff;
  if (!isManagedOnlyByGitOps || isTargetUnchanged || context.memoize(getSourceState).isDeployed) return false;
  return !isNondeterministicValue(diff) && !isTargetIssuedOnRender(diff);
}

function findSecondRenderEvidence(diff: FieldDiff): string | undefined {
  const { context, key, targetValue } = diff;
  const evidence = 'Two renders of one commit produce different values for this field.';
  const isCertificate = hasReissuedCertificate(diff);
  // A remote base that changed twice while the second render was cached also yields three different values.
  if (!hasSelfContainedHelmSources(context) && !(hasRandomValues(diff) || hasTimestampValues(diff) || isCertificate))
    return undefined;
  if (diff.targetChange.state === 'unknown') return undefined;
  if (context.memoize(getSourceState).isDeployed) return `${evidence} That commit is deployed.`;
  if (isCertificate) return evidence;
  if (!mayBeGeneratorOutputs(diff) || !context.memoize(isRenderUnchangedSinceSync)) return undefined;
  // A checksum also changes with a real change to a Secret, which the masked renders do not show.
  if (isChecksum(key, targetValue) && context.memoize(hasUnexplainedSecretChange)) return undefined;
  return `${evidence} The commits since the last sync change nothing else in the render.`;
}

/** For a chart from a Helm repository, which cannot be rendered a second time. */
function findSingleRenderEvidence(diff: FieldDiff): string | undefined {
  const { context } = diff;
  if (!hasSelfContainedHelmSources(context) || !hasRepositoryChart(context)) return undefined;
  if (isCertificateIssuedOnRender(diff))
    return 'The live and target certificates were each issued when the chart was rendered, and the chart values contain neither.';
  const isRandom = hasRandomValues(diff) || hasTimestampValues(diff);
  return isRandom && !mayBeSkippedOnSync(diff) && isRenderedFromDeployedInputs(diff)
    ? 'The chart version and values are unchanged since the last sync and Argo CD is the only manager of the field, but the render has a new random value or timestamp.'
    : undefined;
}

/** Secret data is masked, so the evidence is indirect. */
function findSecretEvidence(diff: FieldDiff): string | undefined {
  const { context } = diff;
  const evidence = findEliminationEvidence(diff);
  if (evidence || mayBeUnappliedSecretChange(diff) || diff.targetChange.state === 'unknown') return evidence;
  if (context.memoize(findVaryingFields)?.length)
    return 'The deployed commit is current and two renders of it differ, so the chart generates values. Argo CD is the only manager of this key.';
  if (hasRepositoryChart(context) && !isCredentialKey(diff.key)) return undefined;
  return hasSelfContainedHelmSources(context) && isRenderedFromDeployedInputs(diff)
    ? 'The chart and its values are unchanged since the last sync and Argo CD is the only manager of this key, but the render has a different value.'
    : undefined;
}

/** Charts generate credentials. Any other key may differ because the chart was republished under its version. */
function isCredentialKey(key: string): boolean {
  return TLS_KEY_PATTERN.test(key) || classifyName(key) !== 'plain';
}

/** If a visible value proves that some Secret data is generated, and only one candidate differs, it is that one. */
function findEliminationEvidence({ context, resource, key }: FieldDiff): string | undefined {
  if (context.memoize(getChangedSecretKeys).length === 1 && context.memoize(isSecretDataNondeterministic))
    return 'A checksum differs between two renders of one commit, and this key is the only input to it that can vary.';
  return TLS_KEY_PATTERN.test(key) && context.memoize(findGeneratedTlsSecret) === resource
    ? 'The chart generates a CA certificate on each render, and this is the only Secret whose TLS keys differ.'
    : undefined;
}

/** Whether only checksums vary between renders. After a source change, their generated input could be a new key. */
function isSecretDataNondeterministic(context: DiagnosisContext): boolean {
  const fields = context.memoize(findVaryingFields) ?? [];
  if (fields.length === 0 || !fields.every(({ key, value }) => isChecksum(key, value))) return false;
  return context.memoize(getSourceState).isDeployed || context.memoize(isRenderUnchangedSinceSync);
}

function findGeneratedTlsSecret(context: DiagnosisContext): ObservedResource | undefined {
  const tlsKeys = context.memoize(getChangedSecretKeys).filter(({ key }) => TLS_KEY_PATTERN.test(key));
  const [secret, otherSecret] = new Set(tlsKeys.map(({ resource }) => resource));
  if (otherSecret) return undefined;
  const isGeneratedCertificate = (diff: FieldDiff) => hasReissuedCertificate(diff) && findGenerationEvidence(diff);
  return context.memoize(getChangedFields).some(isGeneratedCertificate) ? secret : undefined;
}

function hasUnexplainedSecretChange(context: DiagnosisContext): boolean {
  return context.memoize(getChangedSecretKeys).some((diff) => !findEliminationEvidence(diff));
}

function mayGenerateSecrets({ context, resource }: FieldDiff): boolean {
  const sourceTypes = context.app?.sourceTypes ?? [];
  // Kustomize has no random functions, but it can inflate a chart.
  const labels = getNestedObject(resource.target, 'metadata', 'labels');
  const isFromChart = 'helm.sh/chart' in labels || getNestedField(labels, 'app.kubernetes.io/managed-by') === 'Helm';
  return (
    sourceTypes.includes('Helm') || sourceTypes.includes('Plugin') || (sourceTypes.includes('Kustomize') && isFromChart)
  );
}

/** Whether a checksum of Secret data changed and is the same in a second render, so that the data really changed. */
function hasOnlyStableChecksumChanges(context: DiagnosisContext): boolean {
  return (
    context.memoize(findVaryingFields)?.length === 0 &&
    context
      .memoize(getChangedFields)
      .some(({ key, targetValue }) => /secret/i.test(key) && isChecksum(key, targetValue))
  );
}

/** Whether the source is deployed, with no sign of a republished chart or an updated dependency. */
function isRenderedFromDeployedInputs({ context }: FieldDiff): boolean {
  return context.memoize(getSourceState).isDeployed && !context.memoize(hasUncommittedRenderChange);
}

function hasUncommittedRenderChange(context: DiagnosisContext): boolean {
  return context.observation.resources.some((resource) => {
    if (hasDifferentChartVersion(resource, resource.target)) return true;
    const { sides, differences } = getVisibleDifferences(resource);
    return differences
      .map((difference) => new FieldDiff(context, resource, sides, difference, 'diff'))
      .filter((diff) => diff.targetChange.state === 'changed' && !(diff.isMasked && diff.type === 'changed'))
      .some(
        (diff) =>
          !(hasRandomValues(diff) || hasTimestampValues(diff) || hasReissuedCertificate(diff)) ||
          isLiveValueInSecondRender(diff),
      );
  });
}

/** Whether the target value is a newer certificate for the same subject as the live value. */
function hasReissuedCertificate({ liveValue, targetValue }: FieldDiff): boolean {
  const live = parseCertificate(liveValue);
  const target = live && parseCertificate(targetValue);
  return !!target && live.commonName === target.commonName && target.notBeforeMs >= live.notBeforeMs;
}

function isCertificateIssuedOnRender(diff: FieldDiff): boolean {
  if (!diff.context.app || !isTargetIssuedOnRender(diff)) return false;
  const { sources, revisions, history } = diff.context.app;
  // A commit to a values file can contain a newly issued certificate.
  if (sources.some(({ chart }, index) => !chart && revisions[index] !== history.at(-1)?.revisions[index])) return false;
  return isIssuedAt(diff.liveValue, diff.findFieldManager('gitops')?.time);
}

/** Helm's `genCA` uses the render time as `notBefore`. A static certificate is older than the render that contains it. */
function isTargetIssuedOnRender(diff: FieldDiff): boolean {
  return (
    hasReissuedCertificate(diff) &&
    !isInSourceSettings(diff) &&
    isIssuedAt(diff.targetValue, diff.context.app?.comparedAt)
  );
}

function isIssuedAt(certificate: FieldDiff['liveValue'], time = ''): boolean {
  return Math.abs(Date.parse(time) - (parseCertificate(certificate)?.notBeforeMs ?? NaN)) <= MAX_RENDER_AGE_MS;
}

/** Whether the Application's own values contain the target value or, for a base64-encoded one, any certificate. */
function isInSourceSettings({ context, targetValue }: FieldDiff): boolean {
  const settings = context.memoize(serializeSourceSettings);
  return settings.includes(String(targetValue)) || (!!parseCertificate(targetValue) && settings.includes('BEGIN CERT'));
}

function serializeSourceSettings({ app }: DiagnosisContext): string {
  return JSON.stringify(app?.sources.map(({ settings }) => settings) ?? []);
}

/** Returns the fields, including ignored ones, that have different live and target values. */
function findChangedFields(context: DiagnosisContext, resources: ObservedResource[]): FieldDiff[] {
  return resources.flatMap((resource) => {
    const { sides, differences } = getRawDifferences(resource);
    return differences
      .filter(({ type }) => type === 'changed')
      .map((difference) => new FieldDiff(context, resource, sides, difference, 'diff'));
  });
}

function getChangedFields(context: DiagnosisContext): FieldDiff[] {
  return findChangedFields(context, context.observation.resources);
}

function getChangedSecretKeys(context: DiagnosisContext): FieldDiff[] {
  const secrets = context.observation.resources.filter(({ ref }) => isSecret(ref));
  return findChangedFields(context, secrets).filter(({ isMasked }) => isMasked);
}
