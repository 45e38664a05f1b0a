import type { FixDescriptor } from '#lib/diagnosis/cause.ts';
import { getDiagnosis } from '#lib/diagnosis/diagnose.ts';
import { applyManifestEdits, type FieldEdit } from '#lib/json/apply-edits.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { toPathSegments } from '#lib/json/path.ts';
import { findDifferences } from '#lib/json/structural-diff.ts';
import { isCredentialField } from '#lib/kubernetes/credentials/credential-field.ts';
import { containsEmbeddedMask } from '#lib/kubernetes/masking/mask-embedded.ts';
import { isSecret, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import { removeEmptiedMetadata } from './manifest-edits.ts';
import type { LocalApp } from './render/local-app.ts';
import { SkipError } from './skip-error.ts';
import { assertSafeTarget } from './verify/resource-safety.ts';

export interface FindingFix {
  finding: Finding;
  edits: FieldEdit[];
}

/** Selects for each finding of `ref` the first fix that is safe in the manifest that Argo CD compared. */
export function selectSafeFixes(app: LocalApp, ref: ResourceRef, findings: Finding[]) {
  const descriptors = getDiagnosis(app.observation).fixes;
  const original = app.getTarget(ref);
  const safeFixes: FindingFix[] = [];
  const rejections = new Map<Finding, string>();
  const listAlternatives = (finding: Finding): FindingFix[] =>
    original
      ? (descriptors.get(finding) ?? []).filter(isManifestEdit).map(({ edits = [] }) => ({ finding, edits }))
      : [];

  function acceptIfSafe(fixes: FindingFix[]): string | undefined {
    try {
      // Findings are sorted by urgency, so a defect that fails every sync is already fixed when noise is planned.
      assertSafeFixes(
        app,
        ref,
        original ?? {},
        safeFixes.filter(({ finding }) => finding.verdict === 'defect'),
        fixes,
      );
      safeFixes.push(...fixes);
      return undefined;
    } catch (error) {
      if (error instanceof SkipError) return error.message;
      throw error;
    }
  }

  for (const sameCause of Map.groupBy(findings, ({ cause }) => cause).values()) {
    // One plan covers the usual case, in which the first fix of every finding is safe.
    const firstFixes = sameCause.flatMap((finding) => listAlternatives(finding).slice(0, 1));
    if (sameCause.length > 1 && firstFixes.length === sameCause.length && !acceptIfSafe(firstFixes)) continue;
    for (const finding of sameCause) {
      const reasons: string[] = [];
      const isAccepted = listAlternatives(finding).some((fix) => {
        const reason = acceptIfSafe([fix]);
        if (reason) reasons.push(reason);
        return !reason;
      });
      const title = descriptors.get(finding)?.[0]?.title;
      if (!isAccepted)
        rejections.set(finding, reasons[0] ?? (title ? `The fix is a manual step: ${title}.` : 'No fix is known.'));
    }
  }
  return { safeFixes, rejections };
}

/** A fix with `releasedPaths` stays: the plan shows whether the edit is safe without that step. */
export function isManifestEdit({
  edits,
  liveEdits,
  deletesResource,
  removesManifest,
  appSyncOptions,
}: FixDescriptor): boolean {
  return edits !== undefined && !liveEdits && !deletesResource && !removesManifest && !appSyncOptions;
}

function assertSafeFixes(
  app: LocalApp,
  ref: ResourceRef,
  original: JsonObject,
  earlierFixes: FindingFix[],
  fixes: FindingFix[],
) {
  const descriptors = getDiagnosis(app.observation).fixes;
  for (const { finding, edits } of fixes) {
    if (descriptors.get(finding)?.some(({ overwritesTargetChange }) => overwritesTargetChange)) {
      throw new SkipError('Git has also changed the field, and the live value would overwrite that change.');
    }
    if (finding.isVolatile && edits.some(({ value }) => value !== undefined)) {
      throw new SkipError('A controller keeps changing the value, so Git cannot declare it.');
    }
    if (finding.isVolatile && app.observation.app.automated?.selfHeal) {
      throw new SkipError('Self-heal can claim the field before the commit arrives, and the sync would then reset it.');
    }
    const editsSecretData =
      isSecret(ref) && edits.some(({ segments }) => segments[0] === 'data' || segments[0] === 'stringData');
    if (editsSecretData || edits.some(({ value }) => containsEmbeddedMask(value)))
      throw new SkipError('The data of a Secret is never edited.');
  }
  const applyFixes = (some: FindingFix[]) =>
    some.length > 0
      ? applyManifestEdits(
          original,
          removeEmptiedMetadata(
            original,
            some.flatMap(({ edits }) => edits),
          ),
        )
      : original;
  const target = applyFixes([...earlierFixes, ...fixes]);
  const writtenFields = findDifferences(original, target).filter(({ type }) => type !== 'live-only');
  if (writtenFields.some(({ path }) => isCredentialField(target, toPathSegments('desired', path)))) {
    throw new SkipError('The edit would commit a credential.');
  }
  assertSafeTarget(
    app,
    ref,
    { currentTarget: applyFixes(earlierFixes), target },
    fixes.map(({ finding }) => finding),
  );
}
