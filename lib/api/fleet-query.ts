import {
  createLoader,
  createParser,
  createSerializer,
  parseAsBoolean,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
  type inferParserType,
} from 'nuqs/server';
import { REPORTED_STATUSES } from '#lib/report/fleet/app-status.ts';
import { parseGroupKey } from '#lib/report/fleet/group-apps.ts';

/** An app's worst verdict, or the reason why it has none. Sorted by urgency; also the values of `?verdict=`. */
export const TRIAGE_STATUSES = [...REPORTED_STATUSES, 'waiting', 'unexamined', 'clean'] as const;
export type TriageStatus = (typeof TRIAGE_STATUSES)[number];

const SORT_KEYS = ['verdict', 'name', 'sync', 'health', 'project', 'cluster'] as const;
export type SortKey = (typeof SORT_KEYS)[number];

const textParam = parseAsString.withDefault('');
const pageParam = parseAsInteger.withDefault(1);

/** Filters that apply to a whole page, not only to its table. */
export const SCOPE_PARAMS = { instance: textParam, project: textParam, cluster: textParam, label: textParam };

export const FLEET_PARAMS = {
  ...SCOPE_PARAMS,
  q: textParam,
  verdict: parseAsStringLiteral([...TRIAGE_STATUSES, 'hidden', 'attention']),
  sync: parseAsStringLiteral(['NotSynced', 'OutOfSync', 'Unknown', 'Synced']),
  sort: parseAsStringLiteral(SORT_KEYS).withDefault('verdict'),
  reverse: parseAsBoolean.withDefault(false),
  page: pageParam,
  groupBy: createParser({ parse: (text) => parseGroupKey(text) ?? null, serialize: String }),
};

export const CAUSE_PARAMS = { ...SCOPE_PARAMS, q: textParam, page: pageParam };

export type FleetScope = inferParserType<typeof SCOPE_PARAMS>;
export type FleetQuery = inferParserType<typeof FLEET_PARAMS>;
export type CauseQuery = inferParserType<typeof CAUSE_PARAMS>;

export const parseFleetQuery = createLoader(FLEET_PARAMS);
export const parseCauseQuery = createLoader(CAUSE_PARAMS);
export const serializeScope = createSerializer(SCOPE_PARAMS);
export const serializeFleetQuery = createSerializer(FLEET_PARAMS);
export const serializeCauseQuery = createSerializer(CAUSE_PARAMS);

const serializeExportQuery = createSerializer({
  ...SCOPE_PARAMS,
  groupBy: FLEET_PARAMS.groupBy,
  format: parseAsString,
});

/** Returns the URL that downloads the report of the apps in the scope of `query`. */
export function buildExportUrl(query: FleetQuery, format: 'markdown' | 'csv'): string {
  return serializeExportQuery('/api/fleet/export', { ...query, format });
}
