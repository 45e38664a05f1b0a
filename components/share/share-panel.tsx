'use client';

import { useQuery } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { Button } from '#components/ui/button.tsx';
import { Notice } from '#components/ui/notice.tsx';
import { SegmentedControl } from '#components/ui/segmented-control.tsx';
import type { SnapshotOptions } from '#lib/snapshot/snapshot-options.ts';
import type { ShareProps } from './share-button.tsx';
import { SNAPSHOT_FORMATS, SnapshotExport, type ExportFormat } from './snapshot-export.tsx';

const SCOPE_OPTIONS = [
  { value: 'resource', label: 'This resource' },
  { value: 'all', label: 'All resources' },
] as const;

export function SharePanel({ createSnapshot, view, unfolded, rule }: ShareProps) {
  const [scope, setScope] = useState<SnapshotOptions['scope']>('resource');
  const [format, setFormat] = useState<ExportFormat>('link');
  // Created once per dialog and scope, so that the export equals the preview even if the app changes.
  const dialogId = useId();
  const { data, error, refetch } = useQuery({
    queryKey: ['snapshot', dialogId, scope],
    queryFn: () => createSnapshot({ scope, resource: view.resource, fields: view.fields, unfolded, rule }),
    staleTime: Infinity,
    gcTime: 0,
  });

  return (
    <>
      <div className="flex flex-wrap gap-2">
        <SegmentedControl label="Scope" value={scope} options={SCOPE_OPTIONS} onChange={setScope} />
        <SegmentedControl label="Format" value={format} options={SNAPSHOT_FORMATS} onChange={setFormat} />
      </div>
      {data ? (
        <SnapshotExport snapshot={data} format={format} />
      ) : error ? (
        <Notice severity="error" action={<Button onClick={() => refetch()}>Retry</Button>}>
          {error.message}
        </Notice>
      ) : (
        <p role="status" className="text-muted">
          Masking credentials…
        </p>
      )}
    </>
  );
}
