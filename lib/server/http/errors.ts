import { $ZodError, prettifyError } from 'zod/v4/core';
import type { ApiError } from '#lib/api/api-error.ts';
import { isArgoCdError, type ArgoCdErrorKind } from '#lib/importers/argocd/errors.ts';
import { log } from '../process/log.ts';
import { getServeSettings } from '../process/serve-settings.ts';

const MAX_LOGGED_STACK_FRAMES = 8;

// A registered symbol replaces `instanceof`, because Next can load this module more than once.
const HTTP_ERROR_BRAND = Symbol.for('syncsift.HttpError');

export class HttpError extends Error {
  override name = 'HttpError';
  readonly [HTTP_ERROR_BRAND] = true;
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const isHttpError = (error: unknown): error is HttpError => error instanceof Error && HTTP_ERROR_BRAND in error;

function getHttpStatus(kind: ArgoCdErrorKind): number {
  if (kind === 'unauthenticated' && getServeSettings().hosted) return 401;
  if (kind === 'forbidden') return 403;
  if (kind === 'needs-refresh') return 409;
  return kind === 'not-found' ? 404 : 502;
}

export function toApiError(error: unknown): ApiError {
  if (isHttpError(error)) return { status: error.status, message: error.message };
  if (isArgoCdError(error)) return { status: getHttpStatus(error.kind), message: error.message };
  if (error instanceof $ZodError) {
    return { status: 400, message: `Invalid request. ${prettifyError(error)}` };
  }
  // The message of an unexpected error may contain a credential, so only its name and stack frames are logged.
  const frames =
    error instanceof Error ? error.stack?.match(/^ +at .*/gm)?.slice(0, MAX_LOGGED_STACK_FRAMES) : undefined;
  log('error', 'unexpected error', { error: error instanceof Error ? error.name : typeof error, at: frames?.join() });
  return { status: 500, message: 'Internal error in syncsift. The server log has the stack trace.' };
}

/** True if data cached before this error must no longer be served. */
export function isAccessRevoked({ status }: ApiError): boolean {
  return status === 401 || status === 403 || status === 404;
}
