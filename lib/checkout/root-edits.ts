import { groupByResource, type ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Finding } from '#lib/model/finding.ts';
import { editResources } from './edit-resources.ts';
import { getApplicationRef } from './locate/application-manifest.ts';
import type { EditStrategy } from './locate/candidate.ts';
import { findTemplateLine } from './locate/helm-template-line.ts';
import type { LocalApp } from './render/local-app.ts';
import type { RenderedManifest } from './render/renderer.ts';
import type { Skip } from './result.ts';
import { selectSafeFixes, type FindingFix } from './select-fixes.ts';
import type { FixSession } from './session.ts';
import { CheckoutError, SkipError } from './skip-error.ts';
import { checkRender } from './verify/check-render.ts';
import type { WorkingTree } from './working-tree.ts';

interface LocatedFix extends FindingFix {
  ref: ResourceRef;
  rendered: RenderedManifest | undefined;
}

/** Applies the root fixes of `findings` to `baseTree`. A finding that is not in `skips` was fixed. */
export async function applyRootFixes(session: FixSession, baseTree: WorkingTree, app: LocalApp, findings: Finding[]) {
  const skips = new Map<Finding, Skip>();
  const applicationRef = getApplicationRef(app.observation.app);
  let tree = baseTree;

  /** One render verifies many fixes, so they are split only after a failure. Returns those that were not applied. */
  async function applyFixes(fixes: LocatedFix[], strategy: EditStrategy): Promise<LocatedFix[]> {
    if (fixes.length === 0) return [];
    const resources = [...Map.groupBy(fixes, ({ ref }) => ref)].map(([ref, own]) => ({
      ref,
      edits: own.flatMap(({ edits }) => edits),
      findings: own.map(({ finding }) => finding),
    }));
    try {
      tree = await editResources(session, tree, { app, applicationRef, resources, strategy });
      for (const { finding } of fixes) skips.delete(finding);
      return [];
    } catch (error) {
      for (const { finding } of fixes) skips.set(finding, toSkip(error));
      const parts = splitFixes(fixes);
      return parts.length > 1 ? (await Array.fromAsync(parts, (part) => applyFixes(part, strategy))).flat() : fixes;
    }
  }

  const remainingFixes = await applyFixes(await locateSafeFixes(session, app, findings, skips), 'declaration');
  await applyFixes(
    remainingFixes.filter(({ rendered }) => rendered?.source.type === 'Kustomize'),
    'override',
  );
  for (const { finding, rendered, edits } of remainingFixes) {
    const skip = skips.get(finding);
    const line = rendered && findTemplateLine(rendered, edits[0]?.segments ?? []);
    if (skip && line)
      skips.set(finding, { ...skip, reason: `${skip.reason} To fix the root cause, change the template at ${line}.` });
  }
  return { tree, skips };
}

/** The safe fixes of the resources that the checkout renders as Argo CD compared them. Adds the rest to `skips`. */
async function locateSafeFixes(session: FixSession, app: LocalApp, findings: Finding[], skips: Map<Finding, Skip>) {
  const locatedFixes: LocatedFix[] = [];
  for (const resourceFindings of groupByResource(findings).values()) {
    const ref = resourceFindings[0]?.resource;
    if (!ref) continue;
    const { safeFixes, rejections } = selectSafeFixes(app, ref, resourceFindings);
    for (const [finding, reason] of rejections) skips.set(finding, { type: 'unfixable', reason });
    if (safeFixes.length === 0) continue;
    try {
      const staleSkip = await checkRender(
        session,
        app,
        ref,
        safeFixes.flatMap(({ edits }) => edits),
      );
      const rendered = (await app.render(session.originalTree)).get(app.resolveKey(ref));
      if (!staleSkip) locatedFixes.push(...safeFixes.map((fix) => ({ ...fix, ref, rendered })));
      else for (const finding of resourceFindings) skips.set(finding, staleSkip);
    } catch (error) {
      for (const { finding } of safeFixes) skips.set(finding, toSkip(error));
    }
  }
  return locatedFixes;
}

/** Splits by cause, then into halves of the resources, and in a chart finally by field, since each has its own value. */
function splitFixes(fixes: LocatedFix[]): LocatedFix[][] {
  const byCause = [...Map.groupBy(fixes, ({ finding }) => finding.cause).values()];
  if (byCause.length > 1) return byCause;
  const byResource = [...Map.groupBy(fixes, ({ ref }) => ref).values()];
  const middleIndex = Math.ceil(byResource.length / 2);
  if (byResource.length > 1) return [byResource.slice(0, middleIndex).flat(), byResource.slice(middleIndex).flat()];
  return fixes[0]?.rendered?.source.type === 'Helm' ? fixes.map((fix) => [fix]) : [fixes];
}

function toSkip(error: unknown): Skip {
  if (!(error instanceof SkipError)) throw error;
  return { type: error instanceof CheckoutError ? 'error' : 'unfixable', reason: error.message };
}
