import type { ApiError } from '#lib/api/api-error.ts';
import { getBearerToken } from '../auth/request-token.ts';
import type { FleetSource } from '../fleet/read-fleet.ts';
import { waitForTimeSlice } from '../process/event-loop.ts';
import { getServeSettings } from '../process/serve-settings.ts';
import { getFleetSource, getInstanceParam, getUserSession } from '../session/request-session.ts';
import type { UserSession } from '../session/user-session.ts';
import { toApiError } from './errors.ts';
import { checkRequestOrigin } from './guards.ts';

interface RouteContext<Params> {
  request: Request;
  params: Params;
}

const NO_STORE_HEADERS = { 'cache-control': 'no-store' };
const createErrorResponse = (error: ApiError) =>
  Response.json(error, { status: error.status, headers: NO_STORE_HEADERS });

function createGuardedRoute<Params>(
  checkRequest: (request: Request) => ApiError | undefined,
  handler: (context: RouteContext<Params>) => unknown,
) {
  return async (request: Request, context: { params: Promise<Params> }): Promise<Response> => {
    try {
      const guardError = checkRequest(request);
      if (guardError) return createErrorResponse(guardError);
      await waitForTimeSlice();
      const result = await handler({ request, params: await context.params });
      return result instanceof Response ? result : Response.json(result ?? null, { headers: NO_STORE_HEADERS });
    } catch (error) {
      return createErrorResponse(toApiError(error));
    }
  };
}

/** Creates a route without authentication. `handler` returns JSON data or a Response; errors become an `ApiError`. */
export function createPublicRoute<Params = unknown>(handler: (context: RouteContext<Params>) => unknown) {
  return createGuardedRoute((request) => checkRequestOrigin(request, getServeSettings()), handler);
}

/**
 * Creates a route for Prometheus, which sends the pod IP as `Host`. A hosted server skips the origin check for a request
 * with a bearer token, because that request is authorized by the token alone and not by the browser's cookie.
 */
export function createScrapeRoute(handler: (context: RouteContext<unknown>) => unknown) {
  return createGuardedRoute((request) => {
    const settings = getServeSettings();
    return settings.hosted && getBearerToken(request.headers) ? undefined : checkRequestOrigin(request, settings);
  }, handler);
}

/** Creates a route whose `handler` receives the user's session, and so has only that user's permissions. */
export function createAuthenticatedRoute<Params = unknown>(
  handler: (context: RouteContext<Params> & { session: UserSession }) => unknown,
) {
  return createPublicRoute<Params>(async (context) => {
    const { headers, url } = context.request;
    return handler({ ...context, session: await getUserSession(headers, getInstanceParam(url)) });
  });
}

/** Like `createAuthenticatedRoute`, for a view of all instances. */
export function createFleetRoute<Params = unknown>(
  handler: (context: RouteContext<Params> & { source: FleetSource }) => unknown,
) {
  return createPublicRoute<Params>(async (context) =>
    handler({ ...context, source: await getFleetSource(context.request.headers) }),
  );
}
