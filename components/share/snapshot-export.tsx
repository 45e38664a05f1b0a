'use client';

import { Download } from 'lucide-react';
import { use, useMemo } from 'react';
import { Button } from '#components/ui/button.tsx';
import { CopyButton } from '#components/ui/copy-button.tsx';
import { downloadFile } from '#components/ui/download-file.ts';
import { isLoopback } from '#lib/utils/loopback.ts';
import { formatCount, formatNumber } from '#lib/utils/format.ts';
import type { Snapshot } from '#lib/snapshot/format-1.ts';
import { toHtml } from '#lib/snapshot/formats/html.ts';
import { toLink } from '#lib/snapshot/formats/link.ts';
import { toMarkdown } from '#lib/snapshot/formats/markdown.ts';
import { MAX_CHAT_LINK_LENGTH, MAX_LINK_LENGTH } from '#lib/snapshot/limits.ts';
import { countMaskedValues } from '#lib/snapshot/messages.ts';
import { PublicUrlContext } from './public-url-context.tsx';

const MAX_FILE_STEM_LENGTH = 100;

export const SNAPSHOT_FORMATS = [
  { value: 'link', label: 'Link' },
  { value: 'html', label: 'HTML file' },
  { value: 'markdown', label: 'Markdown' },
] as const;

export type ExportFormat = (typeof SNAPSHOT_FORMATS)[number]['value'];

/** The copy or download button for one snapshot format, above a preview of its full content. */
export function SnapshotExport({ snapshot, format }: { snapshot: Snapshot; format: ExportFormat }) {
  const baseUrl = use(PublicUrlContext) ?? window.location.origin;
  const html = useMemo(() => toHtml(snapshot), [snapshot]);
  const link = useMemo(() => toLink(snapshot, baseUrl), [snapshot, baseUrl]);
  const markdown = useMemo(() => toMarkdown(snapshot), [snapshot]);
  const maskedCount = useMemo(() => countMaskedValues(snapshot), [snapshot]);
  const isTooLongForChat = link.length > MAX_CHAT_LINK_LENGTH;

  const notes = {
    link: describeLink(link),
    html: `${formatNumber(Math.ceil(html.length / 1024))} KB. Opens offline in any browser, and on the Compare page.`,
    markdown: `${formatCount(markdown.length, 'character')}. Fits in a GitHub comment.`,
  };

  return (
    <>
      <div className="relative flex min-h-10 flex-wrap items-center gap-2">
        {(format === 'html' || (format === 'link' && isTooLongForChat)) && (
          <Button variant="primary" onClick={() => downloadFile(buildFileName(snapshot), 'text/html', html)}>
            <Download aria-hidden />
            Download file
          </Button>
        )}
        {format === 'link' && link.length <= MAX_LINK_LENGTH && (
          <CopyButton text={link} variant={isTooLongForChat ? 'plain' : 'primary'}>
            Copy snapshot link
          </CopyButton>
        )}
        {format === 'markdown' && (
          <CopyButton text={markdown} variant="primary">
            Copy Markdown
          </CopyButton>
        )}
        <p className="min-w-48 flex-1 text-muted">{notes[format]}</p>
      </div>
      <p className="border-t pt-3">
        <b className="font-semibold">The preview shows everything that is shared.</b>{' '}
        {maskedCount > 0 ? `${formatCount(maskedCount, 'credential')} masked.` : 'No credentials detected.'} Check for
        credentials that have no recognizable key name or format.
      </p>
      {format === 'markdown' ? (
        <textarea
          readOnly
          aria-label="Markdown preview"
          value={markdown}
          className="min-h-40 flex-1 resize-none rounded-md border bg-sunken p-3 font-mono text-xs leading-5"
        />
      ) : (
        <iframe title="Snapshot preview" sandbox="" srcDoc={html} className="min-h-40 flex-1 rounded-md border" />
      )}
    </>
  );
}

function describeLink(link: string): string {
  const size = formatCount(link.length, 'character');
  if (link.length > MAX_CHAT_LINK_LENGTH) {
    return `At ${size} the link is too long for ${link.length > MAX_LINK_LENGTH ? 'browsers' : 'chat tools'}. Send the file.`;
  }
  return isLoopback(new URL(link).hostname)
    ? `${size}. The link has a loopback host, so the recipient must also run syncsift. Otherwise, send the file.`
    : `${size}. Opens without signing in. The link contains the whole snapshot, and no server stores it.`;
}

function buildFileName({ app, takenAt }: Snapshot): string {
  return `${app.name.slice(0, MAX_FILE_STEM_LENGTH)}-${takenAt.slice(0, 16).replace(':', '')}.html`;
}
