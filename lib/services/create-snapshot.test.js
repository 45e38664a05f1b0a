import { describe, expect, test } from 'vitest';
import { CANARY_SECRET_PATTERN, createCanaryRecording } from '#test/canary-secrets.js';
import { observeRecording } from '#test/replay/observe.ts';
import { DEFAULT_FLEET_NAMES } from '#test/replay/recordings.ts';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { buildResourceDetail } from '#lib/report/diff-view/resource-detail.ts';
import { buildAppReport } from '#lib/report/build-report.ts';
import { toHtml } from '#lib/snapshot/formats/html.ts';
import { toLink } from '#lib/snapshot/formats/link.ts';
import { toMarkdown } from '#lib/snapshot/formats/markdown.ts';
import { parseSnapshot } from '#lib/snapshot/parse-snapshot.ts';
import { restoreReport, restoreResourceDetail } from '#lib/snapshot/restore-report.ts';
import { createSnapshot } from './create-snapshot.ts';

const DEFAULT_OPTIONS = { scope: 'all', resource: null, fields: [] };
const BASE_URL = 'https://syncsift.example.org';
const createRule = (text) => ({
  language: 'yaml',
  caption: 'The Application',
  text,
  notes: ['The app becomes Synced.'],
});

async function diagnoseRecording(recording) {
  const observation = await observeRecording(recording);
  const report = buildAppReport(observation);
  return {
    observation,
    report,
    buildSnapshot: (options) => createSnapshot(observation, report, { ...DEFAULT_OPTIONS, ...options }),
  };
}

describe('with a canary credential in every kind of field', async () => {
  const { report, buildSnapshot } = await diagnoseRecording(createCanaryRecording());

  test('no snapshot format contains a canary', () => {
    expect(JSON.stringify(report.findings.map(({ evidence }) => evidence))).toMatch(CANARY_SECRET_PATTERN);
    expect(JSON.stringify(report.findings.map(({ message }) => message))).toMatch(CANARY_SECRET_PATTERN);
    const resourceSnapshots = report.resources.map(({ ref }) =>
      buildSnapshot({ scope: 'resource', resource: getResourceKey(ref) }),
    );
    for (const snapshot of [buildSnapshot(), ...resourceSnapshots]) {
      const linkData = JSON.stringify(parseSnapshot(toLink(snapshot, BASE_URL)));
      for (const output of [linkData, toHtml(snapshot), toMarkdown(snapshot)])
        expect(output).not.toMatch(CANARY_SECRET_PATTERN);
    }
  });

  test('masks preserve equality and other values are unchanged', () => {
    const { diff } = buildSnapshot().resources.find(({ ref }) => ref.kind === 'StatefulSet');
    const lines = diff.blocks.flatMap((block) => block.lines ?? []).map(([text]) => text.replace(/(?<=.) +/, ' '));
    const getLinesAfter = (name) => lines.slice(lines.findIndex((line) => line.endsWith(name)) + 1);
    const [live, desired] = getLinesAfter('DB_PASSWORD');
    expect([live, desired].join('\n')).toMatch(/^- value: .\[masked-(\d+)\].\n\+ value: .\[masked-(?!\1\])\d+\].$/);
    expect(getLinesAfter('SAME_TOKEN')[0]).toMatch(/^ +value: .\[masked-\d+\].$/);
    expect(getLinesAfter('DB_URL')[0]).toMatch(/postgres:\/\/ledger:\[masked-\d+\]@db:5432\/ledger/);
    expect(getLinesAfter('LOG_LEVEL').slice(0, 2)).toEqual(['- value: level-live', '+ value: level-git']);
  });

  test('omits a rule that contains a credential and gives the reason', () => {
    expect(buildSnapshot({ rule: createRule('.spec.x | select(. == "planted-map-old")') }).rule).toEqual({
      leftOut: expect.stringContaining('contains a credential'),
    });
    const rule = createRule('.env[]? | select(.name == "DB_PASSWORD") | .value');
    expect(buildSnapshot({ rule: rule }).rule).toEqual(rule);
  });
});

test('a link restores the sender’s diff lines, findings and selection', async () => {
  const { observation, report, buildSnapshot } = await diagnoseRecording('three-causes-at-once');
  const noise = report.findings.find(({ verdict }) => verdict === 'noise');
  const parsed = parseSnapshot(toLink(buildSnapshot({ scope: 'resource', fields: [noise.id] }), BASE_URL));
  const getVisibleContent = ({ diff, findings }) => ({
    findings: findings.map(({ path, verdict, evidence, fixes }) => ({ path, verdict, evidence, fixes })),
    blocks: diff.blocks.map(
      ({ length, title, lines }) =>
        length ?? [title, lines.map(({ pointer, field, ...line }) => ({ ...line, path: diff.fields[field]?.path }))],
    ),
  });
  expect(getVisibleContent(restoreResourceDetail(parsed.resources[0]))).toEqual(
    getVisibleContent(buildResourceDetail(observation, report, null)),
  );
  expect(restoreReport(parsed)).toMatchObject({
    headline: report.headline,
    counts: report.counts,
    revisions: report.revisions,
  });
  expect(restoreReport(parsed).findings.find(({ id }) => id === parsed.chosen.findings[0]).path).toBe('/spec/replicas');
});

test('every recording round-trips through HTML and a link, and the median link to one resource is at most 2,000 characters', async () => {
  const lengths = [];
  for (const name of DEFAULT_FLEET_NAMES) {
    const { buildSnapshot } = await diagnoseRecording(name);
    const snapshot = buildSnapshot();
    expect(parseSnapshot(toHtml(snapshot))).toEqual(snapshot);
    expect(parseSnapshot(toLink(snapshot, BASE_URL))).toEqual(snapshot);
    lengths.push(toLink(buildSnapshot({ scope: 'resource' }), BASE_URL).length);
  }
  expect(lengths.sort((a, b) => a - b)[lengths.length >> 1]).toBeLessThanOrEqual(2000);
});

describe('the sync plan', async () => {
  const { report, buildSnapshot } = await diagnoseRecording('claims-dropped');
  const { withoutPrune, withPrune } = report.plans;

  test('is restored from a link, with and without prune', () => {
    const { plans } = restoreReport(parseSnapshot(toLink(buildSnapshot(), BASE_URL)));
    expect(plans).toEqual({ withoutPrune, withPrune });
  });

  test('leads the HTML and the Markdown, with the data loss that pruning causes', () => {
    for (const output of [toHtml, toMarkdown].map((render) => render(buildSnapshot()))) {
      expect(output).toMatch(/A sync at that time[^]*With prune[^]*Data loss: /);
    }
  });

  test('omits the effects on resources that are not shared', () => {
    const { plans, resources } = buildSnapshot({ scope: 'resource' });
    const getNames = ({ effects }) => [...new Set(effects.map(({ resource }) => resource.name))];
    expect(getNames(withPrune)).not.toEqual([resources[0].ref.name]);
    expect(getNames(plans.withPrune).filter((name) => name !== resources[0].ref.name)).toEqual([]);
  });

  test('refers to findings by their stored ids', async () => {
    const { plans, findings } = restoreReport((await diagnoseRecording('three-causes-at-once')).buildSnapshot());
    const revert = plans.withoutPrune.effects.find(({ type, path }) => type === 'revert' && path.includes('/env/'));
    expect(findings.find(({ id }) => id === revert.findingId).cause).toBe('manual-edit');
  });
});

test.each(['three-causes-at-once', 'secret-key-removed', 'git-drops-default', 'restarted-empty-annotations'])(
  'a snapshot of %s marks the same fields as kept as the app page',
  async (name) => {
    const { observation, report, buildSnapshot } = await diagnoseRecording(name);
    const getKeptFlags = ({ diff }) => diff.fields.map(({ isKept }) => Boolean(isKept));
    const expected = getKeptFlags(buildResourceDetail(observation, report, null));
    const snapshot = buildSnapshot({ scope: 'resource' });
    expect(getKeptFlags(restoreResourceDetail(snapshot.resources[0]))).toEqual(expected);
    expect(toMarkdown(snapshot).includes('a sync keeps the live value')).toBe(expected.includes(true));
  },
);
