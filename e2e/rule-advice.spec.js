import { load } from 'js-yaml';
import { buildSetRecordings } from '#test/application-set.js';
import { loadRecording } from '#test/replay/recordings.ts';
import { expect, test } from './fixtures.js';
import { getFixPanel, openFleetPage } from './page-helpers.js';

/** Returns `three-causes-at-once` with a rule for the pod template, which hides a manual edit and a commit. */
function createHarmfulRuleRecording() {
  const recording = loadRecording('three-causes-at-once');
  const rule = { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/template'] };
  recording.application.spec.ignoreDifferences = [rule];
  const deployment = recording.managedResources.items.find(({ kind }) => kind === 'Deployment');
  for (const stateName of ['normalizedLiveState', 'predictedLiveState']) {
    const state = JSON.parse(deployment[stateName]);
    delete state.spec.template;
    deployment[stateName] = JSON.stringify(state);
  }
  return recording;
}

test('corrects a rule in argocd-cm in the syntax of argocd-cm', async ({ page, launch }) => {
  const { url } = await launch({ recordings: ['system-rule-without-group'] });
  await page.goto(`${url}/rules?everyApp=true`);
  const readRule = async (name) => load(await page.getByRole('figure', { name }).locator('pre').textContent());
  const value = 'jsonPointers:\n  - /spec/shards\n';
  expect(await readRule(/^Corrected/)).toEqual({
    'resource.customizations.ignoreDifferences.system-rule-without-group.example.com_Crawler': value,
  });
  expect(await readRule(/^Current rule/)).toEqual({ 'resource.customizations.ignoreDifferences.Crawler': value });
});

test('advises only removing a harmful rule, and does not blame a new rule for its harm', async ({ page, launch }) => {
  const { url } = await launch({ recordings: [createHarmfulRuleRecording()] });
  await page.goto(`${url}/rules`);
  const card = page.getByRole('article');
  await expect(card).toContainText(/Hides a real change.*delete the rule.*Overwritten by the next sync/);
  await expect(card).not.toContainText('RespectIgnoreDifferences');

  await page.goto(`${url}/apps/argocd/three-causes-at-once?allNoise=true`);
  await expect(getFixPanel(page).getByRole('figure').first()).toContainText('/spec/replicas');
  await expect(getFixPanel(page).getByRole('alert')).toHaveText([/^An existing rule already hides 2 real changes/]);
});

test('offers a field manager rule only if it clears the difference', async ({ page }) => {
  const query = '?allNoise=true&method=manager';
  await page.goto(`/apps/argocd/autoscaled-replicas${query}`);
  await expect(getFixPanel(page).getByRole('figure').first()).toContainText('managedFieldsManagers');
  await expect(getFixPanel(page)).toContainText('The app would be Synced');

  await page.goto(`/apps/argocd/restarted-empty-annotations${query}`);
  const rule = getFixPanel(page).getByRole('group', { name: 'Rule' });
  await expect(rule).toContainText(/No ignore rule applies.*managedFieldsManagers does not remove this difference/);
  await expect(rule.getByRole('figure')).toHaveCount(0);
});

test('simulates a template rule on every generated app, and hides no manual edit', async ({ page, launch }) => {
  const recordingNames = { dev: 'autoscaled-replicas', stage: 'autoscaled-replicas', prod: 'scaled-by-hand' };
  const { url } = await launch({ recordings: buildSetRecordings(recordingNames) });
  await openFleetPage(page, `${url}/causes/autoscaler`);
  const fix = page.getByRole('region', { name: 'Fix', exact: true });
  const rule = fix.getByRole('group', { name: 'Rule' });
  await expect(fix).toContainText('the rule belongs in its template');
  for (const scope of ['kind', 'resource']) {
    for (const method of ['auto', 'pointer', 'manager']) {
      await test.step(`scope ${scope}, method ${method}`, async () => {
        await fix.getByLabel('Scope').selectOption(scope);
        await fix.getByLabel('Method').selectOption(method);
        await expect(rule).toHaveAttribute('aria-busy', 'false');
        await expect(rule).toContainText('shop-stage would be Synced (exact)');
        await expect(rule).toContainText('shop-prod would be OutOfSync (exact)');
        await expect(fix.getByRole('alert')).toHaveCount(0);
      });
    }
  }

  // A rule in argocd-cm cannot exclude shop-prod.
  await fix.getByLabel('Method').selectOption('pointer');
  await fix.getByLabel('Scope').selectOption('fleet');
  await expect(fix.getByRole('alert')).toContainText(/would hide real changes in 1 app.*shop-prod/);
});
