import type { AppScanner } from '#lib/services/app-scanner.ts';
import type { FleetApp } from '../cache/fleet-app.ts';
import type { ObservationResult, UserSession } from './user-session.ts';

interface SessionScannerOptions {
  apps: FleetApp[];
  /** The number of apps that the user can list, of which `apps` may be a subset. */
  listedCount: number;
  signal: AbortSignal;
  /** Called for each app, readable or not, before it is processed. */
  onAppRead: (result: ObservationResult) => void;
}

/** Returns a scanner that reads `apps` through the session's cache and processes one at a time. */
export function createSessionScanner(
  session: UserSession,
  { apps, listedCount, signal, onAppRead }: SessionScannerOptions,
): AppScanner {
  return async (processObservation) => {
    const system = await session.client.getSystemSettings();
    const results = [];
    for await (const result of session.observeApps(apps, signal)) {
      onAppRead(result);
      if (result.observation) results.push(await processObservation(result.observation));
    }
    return { results, system, coversAllApps: results.length === listedCount && !session.client.hasAppFilter };
  };
}
