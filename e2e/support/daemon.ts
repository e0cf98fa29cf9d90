import type { Page } from '@playwright/test';

export { test } from './decisions.ts';

export const PHONE = { width: 360, height: 740 };

export const button = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true });

/** How far the view can be scrolled sideways. */
export const sidewaysOverflow = (page: Page) =>
  page.locator('#view').evaluate((view) => view.scrollWidth - view.clientWidth);
