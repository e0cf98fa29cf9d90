import { events } from '../mock-server/index.ts';
import { agentAt, ownerAt } from './support/api.ts';
import { expect, expectLink, test } from './support/index.ts';
import { openView } from './support/page.ts';

test('on the built-in bus a new browser has the fleet, and finds old events by a link or a search', async ({
  page,
  serve,
}) => {
  test.slow();

  const deck = await serve({ bus: true });
  const { token } = await ownerAt(deck.url).call('v1/agent-tokens', { name: 'scout' });
  const post = agentAt(deck.localUrl, token);

  const scout = events.agent('scout');
  const notice = (text: string) => events.event('audit.notice', scout, { data: { text } });
  const [linked, older] = [notice('the linked one'), notice('the other old one')];

  await post('v1/events', [events.registered(scout), linked, older]);
  for (let batch = 0; batch < 5; batch++)
    await post(
      'v1/events',
      Array.from({ length: 1000 }, () => notice('later')),
    );

  await page.goto(deck.at(`activity/graymatter:${linked.eventId}`));
  await expect(page.getByText('"text": "the linked one"')).toBeVisible();
  await expect(page.locator('[data-total]')).toHaveAttribute('data-total', '5001');

  await page.getByRole('searchbox').fill('OTHER old');
  await expect(page.locator('[data-log-searched]')).toHaveAttribute('data-log-searched', 'all');
  await page.getByRole('link', { name: 'the other old one' }).click();
  await expect(page.getByText('"text": "the other old one"')).toBeVisible();

  await page.getByRole('searchbox').fill('later');
  await page.getByRole('button', { name: 'Search the server’s whole log' }).click();
  await page.getByRole('button', { name: 'Show older' }).click();
  await expect
    .poll(async () => Number(await page.locator('[data-log-found]').getAttribute('data-log-found')))
    .toBeGreaterThanOrEqual(100);
  await expect(page.getByText('Older ones have not been searched yet.')).toBeVisible();

  await page.getByRole('checkbox', { name: 'Whole log' }).uncheck();
  await page.getByRole('button', { name: 'Load older' }).click();
  await expect(page.locator('[data-total]')).toHaveAttribute('data-total', '5003');

  await openView(page, 'Fleet');
  await expectLink(page, 'graymatter');
  await expect(page.locator('[data-agent="scout-01"]')).toContainText('Needs Agent');

  const { id } = JSON.parse((await post('v1/Agent', { name: 'scout' })).text);
  await post('v1/events', events.registered({ ...scout, agentRecordId: id }));
  await expect(page.locator('[data-agent="scout-01"]')).not.toContainText(/Needs Agent|Unlinked/);
});
