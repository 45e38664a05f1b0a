import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useAppApi } from '#components/ui/app-api-context.ts';
import { POLL_UNTIL_SUCCESS } from '#lib/api/polling.ts';
import { BreakableText } from '#components/ui/breakable-text.tsx';
import { Notice } from '#components/ui/notice.tsx';
import { formatNumber } from '#lib/utils/format.ts';
import type { AppId } from '#lib/model/application.ts';

const COLUMNS = ['Resource', 'Field', 'Live value', 'Field manager'];
const CELL_CLASS = 'px-3 py-1.5 align-top max-md:block max-md:py-0';

interface Props {
  app: AppId;
  version: string;
  search: string;
  onSearch: (search: string) => void;
}

/** Lists the fields that exist only in the live state, which users often mistake for the cause of a diff. */
export function LiveOnlyFields({ app, version, search, onSearch }: Props) {
  const api = useAppApi();
  const { data, error } = useQuery({
    queryKey: ['live-only-fields', app, search, version],
    queryFn: ({ signal }) => api.getLiveOnlyFields(app, search, signal),
    placeholderData: keepPreviousData,
    gcTime: 10_000,
    refetchInterval: POLL_UNTIL_SUCCESS,
  });

  return (
    <section aria-label="Live-only fields" className="space-y-3">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p>
          <b className="text-base font-medium">Argo CD does not compare these fields.</b> They are in the live state but
          not in Git, so they do not make the app OutOfSync and need no ignore rule.
        </p>
        <input
          type="search"
          aria-label="Filter fields"
          placeholder="Filter by resource, field or manager"
          className="field w-72"
          value={search}
          onChange={({ target }) => onSearch(target.value)}
        />
      </div>
      {error && <Notice severity="error">{error.message}</Notice>}
      {!data && !error && <p className="text-muted">Loading fields…</p>}
      {data?.total === 0 && <p className="panel p-3">{search ? 'No field matches.' : 'No live-only fields.'}</p>}
      {data && data.total > 0 && (
        <div className="panel">
          <table className="w-full table-fixed text-left wrap-anywhere">
            <thead className="text-xs text-muted max-md:sr-only">
              <tr>
                {COLUMNS.map((column, index) => (
                  <th key={column} className={`px-3 py-1.5 font-medium ${index % 3 === 0 ? 'w-1/5' : ''}`}>
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {data.rows.map(({ resource, title, summary, fieldManagers }, index) => (
                <tr key={index} className="border-t max-md:block max-md:py-2">
                  <td className={CELL_CLASS}>
                    <span className="block text-xs leading-5 text-muted">
                      <BreakableText text={resource.kind} />
                    </span>{' '}
                    {resource.name}
                  </td>
                  <td className={`${CELL_CLASS} font-mono text-xs leading-5`}>
                    <BreakableText text={title} />
                  </td>
                  <td className={CELL_CLASS}>{summary}</td>
                  <td className={CELL_CLASS}>
                    {fieldManagers.join(', ') || <span className="text-muted">No manager recorded</span>}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          {data.total > data.rows.length && (
            <p className="border-t px-3 py-2 text-muted">
              {data.rows.length} of {formatNumber(data.total)} fields. Filter to see the others.
            </p>
          )}
        </div>
      )}
    </section>
  );
}
