import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { runNpm, runProgram } from './process.ts';

/** Has no browser UI to render for each page, so it uses less CPU time than a full browser. */
const HEADLESS_SHELL = 'chromium-headless-shell';
const FULL_BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

const DISABLED_FEATURES = [
  // Each new window would render the address bar's popups, which takes over a second of CPU time during the page load.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  // The argument replaces Playwright's own, so it repeats those that use the network or affect automation.
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'AimEnabled',
];

/** `preferFullBrowser` is for measurements and images, which must match what users get. */
export function getLaunchOptions({ preferFullBrowser = false } = {}) {
  return { executablePath: findBrowser(preferFullBrowser), args: [`--disable-features=${DISABLED_FEATURES.join()}`] };
}

/** Returns CHROME_PATH, or Chromium or Chrome on PATH. With undefined, Playwright uses its own download. */
function findBrowser(preferFullBrowser = false): string | undefined {
  const names = preferFullBrowser ? [...FULL_BROWSERS, HEADLESS_SHELL] : [HEADLESS_SHELL, ...FULL_BROWSERS];
  const directories = (process.env.PATH ?? '').split(delimiter);
  const candidates = names.flatMap((name) => directories.map((directory) => join(directory, name)));
  return process.env.CHROME_PATH || candidates.find((path) => existsSync(path));
}

function installDebianChromium(): boolean {
  // Ubuntu's package of the same name is only a stub for a snap.
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (!isDebian || process.getuid?.() !== 0) return false;
  const runApt = (...args: string[]) =>
    runProgram('apt-get', ['-qq', ...args], { env: { DEBIAN_FRONTEND: 'noninteractive' } });
  return runApt('update') && runApt('install', '-y', '--no-install-recommends', HEADLESS_SHELL, 'fonts-liberation');
}

/** Installs Debian's Chromium, or else Playwright's, if no browser is found. Returns false on failure. */
export function ensureBrowser(): boolean {
  if (findBrowser() || installDebianChromium()) return true;
  return runNpm(['exec', '--', 'playwright', 'install', 'chromium', '--only-shell']);
}
