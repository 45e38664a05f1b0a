import type { StateParser } from '#lib/importers/argocd/resource-states.ts';
import type { ObservedApp } from '#lib/model/application.ts';
import type { RequestPriority } from '#lib/model/application-source.ts';
import type { SystemSettings } from '#lib/model/observation.ts';
import type { ArgoCdClient } from './client.ts';

/** The state that all requests for one app share. */
export interface AppContext {
  client: ArgoCdClient;
  app: ObservedApp;
  system: SystemSettings;
  priority: RequestPriority;
  /** Shared by the diff and every render, so that equal values get equal masks. */
  parseStates: StateParser;
}
