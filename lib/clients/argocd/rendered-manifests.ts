import { isVersionAtLeast } from '#lib/diff/version.ts';
import { ArgoCdError } from '#lib/importers/argocd/errors.ts';
import type { JsonObject } from '#lib/json/json.ts';
import type { AppSource, ObservedApp } from '#lib/model/application.ts';
import { SHORT_SHA_LENGTH } from '#lib/model/observation.ts';
import { mapInTask, runTaskInSlices } from '#lib/utils/task.ts';
import type { AppContext } from './app-context.ts';

// Argo CD caches a render under its commit SHA and deploys from that cache. The requested revision is also an input of
// the render ($ARGOCD_APP_SOURCE_TARGET_REVISION), so requesting a full SHA could change what Argo CD deploys.
// A short SHA has a separate cache entry.

function isGitCommitSha(source: AppSource | undefined, revision: string): boolean {
  return !source?.chart && /^[0-9a-f]{40}$/.test(revision);
}

/** Requests no revision, so the result is the render that Argo CD itself uses. */
export function fetchTargetManifests(context: AppContext): Promise<JsonObject[]> {
  return fetchManifests(context, []);
}

export async function fetchRerenderedManifests(context: AppContext): Promise<JsonObject[]> {
  const { app } = context;
  assertRendersComparedSource(context);
  const shortRevisions = shortenRevisions(app, app.revisions);
  if (shortRevisions.join() === app.revisions.join()) {
    throw new ArgoCdError('rejected', 'Only a Git source can be rendered again without changing what is deployed.');
  }
  return fetchManifests(context, shortRevisions);
}

export async function fetchDeployedManifests(context: AppContext): Promise<JsonObject[]> {
  const { app } = context;
  const { revisions = [] } = app.history.at(-1) ?? {};
  if (revisions.length === 0 || revisions.length !== app.sources.length) {
    throw new ArgoCdError('rejected', "The app's history has no sync of its current sources.");
  }
  assertRendersComparedSource(context);
  // The full SHA is preferred: Argo CD can fetch it when no branch contains it, and may have its render cached.
  return fetchManifests(context, mayUseRevision(app) ? shortenRevisions(app, revisions) : revisions);
}

/** Renders the app with `revision` in place of the tracked one, for each of its sources in `repoURL`. */
export async function fetchRevisionManifests(
  context: AppContext,
  repoURL: string,
  revision: string,
): Promise<JsonObject[]> {
  const { app } = context;
  const revisions = app.sources.map((source) =>
    source.repoURL === repoURL ? revision : (source.targetRevision ?? ''),
  );
  if (!mayUseRevision(app)) return fetchManifests(context, revisions);
  if (/^[0-9a-f]{7,40}$/.test(revision)) return fetchManifests(context, shortenRevisions(app, revisions));
  throw new ArgoCdError(
    'setup',
    `The manifests of ${app.name} can depend on the revision's name, so rendering "${revision}" could change what Argo CD deploys. Pass a commit SHA.`,
  );
}

function mayUseRevision({ sourceTypes, sources }: ObservedApp): boolean {
  return sourceTypes.includes('Plugin') || JSON.stringify(sources).includes('ARGOCD_APP_SOURCE_TARGET_REVISION');
}

/** A hydrated app's revisions are commits of the hydrated branch. From 3.4, `/manifests` renders the dry source instead. */
function assertRendersComparedSource({ app, system }: AppContext): void {
  if (app.isHydrated && isVersionAtLeast(system.version, 3, 4)) {
    throw new ArgoCdError(
      'rejected',
      'Argo CD 3.4 and later render the dry source, not a commit of the hydrated branch.',
    );
  }
}

function shortenRevisions({ sources }: ObservedApp, revisions: string[]): string[] {
  return revisions.map((revision, index) =>
    isGitCommitSha(sources[index], revision) ? revision.slice(0, SHORT_SHA_LENGTH) : revision,
  );
}

async function fetchManifests({ client, app, priority, parseStates }: AppContext, revisions: string[]) {
  const { manifests } = await client.getManifests(app, revisions, priority);
  const parseManifest = (json: string) => parseStates(json);
  return (await runTaskInSlices(mapInTask(manifests ?? [], parseManifest))).flat().filter((state) => state !== null);
}
