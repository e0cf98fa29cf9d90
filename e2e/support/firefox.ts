import puppeteer from 'puppeteer-core';
import { scratchHome } from './command.ts';

export const FIREFOX = process.env.SWARMDECK_FIREFOX ?? '/usr/bin/firefox-esr';

/**
 * Starts a stock Firefox, with a scratch profile and home. Puppeteer drives it over WebDriver BiDi,
 * because Playwright sends commands that the ESR does not have.
 */
export async function startFirefox() {
  const home = await scratchHome();
  const errors: string[] = [];

  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: FIREFOX,
    env: home.env,
    defaultViewport: { width: 1440, height: 900 },
    extraPrefsFirefox: {
      // With no names resolved, Firefox's own services reach nobody.
      'network.dns.disabled': true,
      'browser.download.folderList': 2,
      'browser.download.dir': home.path,
    },
  });

  async function openTab(url: string) {
    const tab = await browser.newPage();

    tab.on('pageerror', (error) => errors.push(String(error)));
    await tab.goto(url);

    return tab;
  }

  return {
    openTab,
    /** Uncaught errors and breaches of the security policy. */
    errors,
    downloads: home.path,
    async close() {
      await browser.close();
      await home.close();
    },
  };
}
