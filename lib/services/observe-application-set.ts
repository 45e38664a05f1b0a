import { isArgoCdError } from '#lib/importers/argocd/errors.ts';
import type { ApplicationSetListing, ObservedApplicationSet } from '#lib/model/application-set.ts';
import type { ApplicationSource } from '#lib/model/application-source.ts';
import type { AppId } from '#lib/model/application.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { observeNamedApp } from './diagnose-app.ts';
import type { EvidenceRequester } from './observe-app.ts';
import { observeApps, type ProgressListener } from './observe-apps.ts';
import type { ReportedError } from './reported-error.ts';
import { parseAppName } from './resolve-app-name.ts';

interface SetObservationOptions {
  /** Whether to read the set of a generated app. */
  includesSiblings(observation: AppObservation): boolean;
  requestEvidence?: EvidenceRequester;
  onProgress?: ProgressListener;
}

export type NamedTarget = { errors: ReportedError[] } & (
  | { observation: AppObservation; set?: ObservedApplicationSet }
  /** The name is that of an ApplicationSet. */
  | { observation?: undefined; set: ObservedApplicationSet }
);

/** Reads the app or, if there is no such app, the ApplicationSet named `name`. */
export async function observeAppOrSet(
  source: ApplicationSource,
  name: string,
  options: SetObservationOptions,
): Promise<NamedTarget> {
  let named;
  try {
    named = await observeNamedApp(source, { app: name }, options.requestEvidence);
  } catch (error) {
    const listing = isArgoCdError(error) && error.kind === 'not-found' && (await findApplicationSet(source, name));
    if (!listing) throw error;
    return observeApplicationSet(source, listing, options);
  }
  const { observation } = named;
  const { owner } = observation.app;
  if (owner?.kind !== 'ApplicationSet' || !options.includesSiblings(observation)) return named;
  const { set, errors } = await observeApplicationSet(
    source,
    await source.getApplicationSet(owner),
    options,
    observation,
  );
  return { observation, set, errors: [...named.errors, ...errors] };
}

/** Returns the ApplicationSet named `name` or `namespace/name`, if it has generated an app. */
export async function findApplicationSet(
  source: ApplicationSource,
  name: string,
): Promise<ApplicationSetListing | undefined> {
  const selector = parseAppName(name);
  const namespace = selector.namespace ?? (await source.getSystemSettings()).controllerNamespace;
  const listing = await source.getApplicationSet({ name: selector.name, namespace });
  return listing.apps.length > 0 ? listing : undefined;
}

/** Observes the apps of `listing`. `knownObservation` is one of them that has already been read. */
async function observeApplicationSet(
  source: ApplicationSource,
  listing: ApplicationSetListing,
  { requestEvidence, onProgress }: Omit<SetObservationOptions, 'includesSiblings'>,
  knownObservation?: AppObservation,
): Promise<{ set: ObservedApplicationSet; errors: ReportedError[] }> {
  const otherApps = listing.apps.filter(({ name }) => name !== knownObservation?.app.name);
  const { results = [], errors = [] } =
    otherApps.length === 0
      ? {}
      : await observeApps(
          source,
          {},
          {
            listApps: async () => otherApps,
            includeSyncedResources: true,
            requestEvidence,
            processObservation: (observation) => observation,
            onProgress,
          },
        );
  return { set: buildObservedSet(listing, knownObservation ? [knownObservation, ...results] : results), errors };
}

/** Sorts `observations` by name, so that the generated rules do not depend on which app was named. */
export function buildObservedSet(
  { apps, ...listing }: Omit<ApplicationSetListing, 'apps'> & { apps: AppId[] },
  observations: AppObservation[],
): ObservedApplicationSet {
  const observedNames = new Set(observations.map(({ app }) => app.name));
  return {
    ...listing,
    observations: observations.toSorted((a, b) => (a.app.name < b.app.name ? -1 : 1)),
    unreadApps: apps.map(({ name }) => name).filter((name) => !observedNames.has(name)),
  };
}

/** Returns the named app, or the first app of the named ApplicationSet. */
export function getPrimaryObservation({ observation, set, errors }: NamedTarget): AppObservation {
  const primaryObservation = observation ?? set.observations[0];
  if (primaryObservation) return primaryObservation;
  throw new Error(`No app of the ApplicationSet ${set?.name} could be read. ${errors[0]?.message ?? ''}`.trim());
}
