import { RELEASE_OWNER } from '../mock-server/index.ts';
import { sampleKeys } from '../src/chio/mint/index.ts';
import { cardOf, test } from './support/decisions.ts';
import { expect, expectAccessible } from './support/index.ts';
import { buttonOf, press } from './support/page.ts';
import {
  deployNaming,
  drop,
  mint,
  onDisk,
  REQUIRING,
  TRUSTING,
  typeTarget,
  verdictOf,
} from './support/proofs.ts';

const YEAR_MS = 365 * 24 * 3_600_000;

const isAnswerTo = (request) => (sent) => sent.message?.parentEventId === request.eventId;

test('production waits for the very proof that its request names', async ({ page, withBus }) => {
  const { bus } = await withBus({ as: RELEASE_OWNER }, REQUIRING);
  const proof = await mint({ graphId: 'release-7' });
  const request = bus.publish(deployNaming(proof, { carried: false }));
  const card = cardOf(page, request);

  await typeTarget(card);
  await expect(card).toContainText('Proof not checked');
  await expect(buttonOf(card, 'Approve')).toBeDisabled();

  await drop(card, onDisk('other.tgz', (await mint({ graphId: 'release-6' })).archive));
  await expect(card).toContainText('Proof verified; NOT the graph named');
  await expect(buttonOf(card, 'Approve')).toBeDisabled();

  await drop(card, onDisk('named.tgz', proof.archive));
  await expect(card).toContainText('Proof verified; it is the graph named');
  await expect(card).toContainText('did:chio:release-planner');
  await expect(card).toContainText('not the deploy’s contents');
  await expect(card).toContainText('sends a bundle that you drop here to the server');
  await expectAccessible(page);

  await buttonOf(card, 'Approve').click();
  const answer = JSON.stringify((await bus.sent.waitFor(isAnswerTo(request))).message);
  expect(answer).toContain('"verdict":"verified"');
  expect(answer).toContain(proof.graphSha256);

  const again = cardOf(page, bus.publish(deployNaming(proof)));
  await expect(again).toContainText('This proof is also used by another request');
  await press(again, 'Inspect');
  await expect(verdictOf(page, 'verified')).toBeVisible();
});

test('a proof that is not required, and does not hold, is doubted beside Approve', async ({
  page,
  withBus,
}) => {
  const { bus } = await withBus({ as: RELEASE_OWNER }, TRUSTING);
  const proof = await mint();
  const card = cardOf(page, bus.publish(deployNaming(proof, { carried: false })));
  const doubt = card.locator('[data-pinned]').getByText('The proof that it names is not verified');

  await typeTarget(card);
  await expect(buttonOf(card, 'Approve')).toBeEnabled();
  await expect(doubt).toBeVisible();

  await drop(card, onDisk('named.tgz', proof.archive));
  await expect(card).toContainText('Proof verified; it is the graph named');
  await expect(doubt).toBeHidden();
});

test('a test key, or a proof that has expired by the click, approves nothing', async ({
  page,
  withBus,
}) => {
  const { witness, root } = sampleKeys();
  const { bus } = await withBus(
    { as: RELEASE_OWNER },
    {
      ...REQUIRING,
      witnessKey: [TRUSTING.witnessKey, witness.publicKey],
      rootKey: [TRUSTING.rootKey, root.publicKey],
    },
  );

  const sample = cardOf(page, bus.publish(deployNaming(await mint({ keys: undefined }))));
  await typeTarget(sample);
  await expect(sample).toContainText('Signed with a published test key');
  await expect(buttonOf(sample, 'Approve')).toBeDisabled();

  // Minted to last ten years, of which two minutes are left.
  const ageing = await mint({ nowMs: Date.now() - 10 * YEAR_MS + 120_000 });
  const card = cardOf(page, bus.publish(deployNaming(ageing)));
  await typeTarget(card);
  await expect(buttonOf(card, 'Approve')).toBeEnabled();

  await page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 121_000;
  });
  await buttonOf(card, 'Approve').click();

  await expect(card).toContainText('swarm task graph is expired');
  await expect(card).toContainText('Not sent. The proof no longer verifies.');
  await expect(buttonOf(card, 'Approve')).toBeDisabled();
  await expect(card).toHaveAttribute('data-state', 'pending');
});
