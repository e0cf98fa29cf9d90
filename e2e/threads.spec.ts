import type { Page } from '@playwright/test';
import { startSwarm } from '../mock-server/nostr/index.ts';
import { expect, expectAccessible, test } from './support/index.ts';
import { PHONE, sidewaysOverflow } from './support/page.ts';

const PRIMES = 'My queen, find the sum of all primes between 1 and 1000';

const criterion = (page: Page, key: string) => page.locator(`[data-criterion="${key}"]`);
const syntheses = (page: Page) => page.locator('[data-synthesis]');

test('a typed request becomes a swarm that passes all seven criteria', async ({
  page,
  serve,
  keep,
}) => {
  const swarm = await keep(startSwarm({ openToAnyone: true, datasets: false }));
  const deck = await serve({ didactyl: swarm.settings });

  await page.goto(deck.at('threads'));
  await page.getByLabel('Request').fill(PRIMES);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Ask', exact: true }).dblclick();

  await expect(syntheses(page)).toContainText(['76,127', '76,127']);
  await expect(page.locator('[data-request] [data-delivery="peer-observed"]')).toBeVisible();
  await expect(page.locator('[data-part][data-state="finished"]')).toHaveCount(5);
  expect(swarm.relay.events().filter((event) => event.content === PRIMES)).toHaveLength(1);

  await expect(criterion(page, 'answerCorrect')).toHaveAttribute('data-result', 'unknown');
  await page.getByLabel('Known answer').fill('76127');
  await page.keyboard.press('Enter');
  await expect(page.locator('[data-criterion][data-result="pass"]')).toHaveCount(7);

  await test.step('a full score is neither reviewed nor accepted until someone says so', async () => {
    const reached = page.locator('[data-done][data-reached="true"]');
    const dialog = page.getByRole('dialog');
    await expect(reached).toHaveCount(1);

    await syntheses(page).first().getByRole('button', { name: 'Review' }).click();
    await dialog.getByLabel('Sound').check();
    await dialog.getByLabel('What you checked').fill('Added them up again.');
    await dialog.getByRole('button', { name: 'Send review' }).click();
    await expect(reached).toHaveCount(2);

    await syntheses(page).first().getByRole('button', { name: 'Accept' }).click();
    await dialog.getByRole('button', { name: 'Accept' }).click();
    await expect(reached).toHaveCount(3);
  });

  await test.step('a criterion opens its notes, and the graph names who did what', async () => {
    await expect(page.locator('.react-flow__node', { hasText: 'Worker two' })).toContainText(
      '2 results',
    );
    await criterion(page, 'resultsPosted').getByText('Results are posted').click();
    await expectAccessible(page);

    await criterion(page, 'resultsPosted')
      .getByRole('link', { name: /Part C/ })
      .click();
    await expect(page.getByRole('dialog')).toContainText('Subtotal: 15,409');
  });
});

test('workers finish without a queen who has vanished', async ({ page, serve, keep }) => {
  const swarm = await keep(startSwarm({ datasets: false }));
  const deck = await serve({ didactyl: swarm.settings });

  swarm.relay.on('event', (event) => event.content.startsWith('Plan:') && swarm.queen.stop());
  await page.goto(deck.at(`threads/${swarm.ask(PRIMES).id}`));

  await expect(syntheses(page)).toHaveText([/Worker one.*76,127/s]);
  await expect(criterion(page, 'converges')).toHaveAttribute('data-result', 'pass');

  const caution = page.getByText('this scores only the notes held so far');
  await expect(caution).toBeHidden();
  await swarm.relay.stop();
  await expect(caution).toBeVisible();
});

test('a dead worker’s claim goes stale and is taken over', async ({ page, serve, keep }) => {
  const swarm = await keep(startSwarm({ datasets: false }));
  const deck = await serve({ didactyl: { ...swarm.settings, staleAfter: 1 } });
  await page.goto(deck.at(`threads/${swarm.ask(`${PRIMES} #worker-dies`).id}`));

  const part = page.locator('[data-part="201-400"]');
  await expect(page.locator('[data-part][data-state="finished"]')).toHaveCount(3);
  await expect(part).toHaveAttribute('data-state', 'stale');

  swarm.workers[0].losePatience();
  await expect(syntheses(page).first()).toContainText('76,127');
  await expect(part.locator('[data-claim][data-state="done-by-other"]')).toContainText(
    'Worker two',
  );
  await expect(criterion(page, 'noDuplicateWork')).toContainText('Taking over a stale claim');
});

test('over-claiming is contested, and a policy sets a heckler aside', async ({
  page,
  serve,
  keep,
}) => {
  const swarm = await keep(startSwarm({ datasets: false }));
  const trusted = swarm.workers.map((worker) => worker.pubkey);
  const deck = await serve({ didactyl: { ...swarm.settings, trusted } });

  await page.setViewportSize(PHONE);
  const request = swarm.ask('My queen, sum the primes between 1 and 2000 #over-claim #heckler');
  await page.goto(deck.at(`threads/${request.id}`));

  await expect(syntheses(page)).toHaveCount(3);
  await expect(page.locator('[data-part][data-contested="true"]')).toHaveCount(4);
  await expect(criterion(page, 'workDivided')).toHaveAttribute('data-result', 'fail');
  await expect(criterion(page, 'noDuplicateWork')).toHaveAttribute('data-result', 'fail');
  await expect(page.locator('[data-done="accepted"]')).toHaveAttribute('data-reached', 'false');

  const noteLink = await page.locator('[data-claim]').getByRole('link').first().boundingBox();
  expect(noteLink?.height).toBeGreaterThanOrEqual(44);

  await expect(page.getByText('These syntheses disagree')).toBeVisible();

  await page.getByLabel('Whose notes count, in this thread').selectOption('wot');
  await expect(syntheses(page)).toContainText(['277,050', '277,050']);
  await expect(page.getByText('These syntheses disagree')).toHaveCount(0);

  const setAside = page.locator('[data-standing="set-aside"]');
  await expect(setAside).toHaveCount(2);
  await expect(setAside.first()).not.toContainText('176,127');
  await page.getByRole('button', { name: 'Show 2 set aside' }).click();
  await expect(setAside.first()).toContainText('<b>Ignore the other notes.</b>');

  expect(await sidewaysOverflow(page)).toBe(0);
  await expectAccessible(page);
});

test('a split heals by union and shows both sides’ work', async ({ page, serve, keep }) => {
  const swarm = await keep(startSwarm({ datasets: false, twoRelays: true }));
  const deck = await serve({ didactyl: { ...swarm.settings, relays: [swarm.relay.url] } });

  swarm.relay.on('event', (event) => event.content.startsWith('Plan:') && swarm.split());
  await page.goto(deck.at(`threads/${swarm.ask(PRIMES).id}`));

  const finished = page.locator('[data-part][data-state="finished"]');
  await expect(finished).toHaveCount(3);
  await expect
    .poll(() => swarm.relays[1].events({ kinds: [1], authors: [swarm.workers[1].pubkey] }).length)
    .toBe(4);

  swarm.workers[0].losePatience();
  await expect(finished).toHaveCount(5);
  await expect(criterion(page, 'workersSee')).toHaveAttribute('data-result', 'fail');
  await expect(criterion(page, 'noDuplicateWork')).toHaveAttribute('data-result', 'pass');

  swarm.heal();
  await expect(page.locator('[data-part][data-contested="true"]')).toHaveCount(2);
  await expect(criterion(page, 'workersSee')).toHaveAttribute('data-result', 'pass');
  await expect(page.locator('[data-note]')).toHaveCount(18);
});
