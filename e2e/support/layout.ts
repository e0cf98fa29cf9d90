import type { Page } from '@playwright/test';

/** What scrolls sideways or is cut off without a sign, and each text that spills out of its box. */
export function layoutFaults(page: Page) {
  return page.evaluate(async () => {
    // A view that changes with the window's size has been drawn again by then.
    await new Promise(requestAnimationFrame);

    function spills(element: Element) {
      const box = element.getBoundingClientRect();
      const range = document.createRange();

      return [...element.childNodes].some((node) => {
        range.selectNode(node);
        const { left, right, width } = range.getBoundingClientRect();

        return node instanceof Text && width > 0 && (left < box.left - 1 || right > box.right + 1);
      });
    }

    function faultOf(element: Element) {
      const { overflowX, textOverflow } = getComputedStyle(element);
      const isTooWide = element.clientWidth > 1 && element.scrollWidth > element.clientWidth + 1;

      if (isTooWide && overflowX === 'auto') return 'Scrolls sideways';
      if (isTooWide && overflowX === 'hidden' && textOverflow !== 'ellipsis') return 'Cuts off';
      if (isTooWide && overflowX === 'visible' && spills(element)) return 'Spills';

      const isOfFrame = element.matches('.frame > :not(main) *');
      return isOfFrame && element.getBoundingClientRect().right > innerWidth && 'Off the screen';
    }

    // A graph's canvas is panned, and a field scrolls its own text.
    const exempt = '.react-flow, .sr-only, svg, input, select, textarea';

    return [...document.querySelectorAll('body *')]
      .filter((element) => !element.closest(exempt))
      .filter((element) => element.checkVisibility({ visibilityProperty: true }))
      .filter(faultOf)
      .map((element) => `${faultOf(element)}: ${element.outerHTML.slice(0, 200)}`);
  });
}
