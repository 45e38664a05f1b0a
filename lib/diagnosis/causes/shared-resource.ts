import type { ObservedResource } from '#lib/model/observation.ts';
import type { Cause, Detection, LocatedDetection } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';

export const sharedResource: Cause = {
  id: 'shared-resource',
  verdict: 'defect',
  title: 'Shared resource',
  headline: 'Two apps manage the same resource',
  explanation:
    "Two Applications declare the same object. Each sync overwrites the other app's version, so one of them is always OutOfSync.",
  detectionSummary: 'The app has a SharedResourceWarning condition for the resource.',
  fixSummary: 'Keep the resource in only one app.',
  example: `kind: ConfigMap
conditions:
  SharedResourceWarning: ConfigMap/web is part of applications argocd/shop and platform`,
  detectFieldDiff: ({ resource, context, visibility }) =>
    visibility === 'diff' ? detectSharing(resource, context) : undefined,
  detectInApp(context) {
    if (context.memoize(indexOtherApps).size === 0) return [];
    return context.observation.resources.flatMap((resource): LocatedDetection[] => {
      const detection = resource.sync === 'Synced' && detectSharing(resource, context);
      return detection ? [{ ...detection, resource: resource.ref, field: null, visibility: 'unseen' }] : [];
    });
  },
};

function detectSharing({ ref }: ObservedResource, context: DiagnosisContext): Detection | undefined {
  const otherApp = context.memoize(indexOtherApps).get(`${ref.kind}/${ref.name}`);
  if (!otherApp) return undefined;
  return {
    label: `also in ${otherApp}`,
    evidence: `The app ${otherApp} also declares this object, and synced it last.`,
    fixes: [
      {
        title: 'Keep the resource in one app',
        steps: [
          `Remove the resource from this app or from ${otherApp}, or give the two copies different names.`,
          'First sync the app that keeps the resource, so that the other app does not prune it.',
        ],
      },
    ],
  };
}

/** Maps `Kind/name` to the other app that a SharedResourceWarning names. */
function indexOtherApps({ app }: DiagnosisContext): Map<string, string> {
  return new Map(
    app?.conditions.flatMap(({ type, message }) => {
      const [, resource, otherApp] = /^(\S+) is part of applications \S+ and (\S+)/.exec(message) ?? [];
      return type === 'SharedResourceWarning' && resource && otherApp ? [[resource, otherApp] as const] : [];
    }),
  );
}
