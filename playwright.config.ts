import { defineConfig } from '@playwright/test';
import { findChromium, findLightChromium, QUIET_ARGUMENTS } from './scripts/lib/chromium.js';

/** Only the whole browser has notifications. */
const NOTIFYING = /(decisions-attention|push)\.spec\.ts$/;

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/support/build.ts',
  fullyParallel: true,
  // One more than two cores, since tests spend much of their time waiting.
  workers: 3,
  // A test that passes only on a second try has found a fault.
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // Generous, because no test measures speed and CI machines are shared.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    locale: 'en-GB',
    timezoneId: 'UTC',
    screenshot: 'only-on-failure',
    reducedMotion: 'reduce',
    launchOptions: { executablePath: findLightChromium(), args: QUIET_ARGUMENTS },
  },
  projects: [
    {
      name: 'whole',
      testMatch: NOTIFYING,
      use: { launchOptions: { executablePath: findChromium(), args: QUIET_ARGUMENTS } },
    },
    { name: 'light', testIgnore: NOTIFYING },
  ],
});
