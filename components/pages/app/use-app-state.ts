import { keepPreviousData, queryOptions, replaceEqualDeep, useQuery, useQueryClient } from '@tanstack/react-query';
import { useCallback, useEffect, useState } from 'react';
import { useAppApi } from '#components/ui/app-api-context.ts';
import type { AppApi, AppStateRequest } from '#lib/api/app-api.ts';
import { POLL_EVERY_SECOND } from '#lib/api/polling.ts';
import type { AppState } from '#lib/api/responses/app.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import type { AppId } from '#lib/model/application.ts';

function getAppStateQuery(api: AppApi, app: AppId, request: AppStateRequest) {
  return queryOptions({
    queryKey: ['app', app, request.resource, request.unfolded],
    gcTime: 60_000,
    async queryFn({ client, queryKey, signal }): Promise<AppState> {
      const cached = client.getQueryData<AppState>(queryKey);
      const cachedVersion = cached?.summary.observedAt;
      let response = await api.getAppState(app, { ...request, cachedVersion }, signal);
      if ('summary' in response && !response.detail && request.resource && response.summary.resources.length > 0) {
        // The requested resource no longer exists, so open the one with the worst verdict.
        response = await api.getAppState(app, { ...request, resource: null }, signal);
      }
      // An unchanged state is returned only for a `cachedVersion`.
      return 'summary' in response ? response : { ...cached!, staleReason: response.staleReason };
    },
  });
}

/** Polls an app with one resource open. After an error, returns the last successful state together with `error`. */
export function useAppState(app: AppId, initialState: AppState, selectedResource: string | null, fields: string[]) {
  const api = useAppApi();
  const queryClient = useQueryClient();
  const initialResource = initialState.detail?.key ?? null;
  // The default resource stays open even if another one gets a worse verdict.
  const resource = selectedResource ?? initialResource;
  const [focus] = useState(fields);
  const [expandedFolds, setExpandedFolds] = useState({ resource, starts: [] as number[] });
  const unfolded = expandedFolds.resource === resource ? expandedFolds.starts : [];

  const { data, error, refetch, isPlaceholderData } = useQuery({
    ...getAppStateQuery(api, app, { resource, unfolded, focus }),
    initialData: resource === initialResource && unfolded.length === 0 ? initialState : undefined,
    placeholderData: keepPreviousData,
    refetchInterval: POLL_EVERY_SECOND,
  });
  const [latest, setLatest] = useState({ data: initialState, state: initialState });
  if (data && data !== latest.data) {
    // Each resource's response has its own copy of the summary, which would render the resource list again.
    setLatest({ data, state: { ...data, summary: replaceEqualDeep(latest.state.summary, data.summary) } });
  }
  const { state } = latest;

  const { resources } = state.summary;
  const nextResource = resources[resources.findIndex(({ ref }) => getResourceKey(ref) === state.detail?.key) + 1];
  const nextKey = nextResource && getResourceKey(nextResource.ref);
  useEffect(() => {
    if (nextKey) void queryClient.prefetchQuery(getAppStateQuery(api, app, { resource: nextKey, unfolded: [], focus }));
  }, [queryClient, api, app, nextKey, focus]);

  const unfold = useCallback(
    (starts: number[]) =>
      setExpandedFolds((previous) => ({
        resource,
        starts: [...(previous.resource === resource ? previous.starts : []), ...starts],
      })),
    [resource, setExpandedFolds],
  );
  const missingResource = data && !isPlaceholderData && data.detail?.key !== resource ? resource : null;
  return { state, error, refetch, unfolded, unfold, missingResource };
}
