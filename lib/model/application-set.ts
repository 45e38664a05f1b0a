import type { JsonObject } from '#lib/json/json.ts';
import type { AppId, AppStatus } from './application.ts';
import type { AppObservation } from './observation.ts';

/** An ApplicationSet as Argo CD's API reports it. */
export interface ApplicationSetListing extends AppId {
  /** Undefined if the user lacks the `applicationsets, get` permission. */
  manifest?: JsonObject;
  /** The apps that the set generated. */
  apps: AppStatus[];
}

export interface ObservedApplicationSet extends AppId {
  /** Undefined if the user lacks the `applicationsets, get` permission. */
  manifest?: JsonObject;
  observations: AppObservation[];
  /** The names of generated apps that are not in `observations`. */
  unreadApps: string[];
}
