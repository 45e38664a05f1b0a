import { getAnnotation, getResourceKey, groupByResource } from '#lib/kubernetes/resource.ts';
import { getSyncStatus, type ObservedResource } from '#lib/model/observation.ts';
import { COMPARE_OPTIONS_ANNOTATION, getPruneOption, parseOptionsAnnotation } from '#lib/model/sync-options.ts';
import { unexplained } from '../causes/unexplained.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { buildArgocdSnippet } from '../messages/commands.ts';
import { buildUnexplainedDetection } from '../messages/unexplained-detection.ts';
import { findFirstDetection, type Classification } from './classification.ts';
import { classifyApp } from './classify-app.ts';
import { classifyHiddenFields } from './classify-hidden-fields.ts';
import { classifyVisibleFields } from './classify-visible-fields.ts';
import { excludeCoveredClassifications, reclassifyOverlappingNoise } from './overlap.ts';
import { markSelfHealLoop } from './self-heal.ts';

/** Returns the classifications of `resource` that `classifyApp` has not already produced. */
export function classifyResource(context: DiagnosisContext, resource: ObservedResource): Classification[] {
  const { ref, sync, live, target } = resource;
  const appClassifications = context.memoize(groupAppClassifications).get(getResourceKey(ref)) ?? [];
  const needsExplanation = sync === 'OutOfSync' && appClassifications.length === 0;
  const location = { resource: ref, field: null, visibility: sync === 'OutOfSync' ? 'diff' : 'unseen' } as const;
  if (!live && !target && needsExplanation) {
    const detection = buildUnexplainedDetection(
      "The resource is OutOfSync, but is missing from Argo CD's cached diff.",
      "Refresh the app. If the problem persists, check Argo CD's Redis.",
    );
    return [{ ...detection, ...location, cause: unexplained }];
  }
  if (!live || !target) {
    // After a comparison error, every resource appears extra (render failed) or missing (cluster unreachable).
    const isReportable = sync === 'OutOfSync' || (sync === undefined && live !== null);
    if (
      !isReportable ||
      isExcludedFromSync(resource, context) ||
      getSyncStatus(context.observation) === 'Unknown' ||
      appClassifications.length > 0
    )
      return [];
    const detection = findFirstDetection((cause) =>
      live ? cause.detectExtraResource?.(resource, context) : cause.detectMissingResource?.(resource, context),
    );
    return detection ? [{ ...detection, ...location }] : [];
  }
  const visibleClassifications = classifyVisibleFields(resource, context);
  if (needsExplanation && visibleClassifications.length === 0) {
    const detection = buildUnexplainedDetection(
      'The resource is OutOfSync, but both sides of its diff are equal. The cached diff may be stale, or the difference may be in a masked value or in the last-applied annotation.',
      'Refresh the app. If the resource is still OutOfSync, sync it once.',
      [buildArgocdSnippet(context, "Show Argo CD's diff", 'diff')],
    );
    visibleClassifications.push({ ...detection, ...location, cause: unexplained });
  }
  const classifications = excludeCoveredClassifications(appClassifications, [
    ...visibleClassifications,
    ...classifyHiddenFields(resource, context),
  ]);
  return reclassifyOverlappingNoise([...appClassifications, ...classifications])
    .slice(appClassifications.length)
    .map((classification) => markSelfHealLoop(classification, context));
}

/** Whether an extra resource is annotated so that it is neither pruned nor counted in the app's sync status. */
function isExcludedFromSync({ live }: ObservedResource, { app }: DiagnosisContext): boolean {
  const compareOptions = parseOptionsAnnotation(getAnnotation(live, COMPARE_OPTIONS_ANNOTATION));
  return live !== null && compareOptions.includes('IgnoreExtraneous') && getPruneOption(app, live) === 'false';
}

function groupAppClassifications(context: DiagnosisContext) {
  return groupByResource(context.memoize(classifyApp));
}
