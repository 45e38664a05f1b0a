import { escapeControlCharacters } from '#lib/utils/escape.ts';
import { upperFirst } from '#lib/utils/format.ts';
import type { Snippet } from '#lib/model/finding.ts';
import { getSourceTerms } from '#lib/model/source-profiles.ts';
import type { Snapshot, StoredDiff, StoredFinding, StoredResource } from '../format-1.ts';
import { restoreDiff, DIFF_LINE_PREFIXES, KEPT_LINE_PREFIXES } from '../stored-diff.ts';
import {
  formatAppSummary,
  formatFieldTitle,
  formatFoldLabel,
  describeOmissions,
  describePlans,
  type SnapshotPlanSection,
  KEPT_MESSAGE,
  VISIBILITY_MESSAGES,
  formatProvenance,
  formatResourceTitle,
} from '../messages.ts';
import { markup, Markup } from './html-markup.ts';
import { SNAPSHOT_STYLESHEET } from './html-style.ts';

/** Renders a self-contained page with no executable script, and embeds `snapshot` in it as JSON. */
export function toHtml(snapshot: Snapshot): string {
  const { app, headline, gaps, findings, resources, rule } = snapshot;
  const data = escapeControlCharacters(JSON.stringify(snapshot)).replaceAll('<', '\\u003c');
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<script type="application/json" id="syncsift-snapshot">${new Markup(data)}</script>
<title>Snapshot of ${app.name} · syncsift</title>
<style>${new Markup(SNAPSHOT_STYLESHEET)}</style>
</head>
<body>
<main>
<p class="banner"><b>Snapshot, not live state.</b> ${[formatProvenance(snapshot), ...describeOmissions(snapshot)].join(' ')}</p>
<h1>${app.name}</h1>
<p class="muted">${formatAppSummary(snapshot)}</p>
<p class="headline">${headline}</p>
${gaps.map((warning) => markup`<p class="drift">Incomplete evidence: ${warning}</p>`)}
${describePlans(snapshot).map(renderPlan)}
${findings.length > 0 && markup`<section><h2>Application</h2>${findings.map((finding) => renderFinding(finding, snapshot))}</section>`}
${resources.map((resource) => renderResource(resource, snapshot))}
${rule && markup`<section><h2>Ignore rule</h2><article>${'leftOut' in rule ? renderParagraph(rule.leftOut) : [renderSnippet(rule), rule.notes.map(renderParagraph)]}</article></section>`}
<p class="muted">Created by syncsift. Drop this file on the Compare page, or pass it to <code>syncsift diff</code>.</p>
</main>
</body>
</html>
`.source;
}

function renderPlan({ title, summary, lines }: SnapshotPlanSection): Markup {
  const list = lines.length > 0 && markup`<ul>${lines.map((line) => markup`<li>${line}</li>`)}</ul>`;
  return markup`<section><h2>${title}</h2><article>${renderParagraph(summary)}${list}</article></section>`;
}

function renderResource(stored: StoredResource, snapshot: Snapshot): Markup {
  const [left, right] = getSourceTerms(snapshot.origin).sideNames;
  return markup`<section>
<h2>${formatResourceTitle(stored, snapshot)} ${stored.diff && markup`<small class="muted">− ${left}, + ${right}</small>`}</h2>
${stored.diff && renderDiff(stored.diff, stored.findings)}
${stored.findings.map((finding) => renderFinding(finding, snapshot))}
</section>
`;
}

function renderDiff(stored: StoredDiff, findings: StoredFinding[]): Markup {
  const { blocks, fields } = restoreDiff(stored, findings);
  const findingsById = new Map<string | undefined, StoredFinding>(findings.map((finding) => [finding.id, finding]));
  const rows = blocks.map((block) => {
    if (block.type === 'fold') {
      return markup`<div class="fold">${formatFoldLabel({ folded: block.length, changed: block.changed })}</div>\n`;
    }
    const lines = block.lines.map(({ side, text, live, desired, field }, i) => {
      const finding = findingsById.get(fields[field ?? -1]?.findingId);
      const isKept = fields[field ?? -1]?.isKept;
      const prefix = (isKept ? KEPT_LINE_PREFIXES : DIFF_LINE_PREFIXES)[side];
      const label =
        finding &&
        field !== block.lines[i - 1]?.field &&
        renderBadge(finding, `: ${finding.label}${isKept ? `, ${KEPT_MESSAGE}` : ''}`);
      const className = isKept || finding?.verdict === 'noise' ? 'dimmed' : side;
      return markup`<div class="${className}"><i>${live}</i><i>${desired}</i><code>${prefix} ${text}</code>${label}</div>\n`;
    });
    return [
      markup`<div class="title">${block.title} ${block.outside && VISIBILITY_MESSAGES[block.outside]}</div>\n`,
      lines,
    ];
  });
  return markup`<div class="diff">${rows}</div>`;
}

function renderFinding(stored: StoredFinding, { causes, chosen }: Snapshot): Markup {
  const { id, evidence, outside, urgent, writer, message, fixes } = stored;
  const cause = causes.find(({ id }) => id === stored.cause);
  const isSelected = chosen.findings.includes(id);
  const details = [
    isSelected && 'Selected by the sender.',
    outside && VISIBILITY_MESSAGES[outside],
    writer && `Field manager: ${writer}.`,
  ];
  const fixList = fixes.map(
    ({ title, steps, snippets, nextSync }, i) => markup`<details${i === 0 && new Markup(' open')}>
<summary>Fix: ${title}</summary>
<ol>${steps.map((step) => markup`<li>${step}</li>`)}</ol>${snippets.map(renderSnippet)}${nextSync && renderParagraph(`After this fix: ${nextSync}`)}
</details>`,
  );
  return markup`<article class="${isSelected && 'selected'}">
<p>${renderBadge(stored, urgent ? ', urgent' : '')} <b>${cause?.title ?? stored.cause}</b> <code>${formatFieldTitle(stored)}</code></p>
${renderParagraph(evidence)}
<p class="muted">${[cause?.explanation, ...details].filter(Boolean).join(' ')}</p>
${message && markup`<pre>${message}</pre>`}${fixList}
</article>
`;
}

const renderParagraph = (text: string) => markup`<p>${text}</p>`;
const renderBadge = ({ verdict }: StoredFinding, suffix: string) =>
  markup`<span class="badge ${verdict}">${upperFirst(verdict)}${suffix}</span>`;
const renderSnippet = ({ caption, text }: Snippet) =>
  markup`<figure><figcaption>${caption}</figcaption><pre>${text}</pre></figure>`;
