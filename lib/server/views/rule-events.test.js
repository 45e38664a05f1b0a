import { expect, test } from 'vitest';
import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { buildAuditView } from '#lib/report/audit-view.ts';
import { auditSelectedApps } from '#lib/services/audit-selected-apps.ts';
import { generateNoiseRules } from '#lib/services/generate-noise-rules.ts';
import { startSession } from '#test/server-session.js';
import { streamAuditEvents } from './audit-events.ts';
import { streamImpactEvents } from './impact-events.ts';

const { signal } = new AbortController();

async function readEvents(response) {
  const messages = (await response.text()).trim().split('\n').map(JSON.parse);
  expect(messages.pop()).toEqual({ end: true });
  return messages.map(({ event }) => event);
}

test('the audit stream has the audits of `syncsift doctor`, each once', async () => {
  const { session, client } = await startSession({
    recordings: ['rule-hides-new-image', 'rule-without-group', 'in-sync'],
  });
  const events = await readEvents(await streamAuditEvents(session, true, signal));
  const { audits } = await auditSelectedApps(client, { showSecrets: true }, getNodeJq());
  const streamedViews = events.flatMap(({ rules }) => rules).map(({ cluster, ...view }) => view);
  expect(audits.flatMap(({ problems }) => problems)).toContain('hides-change');
  expect(streamedViews).toHaveLength(audits.length);
  expect(streamedViews).toEqual(expect.arrayContaining(JSON.parse(JSON.stringify(audits.map(buildAuditView)))));
});

test('the impact stream has the impact of `syncsift ignore --scope fleet`', async () => {
  const { session, client } = await startSession();
  const input = { app: 'autoscaled-replicas', scope: 'fleet' };
  const { proposal, impact } = await generateNoiseRules(client, input, getNodeJq());
  const request = { added: proposal.added, cause: 'autoscaler' };
  const events = await readEvents(await streamImpactEvents(session, request, signal));
  expect(impact.becomeSynced.map(({ name }) => name)).toEqual(['autoscaled-replicas', 'scaled-by-hand']);
  expect(events.at(-1).impact).toMatchObject({
    scannedCount: impact.scannedCount,
    exact: impact.exact,
    becomeSynced: impact.becomeSynced,
    causeCoverage: { clearedCount: 1, uncoveredApps: [] },
  });
});
