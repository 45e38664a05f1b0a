import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { createSnapshot } from '#lib/services/create-snapshot.ts';
import { diagnoseApp } from '#lib/services/diagnose-app.ts';
import { buildDefaultSnapshotOptions } from '#lib/services/snapshot-defaults.ts';
import type { Snapshot } from '#lib/snapshot/format-1.ts';
import { toHtml } from '#lib/snapshot/formats/html.ts';
import { toLink } from '#lib/snapshot/formats/link.ts';
import { toMarkdown } from '#lib/snapshot/formats/markdown.ts';
import { MAX_CHAT_LINK_LENGTH, MAX_LINK_LENGTH } from '#lib/snapshot/limits.ts';
import { createClient } from '../create-client.ts';
import type { SharedFlags } from '../flags.ts';
import type { CommandResult } from '../output/result.ts';
import { parsePublicUrl } from '../public-url.ts';

interface Flags extends SharedFlags {
  format: 'html' | 'markdown' | 'link';
  resource?: string;
  publicUrl: string;
}

export async function runCommand([app = '']: string[], flags: Flags): Promise<CommandResult> {
  const publicUrl = parsePublicUrl(flags.publicUrl);
  const client = await createClient(flags);
  const { observation, report, errors } = await diagnoseApp(client, { app });
  const options = await buildDefaultSnapshotOptions(observation, report, flags.resource, getNodeJq());
  const snapshot = createSnapshot(observation, report, options);
  const formatters = { html: toHtml, markdown: toMarkdown, link: () => formatLink(snapshot, publicUrl) };
  return { json: snapshot, text: flags.json ? '' : formatters[flags.format](snapshot), errors };
}

function formatLink(snapshot: Snapshot, publicUrl: URL): string {
  const link = toLink(snapshot, publicUrl.origin);
  const formatLengthMessage = (consumer: string, maxLength: number) =>
    `The link has ${link.length} characters, and the limit for ${consumer} is ${maxLength}. Use --format html, or --resource for one resource.`;
  if (link.length > MAX_LINK_LENGTH) throw new Error(formatLengthMessage('browsers', MAX_LINK_LENGTH));
  if (link.length > MAX_CHAT_LINK_LENGTH) {
    process.stderr.write(`syncsift: ${formatLengthMessage('chat tools', MAX_CHAT_LINK_LENGTH)}\n`);
  }
  return link;
}
