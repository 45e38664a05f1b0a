// Benchmarks generated inputs against the replay server.
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { type CliOptions, runCli } from '#test/cli.ts';
import {
  CHANGED_LINE,
  createAppClickBenchmark,
  createCliBenchmark,
  createInteractionBenchmark,
  createPageLoadBenchmark,
  createSearchBenchmark,
  type Dashboard,
  FLEET_ROW,
  getAppUrl,
  printServerMemory,
  startWarmDashboard,
} from './benchmarks.ts';
import { runFixSuite } from './fix-suite.ts';
import { GENERATED_APP_NAMES, generateConfigMaps } from './generated-apps.ts';
import { generateTerraformPlan } from './generated-terraform-plan.ts';
import { runInstancesSuite } from './instances-suite.ts';
import { isRowSelected } from './options.ts';
import { clickWithoutHover, measureInNewPage, measureInteraction, measurePageLoad } from './page-timing.ts';
import type { ReplayProcessOptions } from './replay-process.ts';
import { startReplayProcess } from './start-replay-process.ts';
import { runBenchmark } from './table.ts';

/** Writes `value` as JSON to a temporary file and returns its path. */
type JsonFileWriter = (fileName: string, value: unknown) => string;

const pressKey = (key: string) => (page: Page) => page.keyboard.press(key);

async function runWithServers(
  name: string,
  options: ReplayProcessOptions,
  run: (dashboard: Dashboard, connection: CliOptions) => Promise<void>,
): Promise<void> {
  await using cleanup = new AsyncDisposableStack();
  const replay = cleanup.use(await startReplayProcess(options));
  const dashboard = await startWarmDashboard(name, { replay });
  // A server that exits normally stores its compile cache, as after Ctrl+C.
  cleanup.defer(async () => void (await dashboard.stop('SIGINT')));
  await run(dashboard, { replay });
}

/** Prints the server's memory during ten minutes of changes, while polling the fleet like an open page. */
export function runMemorySuite(): Promise<void> {
  return runWithServers('steady changes', { appCount: 10_000, changesPerSecond: 10 }, async (dashboard) => {
    for (let minute = 1; minute <= 10; minute++) {
      for (const endTime = Date.now() + 60_000; Date.now() < endTime; await sleep(1000)) {
        await (await fetch(`${dashboard.url}/api/fleet`)).text();
      }
      printServerMemory(`steady changes, minute ${minute}`, dashboard);
    }
  });
}

export async function runGeneratedSuite(): Promise<void> {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'syncsift-bench-'));
  const writeJsonFile: JsonFileWriter = (fileName, value) => {
    const path = join(directory.path, fileName);
    writeFileSync(path, JSON.stringify(value, null, 2));
    return path;
  };
  await runBenchmark('--help', createCliBenchmark(['--help']));
  await runInstancesSuite();
  await runFixSuite();
  for (const appCount of [1000, 10_000]) {
    const name = `${appCount} apps`;
    await runWithServers(name, { appCount }, (dashboard, connection) => benchmarkFleet(name, dashboard, connection));
  }
  await runWithServers('large apps', {}, async ({ url }, connection) => {
    await benchmarkSmallApp(url, connection, writeJsonFile);
    await benchmarkLargeApps(url, connection, writeJsonFile);
    await benchmarkFileInputs(url, writeJsonFile);
  });
}

async function benchmarkFleet(name: string, dashboard: Dashboard, connection: CliOptions): Promise<void> {
  const { url } = dashboard;
  await runBenchmark(`${name}: open the list`, createPageLoadBenchmark(url, FLEET_ROW));
  await runBenchmark(`${name}: search`, createSearchBenchmark(url, 'in-sync-777'));
  await runBenchmark(`${name}: open a cause`, createPageLoadBenchmark(`${url}/causes/autoscaler`, FLEET_ROW));
  await runBenchmark(`${name}: click to a small diff`, createAppClickBenchmark(url, 'autoscaled-replicas-0'));
  printServerMemory(name, dashboard);
  await runBenchmark(`${name}: triage`, createCliBenchmark(['triage', '--json'], connection));
  await runBenchmark(`${name}: doctor`, createCliBenchmark(['doctor', '--json'], connection));
}

async function benchmarkSmallApp(url: string, connection: CliOptions, writeJsonFile: JsonFileWriter): Promise<void> {
  const name = 'three-causes-at-once';
  const appUrl = getAppUrl(url, name);
  const getRegionCondition = (label: string, text: string) => ({
    selector: `[aria-label=${label}][aria-busy=false]`,
    text,
  });
  await runBenchmark('small app: open', createPageLoadBenchmark(appUrl, CHANGED_LINE));
  await runBenchmark(
    'small app: hide noise',
    createInteractionBenchmark(appUrl, CHANGED_LINE, pressKey('h'), {
      selector: '.diff-row[data-verdict=noise]',
      isAbsent: true,
    }),
  );
  await runBenchmark(
    'small app: click for a rule',
    createInteractionBenchmark(
      appUrl,
      CHANGED_LINE,
      (page) => clickWithoutHover(page.locator('[data-finding]')),
      getRegionCondition('Rule', 'replicas'),
    ),
  );
  await runBenchmark('small app: simulate a typed rule', () =>
    measureInNewPage(async (page) => {
      await measurePageLoad(page, getAppUrl(url, 'autoscaled-replicas'), CHANGED_LINE);
      await page.getByRole('button', { name: 'Simulate a rule' }).click();
      await page.getByText('would be OutOfSync').waitFor();
      await page.keyboard.type('.spec.replica');
      return measureInteraction(page, pressKey('s'), getRegionCondition('Outcome', 'would be Synced'));
    }),
  );
  await runBenchmark(
    'small app: make a snapshot',
    createInteractionBenchmark(appUrl, CHANGED_LINE, pressKey('s'), { selector: 'button', text: 'Copy snapshot link' }),
  );
  const rulesPath = writeJsonFile('rules.json', [
    { group: 'apps', kind: 'Deployment', jqPathExpressions: ['.spec.replicas'] },
  ]);
  await runBenchmark('small app: triage', createCliBenchmark(['triage', name], connection));
  await runBenchmark('small app: check', createCliBenchmark(['check', name, '--rules', rulesPath], connection));
  await benchmarkSnapshot('small app', name, url, connection);
}

async function benchmarkLargeApps(url: string, connection: CliOptions, writeJsonFile: JsonFileWriter): Promise<void> {
  for (const name of GENERATED_APP_NAMES) {
    await runBenchmark(`${name}: open`, createPageLoadBenchmark(getAppUrl(url, name), CHANGED_LINE));
    await runBenchmark(`${name}: triage`, createCliBenchmark(['triage', name, '--json'], connection));
    if (name.startsWith('rules')) {
      await runBenchmark(`${name}: doctor`, createCliBenchmark(['doctor', name, '--json'], connection));
    }
  }
  const name = 'resources-1500';
  await runBenchmark(
    `${name}: next resource`,
    createInteractionBenchmark(getAppUrl(url, name), CHANGED_LINE, pressKey('j'), {
      selector: '[aria-label=Diff]',
      text: 'settings-5',
    }),
  );
  const rulesPath = writeJsonFile('wide-rules.json', [{ kind: 'ConfigMap', jqPathExpressions: ['.data["key-3"]'] }]);
  await runBenchmark(`${name}: check`, createCliBenchmark(['check', name, '--rules', rulesPath, '--json'], connection));
  await benchmarkSnapshot(name, name, url, connection);
  await runBenchmark('550 rules: open Rules', createPageLoadBenchmark(`${url}/rules`, { selector: 'article' }));
}

async function benchmarkSnapshot(title: string, appName: string, url: string, connection: CliOptions): Promise<void> {
  await runBenchmark(`${title}: snapshot`, createCliBenchmark(['snapshot', appName, '--format', 'html'], connection));
  const rowName = `${title}: open a snapshot`;
  if (!isRowSelected(rowName)) return;
  const { stdout } = await runCli(['snapshot', appName, '--format', 'link'], connection);
  await runBenchmark(rowName, createPageLoadBenchmark(`${url}/snapshot${new URL(stdout).hash}`, CHANGED_LINE));
}

async function benchmarkFileInputs(url: string, writeJsonFile: JsonFileWriter): Promise<void> {
  const writeManifests = (count: number) =>
    [false, true].map((isChanged) =>
      writeJsonFile(`${count}-${isChanged}.json`, {
        kind: 'List',
        apiVersion: 'v1',
        items: generateConfigMaps(count)(isChanged),
      }),
    );
  const inputWriters = {
    '150 manifests': () => writeManifests(150),
    '1500 manifests': () => writeManifests(1500),
    '5 MB plan': () => [writeJsonFile('5.json', generateTerraformPlan(5e6))],
    '50 MB plan': () => [writeJsonFile('50.json', generateTerraformPlan(50e6))],
  };
  const fileInput = { selector: 'input[type=file]' };
  for (const [name, writeInput] of Object.entries(inputWriters)) {
    const paths = writeInput();
    const selectFiles = (page: Page) => page.locator(fileInput.selector).first().setInputFiles(paths);
    await runBenchmark(
      `${name}: Compare`,
      createInteractionBenchmark(`${url}/compare`, fileInput, selectFiles, CHANGED_LINE),
    );
    await runBenchmark(`${name}: diff`, createCliBenchmark(['diff', ...paths, '--json']));
  }
}
