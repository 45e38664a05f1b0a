import { Download } from 'lucide-react';
import { TRIAGE_STATUS_STYLES } from '#components/ui/badges/triage-status-badge.tsx';
import { getButtonClassName } from '#components/ui/button.tsx';
import { FilterSelect } from '#components/ui/table/filter-select.tsx';
import { buildExportUrl, type FleetQuery } from '#lib/api/fleet-query.ts';
import { formatClusterName } from '#lib/api/format-cluster-name.ts';
import type { FleetView, GroupTable } from '#lib/api/responses/fleet.ts';
import { APP_STATUSES, type AppStatusName } from '#lib/report/fleet/app-status.ts';
import { formatGroupName, getGroupTitle, type AppGroup, type GroupKey } from '#lib/report/fleet/group-apps.ts';
import { formatCount, formatNumber, upperFirst } from '#lib/utils/format.ts';

const EXPORT_FORMATS = [
  ['markdown', 'Markdown'],
  ['csv', 'CSV'],
] as const;

interface Props {
  view: FleetView;
  query: FleetQuery;
  onSelect: (change: Partial<FleetQuery>) => void;
}

/** The apps in scope, counted by a key that the user selects, and the links that export them. */
export function FleetReport({ view: { groupTable, filterOptions, instances }, query, onSelect }: Props) {
  const keys: GroupKey[] = [
    'project',
    'cluster',
    ...(instances ? (['instance'] as const) : []),
    ...filterOptions.labelKeys.map((key) => `label:${key}` as const),
  ];
  return (
    <section aria-label="Report" className="panel min-w-0">
      <div className="flex flex-wrap items-center gap-2 px-3 py-1.5">
        <h2 className="mr-2 font-semibold">Report</h2>
        <FilterSelect
          label="Group by"
          placeholder="No grouping"
          value={query.groupBy}
          options={keys.map((key) => [key, `By ${key.replace(':', ' ')}`])}
          onChange={(groupBy) => onSelect({ groupBy })}
        />
        <div className="ml-auto flex gap-1">
          {EXPORT_FORMATS.map(([format, label]) => (
            <a
              key={format}
              href={buildExportUrl(query, format)}
              aria-label={`Export as ${label}`}
              className={getButtonClassName({ variant: 'quiet', size: 'small' })}
            >
              <Download aria-hidden />
              {label}
            </a>
          ))}
        </div>
      </div>
      {groupTable && <GroupRows table={groupTable} labelSelector={query.label} onSelect={onSelect} />}
    </section>
  );
}

const getStatusStyle = (status: AppStatusName) => TRIAGE_STATUS_STYLES[status === 'unscanned' ? 'unexamined' : status];

/** Returns the filter that selects the apps of `group`. */
function buildGroupFilter(key: GroupKey, { value, instance }: AppGroup, labelSelector: string): Partial<FleetQuery> {
  if (key === 'project' || key === 'cluster' || key === 'instance')
    return { ...(instance && { instance }), [key]: value ?? '' };
  const requirement = value === null ? `!${getGroupTitle(key)}` : `${getGroupTitle(key)}=${value}`;
  return { label: [...new Set([...labelSelector.split(','), requirement])].filter(Boolean).join() };
}

function GroupRows({
  table: { key, groups, omittedCount },
  labelSelector,
  onSelect,
}: { table: GroupTable; labelSelector: string } & Pick<Props, 'onSelect'>) {
  const statuses = APP_STATUSES.filter((status) => groups.some(({ counts }) => counts[status] > 0));
  const getName = (group: AppGroup) =>
    formatGroupName(key === 'cluster' ? { ...group, value: formatClusterName(group.value ?? '') } : group);
  return (
    <div tabIndex={0} role="group" aria-label="Groups" className="max-h-96 overflow-auto">
      <table className="w-full tabular-nums [&_:is(td,th)]:border-t [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1">
        <thead className="text-xs whitespace-nowrap">
          <tr className="text-right *:font-medium">
            <th className="text-left text-muted">{key.startsWith('label:') ? getGroupTitle(key) : upperFirst(key)}</th>
            <th className="text-muted">Apps</th>
            {statuses.map((status) => (
              <th key={status} className={getStatusStyle(status).textClass}>
                {getStatusStyle(status).label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {groups.map((group) => (
            <tr key={JSON.stringify([group.value, group.instance])} className="text-right">
              <th scope="row" className="text-left font-medium">
                <button
                  type="button"
                  className="link text-left"
                  onClick={() => onSelect(buildGroupFilter(key, group, labelSelector))}
                >
                  {getName(group)}
                </button>
              </th>
              <td>{formatNumber(group.appCount)}</td>
              {statuses.map((status) => (
                <td key={status} className={group.counts[status] > 0 ? 'font-medium' : 'text-muted'}>
                  {formatNumber(group.counts[status])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {omittedCount > 0 && (
        <p className="border-t px-3 py-1.5 text-muted">{formatCount(omittedCount, 'more group')} in the CSV export.</p>
      )}
    </div>
  );
}
