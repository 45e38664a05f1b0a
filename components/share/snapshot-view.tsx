'use client';

import { Camera } from 'lucide-react';
import { useMemo, useState } from 'react';
import { ReportView } from '#components/report/report-view.tsx';
import { INITIAL_VIEW_STATE, type ViewState } from '#components/report/view-state.ts';
import { RelativeTime } from '#components/ui/relative-time.tsx';
import { CodeBlock } from '#components/ui/code-block.tsx';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import type { Snapshot } from '#lib/snapshot/format-1.ts';
import { restoreReport, restoreResourceDetail } from '#lib/snapshot/restore-report.ts';
import { formatAppSummary, describeOmissions, formatProvenance } from '#lib/snapshot/messages.ts';
import { selectSummaryFindings } from '#lib/report/diff-view/summary-findings.ts';

/** Renders a snapshot with `ReportView`, below a banner with its age. Change `key` when `snapshot` changes. */
export function SnapshotView({ snapshot }: { snapshot: Snapshot }) {
  const { app, resources, chosen: selection, rule } = snapshot;
  const [view, setView] = useState<ViewState>(() => {
    const openResource = resources[selection.resource ?? 0];
    return {
      ...INITIAL_VIEW_STATE,
      resource: openResource ? getResourceKey(openResource.ref) : null,
      fields: selection.findings,
    };
  });
  // Use the cause descriptions stored in the snapshot, not those of this release.
  const causes = useMemo(() => Object.fromEntries(snapshot.causes.map((cause) => [cause.id, cause])), [snapshot]);
  const summary = useMemo(() => {
    const report = restoreReport(snapshot);
    return { ...report, ...selectSummaryFindings(report.findings), causes };
  }, [snapshot, causes]);
  const omissions = useMemo(() => describeOmissions(snapshot).join(' '), [snapshot]);
  const detail = useMemo(() => {
    const openResource = resources.find(({ ref }) => getResourceKey(ref) === view.resource);
    return openResource ? { ...restoreResourceDetail(openResource), causes } : null;
  }, [resources, view.resource, causes]);

  return (
    <div className="flex min-w-0 flex-col gap-3">
      <p className="flex gap-2 rounded-md border border-dashed border-line-strong bg-sunken px-3 py-2">
        <Camera aria-hidden className="mt-0.5 size-4 shrink-0" />
        <span className="min-w-0 wrap-anywhere">
          <b className="font-semibold">
            Not live state: snapshot taken <RelativeTime time={snapshot.takenAt} />.
          </b>{' '}
          {formatProvenance(snapshot)} {omissions}
        </span>
      </p>
      <div className="flex flex-wrap items-baseline gap-x-3 wrap-anywhere">
        <h2 className="text-lg font-semibold">Snapshot of {app.name}</h2>
        <p className="text-muted">{formatAppSummary({ ...snapshot, counts: {} })}</p>
      </div>
      <ReportView
        planTitle="A sync at that time"
        {...{ summary, detail, view }}
        onViewChange={(change) => setView((previous) => ({ ...previous, ...change }))}
      />
      {rule && (
        <section aria-label="Ignore rule" className="panel space-y-2 p-3 wrap-anywhere">
          <h2 className="font-semibold">Ignore rule</h2>
          {'leftOut' in rule ? (
            <p>{rule.leftOut}</p>
          ) : (
            <>
              <CodeBlock {...rule} />
              {rule.notes.map((note, index) => (
                <p key={index}>{note}</p>
              ))}
            </>
          )}
        </section>
      )}
    </div>
  );
}
