import { toCanonicalJson } from '#lib/json/json.ts';
import { getResourceKey, getResourceRef, isSecret, type ResourceRef } from '#lib/kubernetes/resource.ts';
import { joinSentences } from '#lib/utils/format.ts';
import type { Cause, LocatedDetection } from '../cause.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';

const WARNING_PATTERN = /^Resource ([^/\s]*)\/([^/\s]+)\/([^/\s]*)\/(\S+) appeared (\d+) times/;

export const repeatedResource: Cause = {
  id: 'repeated-resource',
  verdict: 'defect',
  title: 'Repeated resource',
  headline: 'A resource is declared more than once',
  explanation:
    'The rendered manifests contain the same resource more than once. Argo CD applies only the last copy, and the app can still be Synced.',
  detectionSummary: 'The app has a RepeatedResourceWarning condition for the resource.',
  fixSummary: 'Remove or rename all but one copy.',
  example: `kind: ConfigMap
conditions:
  RepeatedResourceWarning: Resource /ConfigMap/shop/web appeared 2 times among application resources.`,
  detectInApp: (context) =>
    (context.app?.conditions ?? []).flatMap(({ type, message }) =>
      type === 'RepeatedResourceWarning' ? [buildDetection(message, context)] : [],
    ),
};

function buildDetection(message: string, context: DiagnosisContext): LocatedDetection {
  const [match, group = '', kind = '', namespace = '', name = '', count] = WARNING_PATTERN.exec(message) ?? [];
  const ref = match ? { group, kind, namespace, name } : null;
  const versionCount = ref && countDistinctCopies(ref, context);
  return {
    resource: ref,
    field: null,
    visibility: 'unseen',
    label: 'declared twice',
    evidence: joinSentences(
      `The rendered manifests contain ${ref ? `this resource ${count} times` : 'a resource more than once'}, and Argo CD applies only the last copy.`,
      versionCount === 1 && 'The copies are currently identical.',
      !!versionCount && versionCount > 1 && 'The copies differ, so the settings in the earlier ones have no effect.',
    ),
    fixes: [
      {
        title: 'Keep one copy',
        steps: [
          'Remove or rename the other copies. To leave the live object unchanged, keep the last one.',
          ...(context.app && context.app.sources.length > 1
            ? ['If a later source overrides an earlier one intentionally, disable the resource in the earlier source.']
            : []),
        ],
      },
    ],
  };
}

/** Returns `undefined` if the copies cannot be compared, because the render is unavailable or masked. */
function countDistinctCopies(ref: ResourceRef, context: DiagnosisContext): number | undefined {
  if (isSecret(ref)) return undefined;
  const copies = context.memoize(groupRenderedManifests).get(getResourceKey({ ...ref, namespace: '' })) ?? [];
  const matches = copies.filter((manifest) => ['', ref.namespace].includes(getResourceRef(manifest).namespace));
  return matches.length > 1 ? new Set(matches.map(toCanonicalJson)).size : undefined;
}

function groupRenderedManifests(context: DiagnosisContext) {
  return Map.groupBy(context.getEvidence('rendered') ?? [], (manifest) =>
    getResourceKey({ ...getResourceRef(manifest), namespace: '' }),
  );
}
