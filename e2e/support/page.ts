import { expect, type Page } from '@playwright/test';

type Source = 'graymatter' | 'swarmd' | 'didactyl';

export function expectLink(page: Page, source: Source, state = 'live') {
  return expect(page.locator(`[data-link="${source}"]`).first()).toHaveAttribute(
    'data-state',
    state,
  );
}
