// Benchmarks the same tasks in syncsift and in Argo CD's own UI and CLI, against the server in ARGOCD_SERVER.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Page } from '@playwright/test';
import PQueue from 'p-queue';
import { getNestedString, type Json } from '#lib/json/json.ts';
import {
  CHANGED_LINE,
  createAppClickBenchmark,
  createCliBenchmark,
  createInteractionBenchmark,
  createPageLoadBenchmark,
  createSearchBenchmark,
  FLEET_ROW,
  getAppUrl,
  printServerMemory,
  startWarmDashboard,
} from './benchmarks.ts';
import { createServerSideDiffBenchmark } from './server-side-diff.ts';
import { flags, isRowSelected } from './options.ts';
import { clickWithoutHover, measureInNewPage, measureInteraction, measurePageLoad } from './page-timing.ts';
import { type Benchmark, measureDuration, printRow, runBenchmark } from './table.ts';

const { ARGOCD_SERVER, ARGOCD_AUTH_TOKEN = '', ARGOCD_OPTS = '', ARGOCD_BIN = 'argocd' } = process.env;
const ARGOCD_URL = `${ARGOCD_OPTS.includes('--plaintext') ? 'http' : 'https'}://${ARGOCD_SERVER}`;
const ARGOCD_APP_ROW = { selector: '.applications-list__entry' };
const ARGOCD_CHANGED_LINE = { selector: '.diff-code-insert, .diff-code-delete' };
const EXTENSION_VERDICT = {
  shadowHost: '[data-syncsift=status]',
  selector: '[data-status]:not([data-status=waiting], [data-status=unreadable])',
};

/** Runs `measure` in a signed-in page with "Compact diff" enabled, which is Argo CD's fastest setting. */
function createArgoCdUiBenchmark(measure: (page: Page) => Promise<number>, { withExtensions = false } = {}): Benchmark {
  // An installed extension would slow down the reference.
  async function measureWithoutExtensions(page: Page) {
    const session = await page.context().newCDPSession(page);
    await session.send('Network.enable');
    await session.send('Network.setBlockedURLs', { urls: ['*/extensions.js'] });
    return measure(page);
  }
  return () =>
    measureInNewPage(withExtensions ? measure : measureWithoutExtensions, async (context) => {
      await context.addCookies([{ name: 'argocd.token', value: ARGOCD_AUTH_TOKEN, url: ARGOCD_URL }]);
      const preferences = JSON.stringify({ version: 5, appDetails: { compactDiff: true } });
      await context.addInitScript((text) => localStorage.setItem('view_preferences', text), preferences);
    });
}

function createArgoCdDiffBenchmark(appName: string): Benchmark {
  const query = new URLSearchParams({ node: `argoproj.io/Application/argocd/${appName}/0`, tab: 'diff' });
  const url = `${ARGOCD_URL}/applications/argocd/${appName}?${query}`;
  return createArgoCdUiBenchmark((page) => measurePageLoad(page, url, ARGOCD_CHANGED_LINE));
}

async function benchmarkExtension(appName: string): Promise<void> {
  const name = "extension: the verdict, against Argo CD's diff";
  if (!isRowSelected(name)) return;
  const script = await (await fetch(`${ARGOCD_URL}/extensions.js`)).text();
  if (!script.includes('extension-syncsift.js')) return printRow(name, 'not installed');
  const url = `${ARGOCD_URL}/applications/argocd/${appName}`;
  await runBenchmark(
    name,
    createArgoCdUiBenchmark((page) => measurePageLoad(page, url, EXTENSION_VERDICT), { withExtensions: true }),
    { reference: createArgoCdDiffBenchmark(appName) },
  );
}

async function runArgoCdCli(...args: string[]): Promise<string> {
  // `argocd app diff` exits with code 1 if there is a diff.
  const { stdout } = await promisify(execFile)(ARGOCD_BIN, args, { maxBuffer: Infinity }).catch((error) =>
    error.code === 1 ? error : Promise.reject(error),
  );
  return stdout;
}

async function diffOutOfSyncApps(): Promise<void> {
  const apps: Json[] = JSON.parse(await runArgoCdCli('app', 'list', '-o', 'json'));
  const tasks = apps
    .filter((app) => getNestedString(app, 'status', 'sync', 'status') === 'OutOfSync')
    .map((app) => () => runArgoCdCli('app', 'diff', getNestedString(app, 'metadata', 'name') ?? ''));
  await new PQueue({ concurrency: 8 }).addAll(tasks);
}

async function benchmarkPages(url: string): Promise<void> {
  const { small: smallApp, large: largeApps } = flags;
  await runBenchmark('open the list', createPageLoadBenchmark(url, FLEET_ROW), {
    reference: createArgoCdUiBenchmark((page) => measurePageLoad(page, `${ARGOCD_URL}/applications`, ARGOCD_APP_ROW)),
  });
  await runBenchmark('search', createSearchBenchmark(url, `${smallApp.slice(0, -1)}77`));
  await runBenchmark('open a link to a small diff', createPageLoadBenchmark(getAppUrl(url, smallApp), CHANGED_LINE), {
    reference: createArgoCdDiffBenchmark(smallApp),
  });
  await runBenchmark('click to a small diff', createAppClickBenchmark(url, smallApp), {
    reference: createArgoCdUiBenchmark(async (page) => {
      await measurePageLoad(page, `${ARGOCD_URL}/applications/argocd/${smallApp}`, {
        selector: 'button',
        text: 'Diff',
      });
      const clickDiff = () => clickWithoutHover(page.getByRole('button', { name: 'Diff' }));
      return measureInteraction(page, clickDiff, ARGOCD_CHANGED_LINE);
    }),
  });
  for (const [appName = '', resourceName] of largeApps.map((entry) => entry.split(':'))) {
    const appUrl = getAppUrl(url, appName);
    const pageLoad = createPageLoadBenchmark(appUrl, CHANGED_LINE);
    await runBenchmark(`${appName}: the first visit`, pageLoad, { runs: 1 });
    await runBenchmark(`${appName}: open`, pageLoad, { reference: createArgoCdDiffBenchmark(appName) });
    if (!resourceName) continue;
    const clickResource = (page: Page) =>
      clickWithoutHover(page.locator(`[data-key$=${JSON.stringify(`/${resourceName}`)}]`));
    await runBenchmark(
      `${appName}: click ${resourceName}`,
      createInteractionBenchmark(appUrl, CHANGED_LINE, clickResource, {
        selector: '[aria-label=Diff]',
        text: resourceName,
      }),
    );
  }
}

export async function runArgoCdSuite(): Promise<void> {
  const connection = { env: { ARGOCD_SERVER, ARGOCD_AUTH_TOKEN, ARGOCD_OPTS } };
  await runBenchmark('one app from the command line', createCliBenchmark(['triage', flags.small], connection), {
    reference: () => measureDuration(() => runArgoCdCli('app', 'diff', flags.small)),
  });
  await runBenchmark('the fleet from the command line', createCliBenchmark(['triage'], connection), {
    reference: () => measureDuration(diffOutOfSyncApps),
  });
  if (flags.plan) {
    await runBenchmark(
      `${flags.plan}: plan, against ServerSideDiff alone`,
      createCliBenchmark(['plan', flags.plan], connection),
      {
        reference: await createServerSideDiffBenchmark(flags.plan),
      },
    );
  }
  await benchmarkExtension(flags.small);
  const dashboard = await startWarmDashboard('fleet', connection);
  try {
    await benchmarkPages(dashboard.url);
    printServerMemory('fleet', dashboard);
  } finally {
    await dashboard.stop('SIGINT');
  }
}
