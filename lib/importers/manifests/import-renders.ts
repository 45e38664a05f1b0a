import { immutableField } from '#lib/diagnosis/causes/immutable-field.ts';
import { diagnoseWithFixes } from '#lib/fixes/root-fixes.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { getSideValue } from '#lib/json/resolve-field-path.ts';
import { findImmutableChanges } from '#lib/kubernetes/validation/immutable-fields.ts';
import type { Finding, Fix } from '#lib/model/finding.ts';
import { findObservedResource, type ObservedResource } from '#lib/model/observation.ts';
import { getSourceCapabilities } from '#lib/model/source-profiles.ts';
import { getResourceSyncOptions } from '#lib/model/sync-options.ts';
import { buildHeadline } from '#lib/report/headline.ts';
import { isHookManifest } from '#lib/sync/hooks.ts';
import { joinSentences } from '#lib/utils/format.ts';
import { reclassifyFinding, sortBySeverity } from '../create-finding.ts';
import { describeChange } from '../describe-change.ts';
import { createFileObservation, type ImportResult } from '../import-result.ts';
import { buildRenderHeadline, toRenderedResource } from '../render-pairs.ts';
import { pairManifestsByIdentity } from './pair-manifests.ts';
import { findRepeatedResourceFindings } from './repeated-manifests.ts';

const SUBJECT = 'The second render';
const KEEP_VALUE_FIX: Fix = {
  title: 'Keep the value of the first render',
  steps: [
    "Set the chart's values so that the field does not change. Otherwise the object must be deleted and created again, so check the chart's upgrade notes and back up any data.",
  ],
  snippets: [],
  nextSync: '',
};

/** Compares two outputs of `helm template`. Both are complete, so a resource on one side only is a difference. */
export function importRenders(before: JsonObject[], after: JsonObject[]): ImportResult {
  const resources = pairManifestsByIdentity(before, after).map(toRenderedResource);
  // Neither side is a live object, so there is no sync to plan and no diff for a rule to apply to.
  const capabilities = { ...getSourceCapabilities('manifests'), supportsIgnoreRules: false, hasDeployedState: true };
  const observation = createFileObservation('manifests', resources, { capabilities });
  const toRenderFinding = (finding: Finding): Finding => {
    const resource = findObservedResource(observation, finding.resource);
    if (finding.verdict !== 'pending' || !resource) return finding;
    const evidence = describeChange(SUBJECT, finding, resource);
    if (!isImmutableChange(finding, resource)) return { ...finding, label: 'render changed', evidence, fixes: [] };
    return reclassifyFinding(finding, immutableField, {
      label: 'will be rejected',
      evidence: `${evidence} The field is immutable, so an upgrade from the first render fails.`,
      fixes: [KEEP_VALUE_FIX],
    });
  };
  const findings = sortBySeverity([
    ...findRepeatedResourceFindings(after, before),
    ...diagnoseWithFixes(observation).map(toRenderFinding),
  ]);
  const changes = findings.filter(({ verdict }) => verdict === 'pending');
  const headline = joinSentences(
    findings[0]?.verdict !== 'pending' && buildHeadline(findings, observation),
    changes.length > 0 && buildRenderHeadline(SUBJECT, changes, observation),
  );
  return { observation, findings, headline, notes: ['Both sides are Helm output, so no live object was compared.'] };
}

/** A hook and a resource with `Force=true` are created again instead of updated. */
function isImmutableChange({ field: path }: Finding, { ref, live, target }: ObservedResource): boolean {
  if (!path || !live || !target || isHookManifest(target) || getResourceSyncOptions(target).includes('Force=true'))
    return false;
  const [before, after] = [getSideValue('live', path, live), getSideValue('desired', path, target)];
  const type = before === undefined ? 'desired-only' : after === undefined ? 'live-only' : 'changed';
  // A render has no status. A deployed claim is assumed to be bound, which allows its expansion.
  const deployed = { ...live, status: { phase: 'Bound' } };
  return findImmutableChanges(ref, deployed, [{ path, type, live: before, desired: after }]).length > 0;
}
