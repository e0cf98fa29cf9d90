import { events, RELEASE_OWNER, startGrayMatter } from '../mock-server/index.ts';
import { sampleKeys } from '../src/chio/mint/index.ts';
import { cardOf, signIn, test } from './support/decisions.ts';
import { expect, expectAccessible, expectLink } from './support/index.ts';
import { buttonOf, openView, press } from './support/page.ts';
import { drop, mint, onDisk, pickFiles, TRUSTING, verdictOf } from './support/proofs.ts';

const REQUIRING = { ...TRUSTING, guardrails: { requireProof: true } };
const YEAR_MS = 365 * 24 * 3_600_000;

function deployNaming({ graphId, graphSha256, archive }, { carried = true } = {}) {
  const archiveBase64 = carried ? Buffer.from(archive).toString('base64') : undefined;
  const proofBundle = { graphId, graphSha256, archiveBase64 };

  return events.deployRequest({ environment: 'production', data: { proofBundle } });
}

const typeTarget = (card) => card.getByLabel('Type the target').fill('shop.acme.example');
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

test('on a plain-HTTP origin it starts, verifies and decides, and says that it is insecure', async ({
  keep,
  openInsecure,
}) => {
  const bus = await keep(startGrayMatter({ requireSignIn: true }));
  const page = await openInsecure('decisions', { graymatter: bus.url, ...REQUIRING });

  await signIn(page, RELEASE_OWNER);
  await expectLink(page, 'graymatter');

  const request = bus.publish(deployNaming(await mint()));
  await typeTarget(cardOf(page, request));
  await buttonOf(cardOf(page, request), 'Approve').click();
  await bus.sent.waitFor(isAnswerTo(request));

  await openView(page, 'Proofs');
  await press(page, 'Load a sample');
  await expect(verdictOf(page, 'verified')).toContainText('This origin is insecure');

  await pickFiles(page, onDisk('replay.tgz', (await mint({ flaw: 'stale-route-plan' })).archive));
  await expect(verdictOf(page, 'rejected')).toContainText('route-plan receipt is stale');
});
