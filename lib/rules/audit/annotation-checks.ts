import {
  IGNORE_DIFFERENCES_ANNOTATION,
  parseIgnoreAnnotation,
  supportsIgnoreAnnotation,
} from '#lib/diff/ignore/annotation-rules.ts';
import { getAnnotation, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { formatList } from '#lib/utils/format.ts';
import type { ProblemReport, RuleAudit } from './problem.ts';

/** Returns an audit for each ignore-differences annotation that Argo CD silently ignores, wholly or in part. */
export function auditIneffectiveAnnotations({ app, system, resources }: AppObservation): RuleAudit[] {
  const createAudit = (
    ref: ResourceRef,
    jsonPointers: string[],
    report: Omit<ProblemReport, 'problem'>,
  ): RuleAudit => ({
    annotatedResource: ref,
    app: app.name,
    namespace: app.namespace,
    rule: { ...ref, jsonPointers },
    problems: ['removes-nothing'],
    details: [{ problem: 'removes-nothing', ...report }],
    notes: [],
    matches: 1,
    hidesIn: [],
  });
  return resources.flatMap(({ ref, target }) => {
    const text = getAnnotation(target, IGNORE_DIFFERENCES_ANNOTATION);
    if (text === undefined) return [];
    const { jsonPointers, error, unsupportedKeys } = parseIgnoreAnnotation(text);
    if (!supportsIgnoreAnnotation(system)) {
      return createAudit(ref, jsonPointers, {
        evidence: `The annotation requires Argo CD 3.6, and has no effect in ${system.version}.`,
        advice: "Move the pointers to the Application's ignoreDifferences.",
      });
    }
    if (error) {
      return createAudit(ref, [], {
        evidence: `Argo CD silently drops the annotation. ${error}`,
        advice: 'Write the value as YAML with a jsonPointers list.',
      });
    }
    if (unsupportedKeys.length === 0) return [];
    return createAudit(ref, jsonPointers, {
      evidence: `Argo CD reads only jsonPointers from the annotation, and silently ignores ${formatList(unsupportedKeys)}.`,
      advice: "Move the other entries to the Application's ignoreDifferences.",
    });
  });
}
