import { toObservedApp } from '#lib/importers/argocd/convert-application.ts';
import { isArgoCdError } from '#lib/importers/argocd/errors.ts';
import { parseResponse, type ArgoCdResponse } from '#lib/importers/argocd/response-schemas.ts';
import { getAppKey, type AppId } from '#lib/model/application.ts';
import type { AppFilter, AppPrefetch } from '#lib/model/application-source.ts';
import { createAppReader } from './app-reader.ts';
import type { ArgoCdClient } from './client.ts';
import { canDetectLostTree, isRecentlyCompared, isResourceTreeLost } from './refresh-guard.ts';

// Argo CD forwards each get of an Application to Kubernetes, through a client that allows 100 requests at once and then
// 50 a second. It serves a list from memory, at about 7,000 whole Applications a second.
const GET_BURST_COUNT = 100;
/** This many apps can be listed twice in the time of one throttled get. */
const LISTED_APPS_PER_GET = 50;
/** In characters of JSON. Each further app needs a get. */
const MAX_PREFETCH_SIZE = 32e6;
/** Redis loses the entries of all apps at once, and the controller then writes them back one app at a time. */
const CACHE_SAMPLE_SIZE = 8;

/** See `ApplicationSource.prefetchApps`. */
export async function prefetchApps(
  client: ArgoCdClient,
  apps: readonly AppId[],
  listedCount: number,
  filter?: AppFilter,
): Promise<AppPrefetch | undefined> {
  if (apps.length <= GET_BURST_COUNT + listedCount / LISTED_APPS_PER_GET) return undefined;
  const sample: AppId[] = [];
  const applications = await fetchApplications(client, new Set(apps.map(getAppKey)), filter, (application) => {
    if (sample.length >= CACHE_SAMPLE_SIZE || !canDetectLostTree(application.status)) return;
    const app = toObservedApp(application);
    if (isRecentlyCompared(app, client.getServerTime().getTime())) sample.push(app);
  });
  if (await isCacheLossSuspected(client, sample)) return undefined;
  const openedKeys = new Set<string>();
  return {
    async openApp(app, priority) {
      const json = applications.get(getAppKey(app));
      if (!json) return undefined;
      try {
        const system = await client.getSystemSettings();
        const application = parseResponse('application', json);
        // A list never has resource health, so its absence does not show that the resource tree has left the cache.
        delete application.status?.resourceHealthSource;
        const reader = createAppReader(client, application, system, { priority });
        // Only a get shows whether an old diff is still cached, and so whether reading it would refresh the app.
        if (!isRecentlyCompared(reader.app, client.getServerTime().getTime())) return undefined;
        // This request checks the user's permission again, and that the app is still in its project.
        const resources = await reader.readResources();
        openedKeys.add(getAppKey(app));
        return { ...reader, readResources: async () => resources };
      } catch (error) {
        if (!isArgoCdError(error)) throw error;
        return undefined;
      }
    },
    async findChangedAppKeys() {
      if (openedKeys.size === 0) return new Set();
      const currentApplications = await fetchApplications(client, openedKeys, filter);
      return new Set(openedKeys.values().filter((key) => currentApplications.get(key) !== applications.get(key)));
    },
  };
}

/** Gets each app in `sample` by name, which shows whether its resource tree is cached. True on an error too. */
async function isCacheLossSuspected(client: ArgoCdClient, sample: AppId[]): Promise<boolean> {
  try {
    const responses = await Promise.all(sample.map((app) => client.getApplication(app, 'batch')));
    return responses.some(({ status }) => isResourceTreeLost(status));
  } catch (error) {
    if (!isArgoCdError(error)) throw error;
    return true;
  }
}

/** Returns the JSON of each Application in `appKeys` that was listed before an error or the size limit. */
async function fetchApplications(
  client: ArgoCdClient,
  appKeys: Set<string>,
  filter: AppFilter | undefined,
  onApplication?: (application: ArgoCdResponse<'application'>) => void,
) {
  const applications = new Map<string, string>();
  let size = 0;
  const addApplication = (application: ArgoCdResponse<'application'>) => {
    onApplication?.(application);
    const json = JSON.stringify(application);
    size += json.length;
    if (size <= MAX_PREFETCH_SIZE) applications.set(getAppKey(application.metadata), json);
  };
  try {
    await client.streamApplications((app) => appKeys.has(getAppKey(app)), addApplication, filter);
  } catch (error) {
    if (!isArgoCdError(error)) throw error;
  }
  return applications;
}
