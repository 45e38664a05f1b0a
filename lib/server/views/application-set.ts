import type { ObservedApplicationSet } from '#lib/model/application-set.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { buildObservedSet } from '#lib/services/observe-application-set.ts';
import type { UserSession } from '../session/user-session.ts';

/** Limits the time and memory of one request. The other apps are reported as not simulated. */
const MAX_SIBLING_COUNT = 200;

/** Returns the ApplicationSet that generated the observed app, with every app of it that the user can read. */
export async function loadApplicationSet(
  session: UserSession,
  observation: AppObservation,
): Promise<ObservedApplicationSet | undefined> {
  const { owner, name } = observation.app;
  if (owner?.kind !== 'ApplicationSet') return undefined;
  const [listing, fleet] = await Promise.all([session.client.getApplicationSet(owner), session.listAppsOrThrow()]);
  const siblingNames = new Set(listing.apps.map((app) => app.name));
  const siblings = fleet.filter(
    (app) => app.namespace === owner.namespace && app.name !== name && siblingNames.has(app.name),
  );
  const results = await Array.fromAsync(session.observeApps(siblings.slice(0, MAX_SIBLING_COUNT)));
  return buildObservedSet(listing, [observation, ...results.flatMap((result) => result.observation ?? [])]);
}
