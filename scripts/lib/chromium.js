import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';
import { attempt } from './run.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const DISABLED_FEATURES = [
  // Each new window loads these ahead of need, which costs as much as loading our page.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'SpareRendererForSitePerProcess',

  // Chromium reads only the last such list, so this one repeats what we need of Playwright's.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
];

/** Turns off the browser's background work and requests. */
export const QUIET_ARGUMENTS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  `--disable-features=${DISABLED_FEATURES.join()}`,
];

/**
 * The browser named by `SWARMDECK_CHROMIUM`, else one on the PATH, else Playwright's own.
 *
 * @returns {string | undefined}
 */
export function findChromium() {
  const chosen = process.env.SWARMDECK_CHROMIUM;
  if (chosen && !existsSync(chosen)) throw new Error(`SWARMDECK_CHROMIUM: no such file: ${chosen}`);

  const places = [...NAMES.flatMap(placesOnPath), chromium.executablePath()];
  return chosen || places.find((path) => existsSync(path));
}

/**
 * Chromium without its windows and tabs, if that is on the PATH. A page costs far less there.
 *
 * @returns {string | undefined}
 */
export function findLightChromium() {
  const places = process.env.SWARMDECK_CHROMIUM ? [] : placesOnPath('chromium-headless-shell');
  return places.find((path) => existsSync(path)) ?? findChromium();
}

/**
 * @param {string} name
 * @returns {string[]}
 */
function placesOnPath(name) {
  return process.env.PATH?.split(delimiter).map((folder) => join(folder, name)) ?? [];
}

/**
 * Installs a browser if there is none. Root gets the system's package first, since it brings its
 * libraries with it and needs no more than the package mirror; Playwright's download needs neither
 * root nor apt.
 *
 * @returns {void}
 */
export function installChromiumIfNeeded() {
  const packages = 'chromium chromium-headless-shell';
  const apt = `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${packages}`;
  const download = 'playwright install --no-shell chromium';
  const ways = process.getuid?.() === 0 ? [apt, download] : [download];

  for (const way of ways) {
    if (findChromium()) return;

    console.error(`No Chromium found. Trying: ${way}`);
    attempt(way);
  }

  if (findChromium()) return;

  console.error('Could not install Chromium. Install it, or set SWARMDECK_CHROMIUM to its path.');
  process.exit(1);
}
