import type { LocalApp } from '#lib/checkout/render/local-app.ts';
import type { FixResult } from '#lib/checkout/result.ts';
import { applyRootFixes } from '#lib/checkout/root-edits.ts';
import { FixSession, type FixEnvironment } from '#lib/checkout/session.ts';
import { SkipError } from '#lib/checkout/skip-error.ts';
import { findUnsafeSyncReason } from '#lib/checkout/verify/app-safety.ts';
import type { ApplicationSetListing } from '#lib/model/application-set.ts';
import { isPinnedRevision } from '#lib/model/application.ts';
import type { Finding } from '#lib/model/finding.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { redactResult } from '#lib/report/redaction/redact-result.ts';
import { addIgnoreRules } from './add-ignore-rules.ts';
import { createAppProgress, type AppProgress } from './app-progress.ts';
import { describeAutoSyncPauses } from './auto-sync-pause.ts';

export interface FixOptions {
  /** Also copies live edits into Git. */
  adopt: boolean;
  /** Leaves credentials in reasons and warnings unmasked. */
  showSecrets: boolean;
}

export interface FixSelection {
  observations: AppObservation[];
  /** The ApplicationSets that generate a selected app, by `namespace/name`. */
  sets: Map<string, ApplicationSetListing>;
}

/** Computes the changes to the checkouts that fix the findings of `observations`. Writes nothing. */
export async function computeFixes(
  environment: FixEnvironment,
  { observations, sets }: FixSelection,
  options: FixOptions,
): Promise<FixResult> {
  const session = new FixSession(environment, observations);
  // One at a time, because each may run Helm.
  const apps = [...new Set(await Array.fromAsync(observations, ({ app }) => session.getLocalApp(app)))];
  const siblings = await loadSiblings(session, sets, new Set(apps));
  // Apps share files, so the changes for one cannot be undone alone. Each pass starts again without the unsafe apps.
  const unsafeApps = new Map<LocalApp, AppProgress>();
  for (;;) {
    const isSafe = (app: LocalApp) => !unsafeApps.has(app);
    const selected = apps.filter(isSafe).map((app) => selectFindings(app, options));
    const progress = [...selected, ...siblings.filter(isSafe).map(selectSiblingNoise)];
    const tree = await addIgnoreRules(session, await applyManifestFixes(session, selected), progress, sets);
    const unsafeCount = unsafeApps.size;
    for (const one of progress.filter(({ fixed, rules }) => fixed.size > 0 || rules)) {
      const hasManifestEdits = one.fixed.values().some(({ method }) => method === 'manifest');
      const changes = {
        tree: hasManifestEdits ? tree : undefined,
        rules: one.rules,
        fixedFindings: new Set(one.fixed.keys()),
      };
      const reason = await findUnsafeSyncReason(session, one.app, changes);
      if (!reason) continue;
      for (const finding of one.fixed.keys()) one.skipped.set(finding, { type: 'unfixable', reason });
      unsafeApps.set(one.app, { ...one, fixed: new Map(), warnings: one.app.warnings });
    }
    if (unsafeApps.size > unsafeCount) continue;
    const allProgress = [...progress, ...unsafeApps.values()];
    for (const { app, skipped } of allProgress) if (siblings.includes(app)) skipped.clear();
    const { warnings, ...results } = collectResults(allProgress, options);
    return { changes: tree.listChanges(), ...results, warnings: [...warnings, ...describeAutoSyncPauses(progress)] };
  }
}

/** The unselected apps of `sets`. One that cannot be read is reported when its set needs a rule. */
async function loadSiblings(
  session: FixSession,
  sets: FixSelection['sets'],
  selectedApps: Set<LocalApp>,
): Promise<LocalApp[]> {
  const apps = await Array.fromAsync(
    sets.values().flatMap((set) => set.apps),
    (id) =>
      session
        .getLocalApp(id)
        .catch((error: unknown) => (error instanceof SkipError ? undefined : Promise.reject(error))),
  );
  return apps.filter((app) => app !== undefined).filter((app) => !selectedApps.has(app));
}

/** A sibling's manifests are not edited. The template is shared, so its rules also cover the sibling's recurring noise. */
function selectSiblingNoise(app: LocalApp): AppProgress {
  const selected = app.findings.filter(
    ({ verdict, visibility, isVolatile }) => verdict === 'noise' && visibility === 'diff' && isVolatile,
  );
  const skip = { type: 'unfixable', reason: 'The app shares its ApplicationSet with a selected app.' } as const;
  return { ...createAppProgress(app), selected, skipped: new Map(selected.map((finding) => [finding, skip])) };
}

function selectFindings(app: LocalApp, { adopt }: FixOptions): AppProgress {
  const progress = createAppProgress(app);
  // Noise that Argo CD does not show needs no fix.
  for (const finding of app.findings.filter(
    ({ verdict, visibility }) => verdict !== 'noise' || visibility === 'diff',
  )) {
    const reason = getExclusionReason(finding, adopt);
    if (reason) progress.skipped.set(finding, { type: 'not-selected', reason });
    else if (finding.resource) progress.selected.push(finding);
    else
      progress.skipped.set(finding, {
        type: 'unfixable',
        reason: 'The finding is about the app, not about a manifest.',
      });
  }
  return progress;
}

function getExclusionReason({ verdict }: Finding, adopt: boolean): string | undefined {
  if (verdict === 'pending') return 'The source already has this change, and a sync applies it.';
  if (verdict === 'unknown') return 'The cause could not be determined.';
  return verdict === 'drift' && !adopt
    ? 'Modified outside Git. Pass --adopt to copy the live value into Git.'
    : undefined;
}

async function applyManifestFixes(session: FixSession, progress: AppProgress[]) {
  let tree = session.originalTree;
  for (const { app, selected, fixed, skipped, warnings } of progress) {
    const result = await applyRootFixes(session, tree, app, selected);
    tree = result.tree;
    for (const finding of selected) {
      const skip = result.skips.get(finding);
      if (skip) skipped.set(finding, skip);
      else fixed.set(finding, { method: 'manifest' });
    }
    if (fixed.size > 0) warnings.push(...describePinnedSources(app));
  }
  return tree;
}

function describePinnedSources({ observation: { app } }: LocalApp): string[] {
  return app.sources
    .filter(({ chart, targetRevision }) => !chart && isPinnedRevision(targetRevision))
    .map(
      ({ repoURL, targetRevision }) =>
        `${app.name}: It is pinned to ${targetRevision} of ${repoURL}, so edits there reach it only when targetRevision changes.`,
    );
}

/** A reason can quote a value or a tool's error message, so it is redacted like any other output. */
function collectResults(progress: AppProgress[], { showSecrets }: FixOptions): Omit<FixResult, 'changes'> {
  const results = progress.map(({ app: { observation }, fixed, skipped, warnings }) => {
    const app = { name: observation.app.name, namespace: observation.app.namespace };
    const messages = { fixed: [...fixed.values()], skipped: [...skipped.values()], warnings };
    const redacted = showSecrets ? messages : redactResult(observation, messages);
    const addFindings = <Entry>(entries: Entry[], findings: Iterable<Finding>) =>
      [...findings].map((finding, index) => ({ app, finding, ...(entries[index] as Entry) }));
    return {
      ...redacted,
      fixed: addFindings(redacted.fixed, fixed.keys()),
      skipped: addFindings(redacted.skipped, skipped.keys()),
    };
  });
  return {
    fixed: results.flatMap(({ fixed }) => fixed),
    skipped: results.flatMap(({ skipped }) => skipped),
    warnings: [...new Set(results.flatMap(({ warnings }) => warnings))],
  };
}
