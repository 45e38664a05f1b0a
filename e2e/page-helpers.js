import AxeBuilder from '@axe-core/playwright';
import { expect } from './fixtures.js';

export const getDiffRegion = (page) => page.getByRole('region', { name: 'Diff' });
export const getFixPanel = (page) => page.getByRole('region', { name: 'Fix panel' });
export const getDiffRow = (page, text) => page.locator('.diff-row').filter({ hasText: text }).first();
export const readClipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Opens an app page and waits for Monaco, which implies that the page is hydrated. */
export async function openApp(page, name, { query = '', origin = '' } = {}) {
  await page.goto(`${origin}/apps/argocd/${name}${query}`);
  await expect(page.locator('[data-editor] .view-line').first()).toBeAttached();
}

/** Moves the mouse by coordinates, because the Monaco overlay intercepts pointer events on the row. */
export async function hoverLine(page, text) {
  await getDiffRow(page, text).scrollIntoViewIfNeeded();
  const { x, y } = await getDiffRow(page, text).boundingBox();
  await page.mouse.move(x + 150, y + 10);
}

export async function clickLine(page, text) {
  await hoverLine(page, text);
  await page.mouse.down();
  await page.mouse.up();
}

/** Opens a fleet or cause page and waits for its first poll, which implies that the page is hydrated. */
export async function openFleetPage(page, url) {
  await Promise.all([page.waitForResponse(/\/api\/(fleet|causes)/), page.goto(url)]);
}

/** Opens the Compare page and waits for its worker, which starts after hydration. */
export async function openComparePage(page) {
  await Promise.all([page.waitForEvent('worker'), page.goto('/compare')]);
}

/** The only axe rules whose result depends on the color scheme. */
const COLOR_RULES = ['color-contrast', 'link-in-text-block'];

/** Expects no axe violations in each of `colorSchemes`. */
export async function expectAccessible(page, colorSchemes = ['light', 'dark']) {
  for (const [index, colorScheme] of colorSchemes.entries()) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page })
      .options({ resultTypes: ['violations'], ...(index > 0 && { runOnly: COLOR_RULES }) })
      // The default mode opens a second page, which only merges the results of frames.
      .setLegacyMode(page.frames().length === 1);
    expect((await axe.analyze()).violations).toEqual([]);
  }
}

export async function copyRule(page) {
  await expect(getFixPanel(page).getByRole('group', { name: 'Rule' })).toHaveAttribute('aria-busy', 'false');
  await getFixPanel(page).getByRole('button', { name: /^Copy/ }).first().click();
  return readClipboard(page);
}
