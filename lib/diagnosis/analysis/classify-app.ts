import { getResourceKey } from '#lib/kubernetes/resource.ts';
import type { ObservedApp } from '#lib/model/application.ts';
import { CAUSES } from '../cause-registry.ts';
import { gitChange } from '../causes/git-change.ts';
import { unexplained } from '../causes/unexplained.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';
import { getAppFailures } from '../evidence/failures.ts';
import { buildUnexplainedDetection } from '../messages/unexplained-detection.ts';
import { buildDetectorErrorDetection, findFirstDetection, type Classification } from './classification.ts';

const APP_LOCATION = { resource: null, field: null, visibility: 'unseen' } as const;

/** Runs the app-level and failure detectors. An error that Argo CD reports several times yields one classification. */
export function classifyApp(context: DiagnosisContext): Classification[] {
  const classifications = CAUSES.flatMap((cause): Classification[] => {
    try {
      return (cause.detectInApp?.(context) ?? []).map((detection) => ({ ...detection, cause }));
    } catch {
      return [{ ...buildDetectorErrorDetection(cause), ...APP_LOCATION }];
    }
  });
  const classificationsByKey = new Map(classifications.map((entry) => [getDeduplicationKey(entry), entry]));
  for (const failure of getAppFailures(context)) {
    const detection = findFirstDetection((cause) => cause.detectFailure?.(failure, context));
    if (!detection) continue;
    const { resource, message, isOutdated } = failure;
    const evidence = isOutdated
      ? `${detection.evidence} The source has changed since that sync, so the error may no longer occur.`
      : detection.evidence;
    const classification = { ...detection, ...APP_LOCATION, evidence, resource, message };
    const duplicate = resource
      ? classificationsByKey.get(getDeduplicationKey(classification))
      : classifications.find(({ cause }) => cause === detection.cause);
    if (duplicate) {
      duplicate.message ??= message;
    } else {
      classificationsByKey.set(getDeduplicationKey(classification), classification);
      classifications.push(classification);
    }
  }
  return classifications;
}

function getDeduplicationKey({ cause, resource }: Classification): string {
  return `${cause.id} ${resource ? getResourceKey(resource) : ''}`;
}

/** The fallback for an app that is not Synced although no resource or error explains the status. */
export function classifyUnexplainedSyncStatus(app: ObservedApp): Classification {
  if (app.sync === 'OutOfSync' && app.managedNamespaceMetadata) {
    return {
      ...APP_LOCATION,
      cause: gitChange,
      label: 'not deployed',
      evidence: "No resource differs, but the Application's managedNamespaceMetadata has changed since the last sync.",
      fixes: [
        {
          title: 'Sync the app',
          steps: ['Review the labels and annotations in managedNamespaceMetadata, then sync.'],
          requiresSync: true,
        },
      ],
    };
  }
  const detection = buildUnexplainedDetection(
    `The sync status is ${app.sync}, but Argo CD reports no differing resource and no error. The app may not have been reconciled yet.`,
    'Refresh the app, and check that the application controller is running.',
  );
  return { ...detection, ...APP_LOCATION, cause: unexplained };
}
