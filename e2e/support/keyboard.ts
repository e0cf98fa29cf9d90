import type { Page } from '@playwright/test';

const CONTROLS = 'a[href], button, input, select, textarea, summary';

/** Tabs through the view. Lists each control that is passed over, unmarked or out of sight. */
export async function keyboardFaults(page: Page) {
  const faults: string[] = [];

  const unreached = await page.evaluateHandle(
    (controls) => new Set(document.querySelectorAll(`#view :is(${controls})`)),
    CONTROLS,
  );

  await page.locator('#view').focus();

  for (;;) {
    await page.keyboard.press('Tab');

    const stop = await unreached.evaluate(inspectFocus);
    if (stop === null) break;
    if (stop.fault) faults.push(`${stop.fault}: ${stop.html}`);
  }

  const missed = await unreached.evaluate((controls) =>
    [...controls]
      .filter((control) => control.checkVisibility({ visibilityProperty: true }))
      // The arrow keys move within a group of radio buttons.
      .filter((control) => !control.matches('[type="radio"], :disabled'))
      .map((control) => `Never reached: ${control.outerHTML}`),
  );

  return [...faults, ...missed];
}

/** Runs in the page. Null once the focus has left the view. */
async function inspectFocus(unreached: Set<Element>) {
  const focused = document.activeElement;
  if (!focused.closest('#view')) return null;

  unreached.delete(focused);

  // A file picker is drawn as its label.
  const drawn = focused.matches('[type="file"]') ? focused.closest('label') : focused;
  const html = focused.outerHTML.slice(0, 200);

  // A date's calendar button draws its own ring, where no script can see it.
  const isRinged = getComputedStyle(drawn).outlineStyle !== 'none';
  if (!isRinged && !focused.matches('[type="datetime-local"]')) return { html, fault: 'No ring' };

  function isInSight() {
    const [{ left, top, width, height }] = drawn.getClientRects();
    return drawn.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  }

  // A graph pans to the focus a frame later.
  if (!isInSight()) await new Promise(requestAnimationFrame);

  return { html, fault: isInSight() ? null : 'Out of sight' };
}
