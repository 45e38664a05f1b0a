import type { AppId } from '#lib/model/application.ts';
import { InputError } from '#lib/yaml/input-error.ts';
import { readJsonBody } from '#lib/server/http/read-json-body.ts';
import { createAuthenticatedRoute } from '#lib/server/http/route.ts';
import { HttpError } from '#lib/server/http/errors.ts';
import { SNAPSHOT_OPTIONS_SCHEMA } from '#lib/snapshot/snapshot-options.ts';
import { createSnapshot } from '#lib/services/create-snapshot.ts';

/** Runs on the server because redaction needs all of the app's manifests. The snapshot is not stored. */
export const POST = createAuthenticatedRoute<AppId>(async ({ request, session, params }) => {
  const options = await readJsonBody(request, SNAPSHOT_OPTIONS_SCHEMA);
  const { observation, report } = await session.loadApp(params);
  try {
    return createSnapshot(observation, report, options);
  } catch (error) {
    throw error instanceof InputError ? new HttpError(422, error.message) : error;
  }
});
