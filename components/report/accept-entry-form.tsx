import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useAppApi } from '#components/ui/app-api-context.ts';
import { CodeBlock } from '#components/ui/code-block.tsx';
import { Notice } from '#components/ui/notice.tsx';
import type { AppId } from '#lib/model/application.ts';
import { formatAcceptEntry, getDefaultAcceptance } from '#lib/report/accept/format-entry.ts';

export interface AcceptTarget {
  app: AppId;
  /** Identifies the scan, so that the entry follows the displayed value. */
  observedAt: string;
}

export function AcceptEntryForm({ app, observedAt, findingId }: AcceptTarget & { findingId: string }) {
  const api = useAppApi();
  const [acceptance, setAcceptance] = useState(() => getDefaultAcceptance(Date.parse(observedAt)));
  const { data: identity, error } = useQuery({
    queryKey: ['finding-identity', app, findingId, observedAt],
    queryFn: ({ signal }) => api.getFindingIdentity?.(app, findingId, signal),
    placeholderData: (previous) => previous,
  });
  return (
    <div className="space-y-2">
      <p className="text-muted">
        An accepted finding stays visible, and fails no pipeline or alert until the date or until its value changes.
        Nothing changes in Argo CD.
      </p>
      <div className="flex flex-wrap gap-x-3 gap-y-2">
        <label className="flex min-w-0 flex-1 basis-64 items-center gap-2 whitespace-nowrap">
          Reason
          <input
            required
            value={acceptance.reason}
            onChange={({ target }) => setAcceptance({ ...acceptance, reason: target.value })}
            className="field min-w-0 flex-1"
          />
        </label>
        <label className="flex items-center gap-2 whitespace-nowrap">
          Last day (UTC)
          <input
            required
            type="date"
            value={acceptance.expires}
            onChange={({ target }) => setAcceptance({ ...acceptance, expires: target.value })}
            className="field"
          />
        </label>
      </div>
      {error && <Notice severity="error">{error.message}</Notice>}
      {identity && (
        <CodeBlock
          caption="Entry for the --accept file"
          language="yaml"
          text={formatAcceptEntry(identity, acceptance)}
        />
      )}
    </div>
  );
}
