import { join } from 'node:path';
import { RELEASE_OWNER, startGrayMatter } from '../mock-server/index.ts';
import { tar, under, zip, zstd } from '../src/chio/testing/archives.ts';
import { cardOf, signIn } from './support/decisions.ts';
import { expect, expectLink, test } from './support/index.ts';
import { buttonOf, openView, press } from './support/page.ts';
import {
  deployNaming,
  drop,
  folderOnDisk,
  mint,
  onDisk,
  pickFiles,
  pickFolder,
  REQUIRING,
  reasonOf,
  TRUSTING,
  typeTarget,
  verdictOf,
} from './support/proofs.ts';

test('every way in works with the network off', async ({ page, serve }) => {
  await page.goto((await serve({ bus: true, ...TRUSTING })).at('proofs'));
  await tryEveryWayInOffline(page);
});

test('a plain-HTTP origin decides, says that it is insecure, and has every way in too', async ({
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
  await bus.sent.waitFor(({ message }) => message?.parentEventId === request.eventId);

  await openView(page, 'Settings');
  await expect(page.getByText(/Notifications cannot work.*HTTPS/)).toBeVisible();
  await expect(page.getByLabel('Notify me')).toBeDisabled();

  await openView(page, 'Proofs');
  await press(page, 'Load a sample');
  await expect(verdictOf(page, 'verified')).toContainText('This origin is insecure');

  await pickFiles(page, onDisk('replay.tgz', (await mint({ flaw: 'stale-route-plan' })).archive));
  await expect(verdictOf(page, 'rejected')).toContainText('route-plan receipt is stale');

  await tryEveryWayInOffline(page);
});

async function tryEveryWayInOffline(page) {
  const { files, archive } = await mint();
  const folder = folderOnDisk('My proof', [...files, ['.DS_Store', 'stray']]);
  const wrapped = [...under('My proof/', files), ['__MACOSX/._My proof', new Uint8Array(1)]];
  const archives = [
    onDisk('proof.ZIP', zip(wrapped)),
    onDisk('proof.tgz', archive),
    onDisk('proof.tar.gz', archive),
    onDisk('proof.tar', await tar(files)),
    onDisk('proof.tar.zst', zstd(await tar(files))),
  ];

  // The verifier's worker and the layout's.
  await expect.poll(() => page.workers().length).toBeGreaterThanOrEqual(2);
  await Promise.all(page.workers().map((worker) => worker.evaluate('0')));
  await page.context().setOffline(true);

  await pickFolder(page, folder);
  await expect(verdictOf(page, 'verified')).toContainText('My proof');
  await expect(page.locator('.react-flow').first()).toContainText('task-release');

  const loose = [...files.keys()].map((name) => join(folder, name));
  await pickFiles(page, loose);
  await expect(verdictOf(page, 'verified')).toContainText('Loose files');

  await pickFiles(page, archives);
  await expect(verdictOf(page, 'verified')).toHaveCount(archives.length);

  await drop(page.locator('#view'), folder);
  await expect(verdictOf(page, 'verified')).toHaveText([/My proof/]);

  await pickFiles(page, onDisk('notes.txt', 'not a bundle'));
  await expect(reasonOf(page)).toHaveText(
    'proof bundle has no transaction passport: the only file is notes.txt',
  );

  await press(page, 'Samples');
  await press(page, 'Load an export');
  await expect(verdictOf(page, 'verified')).toContainText('Sample: export');

  await press(page, 'Samples');
  await press(page, 'All 12 at once');
  await expect(page.getByText('1 verified, 11 rejected. 12 of 12 as pinned.')).toBeVisible();
  await press(page, 'Sample: graph-cycle');
  await expect(reasonOf(page)).toHaveText('swarm task graph cycle at task-canary');
}
