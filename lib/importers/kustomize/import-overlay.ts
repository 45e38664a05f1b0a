import { renderError } from '#lib/diagnosis/causes/render-error.ts';
import { diagnoseWithFixes } from '#lib/fixes/root-fixes.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { maskSecretsInErrorMessage } from '#lib/kubernetes/masking/mask-error-message.ts';
import type { Finding } from '#lib/model/finding.ts';
import { findObservedResource, type ObservedResource } from '#lib/model/observation.ts';
import { joinSentences } from '#lib/utils/format.ts';
import { createFinding } from '../create-finding.ts';
import { describeChange } from '../describe-change.ts';
import { createFileObservation, type ImportResult } from '../import-result.ts';
import type { ParsedFile } from '../input-file.ts';
import { extractManifests } from '../manifests/extract-manifests.ts';
import { pairOverlayManifests } from '../manifests/pair-manifests.ts';
import { buildRenderHeadline, toRenderedResource } from '../render-pairs.ts';
import { applyPatches, type OverlayPair } from './apply-patches.ts';
import { containsPatches, extractPatches } from './extract-patches.ts';
import { explainBuildError, explainFailedPatch } from './failed-patch.ts';

const BUILD_ERROR =
  /^error: .*(operation does not apply|testing value|error in \w+ for path|accumulating|no matches for Id|unique target for patch|kustomization|builtin \w+Transformer|strategic merge patch|may not add resource)/im;
const PATCHES_ONLY_NOTE =
  'Only the patches were applied, as Kustomize applies them without an openapi field. For the whole overlay, pass the output of `kustomize build`.';

/** Compares `base` with an overlay's build output, or with the result of applying the overlay's patches. */
export function importOverlay(base: JsonObject[], overlayFiles: ParsedFile[]): ImportResult {
  if (!overlayFiles.some((file) => containsPatches(file, base))) {
    return importPairs(pairOverlayManifests(base, overlayFiles.flatMap(extractManifests)), []);
  }
  const { pairs, failure } = applyPatches(base, extractPatches(overlayFiles));
  return failure ? importBuildFailure(explainFailedPatch(failure)) : importPairs(pairs, [PATCHES_ONLY_NOTE]);
}

/** Imports the error output of `kustomize build`. Returns undefined if `text` is anything else. */
export function importBuildError(text: string): ImportResult | undefined {
  const message = BUILD_ERROR.test(text) && !/^\s*"?apiVersion"?:/m.test(text) && /^error: .*/im.exec(text)?.[0];
  return message ? importBuildFailure(explainBuildError(maskSecretsInErrorMessage(message))) : undefined;
}

function importBuildFailure(explanation: Pick<Finding, 'evidence' | 'fixes'>): ImportResult {
  return {
    observation: createFileObservation('kustomize', [], { sync: 'Unknown' }),
    findings: [createFinding(renderError, { label: 'build error', visibility: 'unseen', ...explanation })],
    headline: 'The overlay does not build.',
    notes: [],
  };
}

function importPairs(pairs: OverlayPair[], notes: string[]): ImportResult {
  const observation = createFileObservation(
    'kustomize',
    pairs.map((pair) => ({ ...toRenderedResource(pair), removedPointers: pair.removedPointers })),
  );
  const findings = diagnoseWithFixes(observation).map((finding) =>
    toOverlayFinding(finding, findObservedResource(observation, finding.resource)),
  );
  const headline =
    findings[0]?.verdict === 'pending' ? buildRenderHeadline('The overlay', findings, observation) : undefined;
  return { observation, findings, headline, notes };
}

/** An overlay's intended change needs no fix, and is not described in terms of Git and syncs. */
function toOverlayFinding(finding: Finding, resource: ObservedResource | undefined): Finding {
  if (finding.verdict === 'defect' || !resource) return finding;
  if (finding.verdict !== 'pending') return { ...finding, fixes: [] };
  const lastSegment = finding.field?.at(-1);
  const isRemovedItem = typeof lastSegment === 'object' && lastSegment.desired === undefined;
  const evidence = joinSentences(
    describeChange('The overlay', finding, resource),
    isRemovedItem &&
      resource.removedPointers === undefined &&
      'If no patch removes it explicitly, a patch has replaced the list: compare the base with the patch.',
  );
  return { ...finding, label: 'set by the overlay', evidence, fixes: [] };
}
