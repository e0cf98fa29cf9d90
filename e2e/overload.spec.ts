import { events } from '../mock-server/index.ts';
import { cardOf, test } from './support/decisions.ts';
import { expect } from './support/index.ts';
import { buttonOf, openView } from './support/page.ts';

test('a console that is behind says so, can still decide, and loses no request', async ({
  page,
  withBus,
}) => {
  const { bus } = await withBus();
  const link = page.locator('[data-link="graymatter"]');
  const warning = page.getByText('arriving late, so newer requests may be missing');
  const requests = [bus.publish(events.deployRequest())];
  let sent = 1;

  /** What comes out of a backlog: many events, each long after it was sent. */
  function sendBacklog() {
    const at = Date.now() - 10_000;

    for (let index = 0; index < 150; index += 1) {
      bus.publish(events.heartbeat(events.agent(`worker-${index}`), { at }));
    }
    sent += 150;

    if (requests.length < 12) {
      requests.push(bus.publish(events.deployRequest({ at })));
      sent += 1;
    }
  }

  const backlog = setInterval(sendBacklog, 250);

  try {
    await expect(link).toContainText('behind');
    await expect(warning).toBeVisible();

    const card = cardOf(page, requests[0]);
    await card.getByLabel('Your name').fill('on-call');
    await card.getByLabel('Reason').fill('Not during the flood');
    await buttonOf(card, 'Deny').click();

    await expect(card).toHaveAttribute('data-state', 'denied');
    await expect.poll(() => requests.length).toBe(12);
    await expect(link).toContainText('behind');
  } finally {
    clearInterval(backlog);
  }

  await expect(link).not.toContainText('behind');
  await expect(warning).toBeHidden();
  await expect(page.locator('[data-open-decisions]')).toHaveAttribute('data-open-decisions', '11');

  // The one more is the denial.
  await openView(page, 'Activity');
  await expect(page.locator('[data-total]')).toHaveAttribute('data-total', String(sent + 1));
});
