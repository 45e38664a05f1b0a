import { expect, onTestFinished, test, vi } from 'vitest';
import { VERDICTS } from '#lib/model/verdict.ts';
import { buildAppReport } from '#lib/report/build-report.ts';
import { observeApp } from '#lib/services/observe-app.ts';
import { createDemoClient } from './demo-client.ts';

test('diagnoses every demo app with no missing evidence, covering every verdict and at least 15 causes', async () => {
  const client = await createDemoClient();
  const apps = await client.listApps();
  const reports = await Promise.all(
    apps.map(async (app) => buildAppReport(await observeApp(client, app, { includeSyncedResources: true }))),
  );
  const findings = reports.flatMap((report) => report.findings);
  expect(reports.flatMap(({ evidenceWarnings }) => evidenceWarnings)).toEqual([]);
  expect(new Set(findings.map(({ cause }) => cause)).size).toBeGreaterThanOrEqual(15);
  expect(new Set(findings.map(({ verdict }) => verdict))).toEqual(new Set(VERDICTS));
  expect(apps.filter(({ ignoreDifferences }) => ignoreDifferences.length > 0)).not.toEqual([]);
});

test('a background scan finds the same causes after the demo has run for two hours', async () => {
  const client = await createDemoClient();
  const apps = await client.listApps();
  const listCauses = () =>
    Array.fromAsync(apps, async (app) =>
      buildAppReport(await observeApp(client, app, { priority: 'background' })).findings.map(({ cause }) => cause),
    );
  const initialCauses = await listCauses();
  vi.setSystemTime(Date.now() + 2 * 3600_000);
  onTestFinished(() => vi.useRealTimers());
  expect(await listCauses()).toEqual(initialCauses);
});
