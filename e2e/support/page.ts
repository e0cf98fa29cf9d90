import { expect, type Locator, type Page } from '@playwright/test';

type Source = 'graymatter' | 'swarmd' | 'didactyl';

export const LAPTOP = { width: 1440, height: 900 };
export const PHONE = { width: 360, height: 640 };

export function expectLink(page: Page, source: Source, state = 'live') {
  return expect(page.locator(`[data-link="${source}"]`)).toHaveAttribute('data-state', state);
}

export function buttonOf(within: Page | Locator, name: string | RegExp) {
  return within.getByRole('button', { name, exact: true });
}

export function press(within: Page | Locator, name: string | RegExp) {
  return buttonOf(within, name).click();
}

/** Clicks a view's name in the navigation. */
export function openView(page: Page, name: string) {
  return page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click();
}

/** Goes to any route as a link would. It costs far less than `goto`, which loads the page again. */
export function navigate(page: Page, route: string) {
  return page.evaluate((to) => history.pushState(null, '', to), route);
}

/** Presses a button, and reads the text of the file that it saves. */
export async function downloaded(page: Page, button: string) {
  const started = page.waitForEvent('download');
  await page.getByRole('button', { name: button }).click();

  const stream = await (await started).createReadStream();
  return Buffer.concat(await stream.toArray()).toString();
}

/** The browser's cookies, local storage and IndexedDB, as text. */
export async function storedIn(page: Page) {
  return JSON.stringify(await page.context().storageState({ indexedDB: true }));
}

/** How far the view can be scrolled sideways. */
export function sidewaysOverflow(page: Page) {
  return page.locator('#view').evaluate((view) => view.scrollWidth - view.clientWidth);
}
