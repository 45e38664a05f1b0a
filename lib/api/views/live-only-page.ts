import type { LiveOnlyPage } from '../responses/app.ts';
import { formatResourceName } from '#lib/kubernetes/resource.ts';
import type { Observation } from '#lib/model/observation.ts';
import { getLiveOnlyFields } from '#lib/report/live-only-fields.ts';
import { createSearchMatcher } from '#lib/utils/search.ts';

const MAX_ROW_COUNT = 200;

/** Returns the live-only fields that match every term in `search`. */
export function buildLiveOnlyPage(observation: Observation, search: string): LiveOnlyPage {
  const matchesSearch = createSearchMatcher(search);
  const rows = getLiveOnlyFields(observation).filter(({ resource, title, fieldManagers }) =>
    matchesSearch([formatResourceName(resource), title, ...fieldManagers].join(' ')),
  );
  return { total: rows.length, rows: rows.slice(0, MAX_ROW_COUNT) };
}
