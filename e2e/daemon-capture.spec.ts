import { serveCapture } from '../src/sources/swarmd/testing/capture.ts';
import { fixtureJson, fixturePath, hasFixtures } from '../src/testing/fixtureFiles.ts';
import { expect, test } from './support/index.ts';
import { openView } from './support/page.ts';

// Each worker loads the file again, and once is enough.
if (!hasFixtures && !process.env.TEST_WORKER_INDEX) {
  console.warn("Skipped the daemon's capture: the fixtures are not beside this checkout.");
}

test.skip(!hasFixtures, 'the conformance fixtures are not beside this checkout');

const dollars = (amount: number) => `$${amount.toFixed(2)}`;

test("what a real daemon's capture holds can be read off the page", async ({
  page,
  keep,
  serve,
}) => {
  const expected = fixtureJson('swarmd', 'expected.json');
  const daemon = await keep(serveCapture(fixturePath('swarmd'), expected.asOf.seq));
  const deck = await serve({ swarmd: daemon.url, now: expected.asOf.now });

  /** Each such element's id and state. */
  const read = (attribute: string) =>
    page
      .locator(`[${attribute}]`)
      .evaluateAll(
        (found, name) =>
          Object.fromEntries(found.map((at) => [at.getAttribute(name), at.dataset.state ?? null])),
        attribute,
      );

  const ids = async (attribute: string) => Object.keys(await read(attribute)).sort();

  const idsIn = async (attribute: string, state: string) =>
    Object.entries(await read(attribute)).flatMap(([id, found]) =>
      found === state ? Number(id) : [],
    );

  await page.goto(deck.at('sessions'));
  await expect(page.locator('[data-session]')).toHaveCount(expected.sessions.length);

  const running = [];
  const refused = [];

  for (const { id, title, state, costUsd, toolCalls } of expected.sessions) {
    const session = page.locator(`[data-session="${id}"]`);
    await expect(session).toHaveAttribute('data-state', state);
    await expect(session).toContainText(dollars(costUsd));

    await session.getByRole('link', { name: title }).click();
    await expect(page.locator('[data-call]')).toHaveCount(toolCalls);
    running.push(...(await idsIn('data-call', 'running')));
    refused.push(...(await idsIn('data-call', 'refused')));
    await page.goBack();
  }

  expect(running).toEqual(expected.toolCallsStillOpenSeqs);
  expect(refused).toEqual(expected.toolCallsNeverCompleted.map(({ seq }) => seq));

  await openView(page, 'Workspace');
  await expect(page.locator('[data-spend="total"]')).toHaveText(
    `Total: ${dollars(expected.pricedCostUsd)}`,
  );

  expect(await read('data-claim')).toEqual(expected.claims);
  expect(await ids('data-resource')).toEqual(expected.resourcesHeld);
  expect(await ids('data-process')).toEqual(expected.processesLive);

  await expect(page.locator('[data-incident]')).toHaveCount(expected.incidents.total);
  expect(await idsIn('data-incident', 'open')).toHaveLength(expected.incidents.open);
  expect(await idsIn('data-incident', 'acknowledged')).toEqual(expected.incidents.ackedSeqs);

  await expect.poll(() => ids('data-pull-request')).toEqual(expected.openPRs.map(String).sort());

  for (const [gate, verdict] of Object.entries(expected.gates)) {
    await expect(page.locator(`[data-gate="${gate}"]`)).toHaveAttribute(
      'data-state',
      verdict ?? 'none',
    );
  }
});
