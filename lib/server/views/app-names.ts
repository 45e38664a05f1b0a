import { getAppKey, type AppId } from '#lib/model/application.ts';
import { resolveAppName } from '#lib/services/resolve-app-name.ts';
import type { UserSession } from '../session/user-session.ts';

const MAX_SUGGESTION_COUNT = 300;

/** Returns app names for autocompletion, starting with the apps that need triage. */
export async function getAppNameSuggestions(session: UserSession): Promise<string[]> {
  const apps = (await session.listApps()).toSorted((a, b) => Number(b.needsTriage) - Number(a.needsTriage));
  return apps.slice(0, MAX_SUGGESTION_COUNT).map(getAppKey);
}

/** Resolves `name` or `namespace/name` as the CLI does. */
export async function findApp(session: UserSession, appName: string): Promise<AppId> {
  const [apps, system] = await Promise.all([session.listApps(), session.client.getSystemSettings()]);
  return resolveAppName(appName, apps, system.controllerNamespace);
}
