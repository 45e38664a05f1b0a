import { describe, expect, test } from 'vitest';
import { buildSetRecordings } from '#test/application-set.js';
import { createRecordedClient } from '#test/replay/observe.ts';
import { getNodeJq } from '#lib/clients/jq/node-jq.ts';
import { buildAppReport } from '#lib/report/build-report.ts';
import { toYaml } from '#lib/yaml/serialize.ts';
import { auditSelectedApps } from './audit-selected-apps.ts';
import { checkRules } from './check-rules.ts';
import { generateNoiseRules } from './generate-noise-rules.ts';
import { observeAppOrSet } from './observe-application-set.ts';
import { generateRule } from './rules/generate-rule.ts';

const AUTOSCALED = { prod: 'autoscaled-replicas', staging: 'autoscaled-replicas' };
const WITH_MANUAL_EDIT = { ...AUTOSCALED, dev: 'scaled-by-hand' };
const REPLICAS_RULE = { group: 'apps', kind: 'Deployment', name: 'checkout', jsonPointers: ['/spec/replicas'] };
const EXISTING_RULE = { kind: 'ConfigMap', name: 'settings-{{.env}}', jsonPointers: ['/data/id'] };

const ignore = (recordings, app, options) =>
  generateNoiseRules(createRecordedClient(...recordings), { app, ...options }, getNodeJq());
const check = (recordings, app, text) =>
  checkRules(createRecordedClient(...recordings), { app, files: [{ name: 'set.yaml', text }] }, getNodeJq());
const getStatuses = (apps) => Object.fromEntries(apps.map(({ app, outcome }) => [app.name, outcome.sync]));
const omitManifest = (recordings) => recordings.map(({ applicationSet, ...recording }) => recording);

describe('ignore', () => {
  test.each(['shop', 'shop-prod'])('for %s keeps template expressions and derives new ones', async (name) => {
    const recordings = buildSetRecordings(AUTOSCALED, { templateSpec: { ignoreDifferences: [EXISTING_RULE] } });
    const { applicationSet, proposal, snippet } = await ignore(recordings, name);
    expect(applicationSet.ignoreDifferences).toEqual([EXISTING_RULE, { ...REPLICAS_RULE, namespace: 'shop-{{.env}}' }]);
    expect(applicationSet.syncOptions).toEqual(['RespectIgnoreDifferences=true']);
    expect(getStatuses(applicationSet.apps)).toEqual({ 'shop-prod': 'Synced', 'shop-staging': 'Synced' });
    expect(proposal.outcome.exact).toBe(true);
    expect(await check(recordings, name, snippet.text)).toMatchObject({ errors: [], hasUnsafeRules: false });
  });

  test.each(['scaled-by-hand', 'in-sync'])('does not ignore replicas in the sibling %s', async (sibling) => {
    const recordings = JSON.stringify(buildSetRecordings({ ...AUTOSCALED, dev: sibling }));
    const { applicationSet } = await ignore(JSON.parse(recordings.replaceAll('catalog', 'checkout')), 'shop');
    expect(applicationSet.ignoreDifferences.map(({ namespace }) => namespace)).toEqual(['shop-prod', 'shop-staging']);
    expect(applicationSet.apps[0].outcome).toMatchObject({ hides: [], alsoIgnores: [] });
  });

  test.each([
    ['the same namespace', { sharesNamespace: true }, {}],
    ['the scope kind', {}, { scope: 'kind' }],
  ])('tests the app name if, with %s, the rule would match a sibling', async (_, setOptions, options) => {
    const { applicationSet, hidesChange } = await ignore(
      buildSetRecordings(WITH_MANUAL_EDIT, setOptions),
      'shop',
      options,
    );
    expect(applicationSet.ignoreDifferences).toMatchObject([
      {
        jqPathExpressions: [
          'select("shop-{{.env}}" == "shop-prod" or "shop-{{.env}}" == "shop-staging") | .spec.replicas',
        ],
      },
    ]);
    expect(getStatuses(applicationSet.apps)).toEqual({
      'shop-dev': 'OutOfSync',
      'shop-prod': 'Synced',
      'shop-staging': 'Synced',
    });
    expect(hidesChange).toBe(false);
  });

  test('rejects a field in an app whose rules a templatePatch replaces', async () => {
    const templatePatch = '{{ if eq .env "prod" }}spec: {ignoreDifferences: []}{{ end }}';
    const { applicationSet, proposal } = await ignore(
      buildSetRecordings(AUTOSCALED, { spec: { templatePatch } }),
      'shop',
    );
    expect(getStatuses(applicationSet.apps)).toEqual({ 'shop-prod': 'OutOfSync', 'shop-staging': 'Synced' });
    expect(proposal.rejectedFields).toMatchObject([{ reason: expect.stringContaining('templatePatch overrides it') }]);
  });

  test('prints only additions, which are not exact, if the set cannot be read', async () => {
    const recordings = buildSetRecordings(WITH_MANUAL_EDIT, { templateSpec: { ignoreDifferences: [EXISTING_RULE] } });
    const { snippet, proposal, applicationSet } = await ignore(omitManifest(recordings), 'shop-prod');
    expect(snippet.text).not.toContain('settings-');
    expect(proposal.outcome).toMatchObject({
      exact: false,
      caveats: [expect.stringContaining('applicationsets, get')],
    });
    expect(getStatuses(applicationSet.apps)['shop-dev']).toBe('OutOfSync');
  });
});

describe('check', () => {
  const RULES = { ignoreDifferences: [{ ...REPLICAS_RULE, namespace: 'shop-{{.env}}' }] };
  const formatSet = (options) => toYaml(buildSetRecordings(WITH_MANUAL_EDIT, options)[0].applicationSet);

  test.each([
    ['a template expression', { templateSpec: RULES }],
    ['a templatePatch', { spec: { templatePatch: toYaml({ spec: RULES }) } }],
  ])('fails if %s hides a manual edit in a sibling', async (_, options) => {
    const { results, hasUnsafeRules } = await check(
      buildSetRecordings(WITH_MANUAL_EDIT),
      'shop-prod',
      formatSet(options),
    );
    expect(hasUnsafeRules).toBe(true);
    expect(results[0].outcome).toMatchObject({ sync: 'Synced', exact: true, hides: [] });
    expect(results[0].apps[0]).toMatchObject({ app: { name: 'shop-dev' }, outcome: { hides: [{ verdict: 'drift' }] } });
  });

  test('reports an error for a template that it cannot evaluate', async () => {
    const templateSpec = { ignoreDifferences: [{ ...REPLICAS_RULE, name: '{{ .env | sha1sum }}' }] };
    const { results, errors } = await check(buildSetRecordings(WITH_MANUAL_EDIT), 'shop', formatSet({ templateSpec }));
    expect(results[0].outcome.exact).toBe(false);
    expect(errors[0].message).toContain('sha1sum is not supported');
  });

  test('reports an error for a generated app that it cannot read', async () => {
    const recordings = buildSetRecordings(WITH_MANUAL_EDIT).slice(0, 2);
    const { results, errors } = await check(recordings, 'shop-prod', formatSet({ templateSpec: RULES }));
    expect(results[0].outcome.exact).toBe(false);
    expect(errors.at(-1).message).toContain('also generates shop-dev');
  });
});

test.each(['shop', 'shop-dev'])('doctor %s does not advise deleting a rule that a sibling needs', async (name) => {
  const templateSpec = { ignoreDifferences: [{ ...REPLICAS_RULE, name: 'catalog', namespace: 'shop-prod' }] };
  const client = createRecordedClient(...buildSetRecordings({ dev: 'in-sync', prod: 'in-sync' }, { templateSpec }));
  const { audits, errors } = await auditSelectedApps(client, { apps: [name] }, getNodeJq());
  expect(errors).toEqual([]);
  expect(audits).toMatchObject([
    { app: 'shop-dev', problems: [], notes: [expect.stringContaining('needed in shop-prod')], corrected: undefined },
    { app: 'shop-prod', problems: [] },
  ]);
});

test("the dashboard's rule for one finding covers the siblings with that noise, and no other", async () => {
  const client = createRecordedClient(...buildSetRecordings(WITH_MANUAL_EDIT));
  const { observation, set } = await observeAppOrSet(client, 'shop-prod', { includesSiblings: () => true });
  const report = buildAppReport(observation);
  const options = { fields: [report.findings[0].id], scope: 'kind', method: 'auto', format: null };
  const { snippet, outcome } = await generateRule(observation, report, options, getNodeJq(), async () => set);
  expect(outcome).toMatchObject({ sync: 'Synced', exact: true, hides: { total: 0 } });
  expect(snippet.notes.slice(0, 2)).toEqual([
    'With this template, shop-dev would be OutOfSync (exact).',
    'With this template, shop-staging would be Synced (exact).',
  ]);
  expect((await generateRule(observation, report, options, getNodeJq())).outcome.exact).toBe(false);
});
