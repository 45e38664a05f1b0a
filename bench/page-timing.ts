import { type BrowserContext, chromium, type Locator, type Page } from '@playwright/test';
import { getLaunchOptions } from '../scripts/browser.ts';
import type { Measurement } from './table.ts';

/** Holds when an interactive element matches `selector` and contains `text`, or with `isAbsent` when none does. */
export interface PageCondition {
  selector: string;
  text?: string;
  isAbsent?: boolean;
  /** Selects the element whose shadow root is searched instead of the document. */
  shadowHost?: string;
}

/** The globals that `installPageTimers` defines in the page. */
interface TimedWindow extends Window {
  longestTaskMs: number;
  firstInputTime?: number;
  waitForPaint(condition: PageCondition): Promise<number>;
}
declare const window: TimedWindow;

// Argo CD's own UI can take a minute to render a large diff.
const TIMEOUT_MS = process.env.ARGOCD_SERVER ? 180_000 : 15_000;
// The editor loads after the first paint, and its tasks count toward the longest task.
const EDITOR_LOAD_DELAY_MS = 1500;
const PAGE_IDLE_DELAY_MS = 2000;

export const browser = await chromium.launch(getLaunchOptions({ preferFullBrowser: true }));

/** Runs in the page, before the page's own scripts. */
function installPageTimers(): void {
  window.longestTaskMs = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) window.longestTaskMs = Math.max(window.longestTaskMs, duration);
  }).observe({ type: 'longtask' });
  for (const type of ['keydown', 'click', 'input', 'change']) {
    addEventListener(type, ({ timeStamp }) => (window.firstInputTime ??= timeStamp), true);
  }

  // React sets this property when it attaches an element's event handlers.
  const isHydrated = (element: Element) => Object.keys(element).some((key) => key.startsWith('__reactProps'));
  const isSatisfied = ({ selector, text = '', isAbsent = false, shadowHost }: PageCondition) =>
    isAbsent !==
    [
      ...((shadowHost ? document.querySelector(shadowHost)?.shadowRoot : document)?.querySelectorAll(selector) ?? []),
    ].some((element) => isHydrated(element) && element.textContent.includes(text));
  window.waitForPaint = (condition) =>
    new Promise((resolve) => {
      const checkFrame = (): unknown =>
        isSatisfied(condition) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(checkFrame);
      requestAnimationFrame(checkFrame);
    });
}

/** Calls `measure` with a page that has an empty cache, and adds the longest main-thread task to its duration. */
export async function measureInNewPage(
  measure: (page: Page) => Promise<number>,
  setUpContext?: (context: BrowserContext) => Promise<void>,
): Promise<Measurement> {
  await using context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  await context.addInitScript(installPageTimers);
  await setUpContext?.(context);
  const page = await context.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  const durationMs = await measure(page);
  await page.waitForTimeout(EDITOR_LOAD_DELAY_MS);
  return { durationMs, longestTaskMs: await page.evaluate(() => window.longestTaskMs) };
}

function waitForPaint(page: Page, condition: PageCondition): Promise<number> {
  const timer = setTimeout(() => page.close(), TIMEOUT_MS);
  return page.evaluate((expected) => window.waitForPaint(expected), condition).finally(() => clearTimeout(timer));
}

/** Returns the milliseconds from navigation to the first frame in which `condition` holds. */
export async function measurePageLoad(page: Page, url: string, condition: PageCondition): Promise<number> {
  await page.goto(url, { waitUntil: 'commit' });
  return waitForPaint(page, condition);
}

/** Returns the milliseconds from the first input event of `interact` to the first frame in which `condition` holds. */
export async function measureInteraction(
  page: Page,
  interact: (page: Page) => Promise<unknown>,
  condition: PageCondition,
): Promise<number> {
  await page.waitForTimeout(PAGE_IDLE_DELAY_MS);
  await page.evaluate(() => (window.firstInputTime = undefined));
  const [endTime] = await Promise.all([waitForPaint(page, condition), interact(page)]);
  const startTime = await page.evaluate(() => window.firstInputTime);
  if (startTime === undefined || endTime <= startTime) {
    throw new Error(`The condition on ${condition.selector} held before the input event.`);
  }
  return endTime - startTime;
}

/** Clicks without hovering first, so that no prefetch starts. */
export function clickWithoutHover(locator: Locator): Promise<void> {
  return locator.first().evaluate((element: HTMLElement) => element.click());
}
