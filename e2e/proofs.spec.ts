import { treePlan } from '../src/chio/mint/index.ts';
import { under, zip } from '../src/chio/testing/archives.ts';
import { forge, KEYS, STRANGER } from '../src/chio/testing/forge.ts';
import { expect, expectAccessible, test } from './support/index.ts';
import { downloaded, press, sidewaysOverflow } from './support/page.ts';
import {
  BUNDLE_SIGNER,
  drop,
  folderOnDisk,
  mint,
  onDisk,
  pickFiles,
  pickFolder,
  ROOT,
  reasonOf,
  TRUSTING,
  verdictOf,
  WITNESS,
} from './support/proofs.ts';

async function trustOffered(page, role: string, name = '') {
  await press(page, `Trust ${role} key…`);
  await page.getByLabel('I have checked this key elsewhere').check();
  await page.getByRole('dialog').getByLabel('Name').fill(name);
  await press(page, 'Trust key');
}

async function startPrinting(page) {
  await page.emulateMedia({ media: 'print' });
  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  await expect(page.locator('#view')).toBeHidden();
}

test('a good bundle verifies, and a bad one shows where and why it fails', async ({
  page,
  serve,
}) => {
  await page.goto((await serve({ bus: true })).at('proofs'));
  await press(page, 'Load a sample');

  await expect(verdictOf(page, 'verified')).toContainText('published test key');
  await expect(page.getByText('What Chio does not prove')).toBeVisible();
  expect(JSON.parse(await downloaded(page, 'Save report'))).toMatchObject({
    verdict: 'verified',
    timeChosenByReviewer: false,
    report: { schema: 'chio.swarm.authority-verifier-report.v1', taskCount: 5 },
  });

  const changes = page.getByRole('table', { name: 'What this hop changes' });
  await expect(changes).toContainText(/ci \/ \*.*40 calls.*ci \/ build.*3 calls\s*Narrowed/);
  await expect(changes).toContainText(/billing \/ refund.*Dropped/);

  await press(page.locator('.react-flow'), 'task-canary');
  await expect(page.getByText('mcp://canary-runner')).toBeVisible();
  await press(page, 'Hop 2 of 2');
  await expect(changes).toContainText('domain_exact "eu.shop.example"');

  await press(page.locator('.react-flow'), 'join-checks');
  await expect(page.getByRole('table', { name: 'Parents of the join' })).toContainText('task-test');
  await press(page, 'Budget');
  await expect(page.getByRole('table', { name: /terminal rollup/ })).toContainText('Equal');
  await expectAccessible(page);

  await press(page, 'Samples');
  await press(page, 'A task was revoked');

  await expect(reasonOf(page)).toHaveText('swarm task is revoked: task-canary');
  await expect(page.locator('[data-outcome="failed"]')).toHaveText('Revocation epoch: failed');
  await expect(page.locator('[data-check="witness-chains"]')).toContainText('not run');
  await expect(page.getByRole('heading', { name: 'Task graph, unverified' })).toBeVisible();
  await expect(page.locator('[data-fault="revoked"]')).toContainText('task-canary');
  await expect(page.locator('#view .text-good')).toHaveCount(0);

  await press(page, 'revocation-epoch.json');
  await expect(page.getByRole('dialog')).toContainText(/"revokedTaskIds": \[\s*"task-canary"/);
});

test('a stranger is trusted only by deliberate steps, until removed', async ({ page, serve }) => {
  const archive = onDisk('proof.tgz', (await mint()).archive);
  const deck = await serve({
    bus: true,
    rootKey: KEYS.root.publicKey,
    witnessKey: KEYS.witness.publicKey,
  });

  await page.goto(deck.at('activity'));
  await drop(page.locator('#view'), archive);
  await expect(reasonOf(page)).toHaveText('transaction passport signer is not trusted');
  await expect(verdictOf(page, 'rejected')).toContainText('it may be genuine or not');

  await press(page, 'Trust root key…');
  await expect(page.getByRole('dialog')).toContainText(ROOT);
  await expect(page.getByRole('button', { name: 'Trust key' })).toBeDisabled();
  await page.getByLabel('I have checked this key elsewhere').check();
  await page.getByRole('dialog').getByLabel('Name').fill('Release root');
  await press(page, 'Trust key');
  await expect(reasonOf(page)).toHaveText('swarm task graph issuer is not trusted: sample-release');
  await expectAccessible(page);

  await press(page, 'Keys');
  await page.getByLabel('Import keys').setInputFiles(onDisk('trust.toml', `ci = "${WITNESS}"`));
  await expect(page.getByRole('button', { name: 'Trust 0 keys' })).toBeDisabled();
  await page.getByLabel('Role').selectOption('witness');
  await press(page, 'Trust 1 key');
  await press(page, 'Done');
  await expect(verdictOf(page, 'verified')).toBeVisible();

  await page.goto(deck.at('settings'));
  expect(JSON.parse(await downloaded(page, 'Export keys')).keys).toEqual(
    expect.arrayContaining([
      { role: 'root', key: ROOT, name: 'Release root' },
      { role: 'witness', key: WITNESS, name: 'ci' },
    ]),
  );

  await press(page, 'Remove root key Release root');
  await drop(page.locator('#view'), archive);
  await expect(reasonOf(page)).toHaveText('transaction passport signer is not trusted');
});

test('altered, expired, sample-signed and incomplete bundles each read differently', async ({
  page,
  serve,
}) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto((await serve({ bus: true, ...TRUSTING })).at('proofs'));

  const { files } = await mint();
  const route = new TextDecoder().decode(files.get('route-test.json'));
  const onWindows = [...files, ['route-test.json', route.replaceAll('\n', '\r\n')]];

  await pickFolder(page, folderOnDisk('resaved', onWindows));
  await expect(page.locator('[data-kind="altered"]')).toContainText(
    'route-test.json was saved again after signing: its line ends were changed',
  );
  await expect(page.getByRole('figure', { name: 'Task graph' })).toContainText('task-deploy');
  expect(await sidewaysOverflow(page)).toBe(0);

  await press(page, 'Samples');
  await press(page, 'Load a sample');
  await expect(verdictOf(page, 'verified')).toBeVisible();
  await pickFiles(page, onDisk('sample.tgz', (await mint({ keys: undefined })).archive));
  await expect(page.locator('[data-kind="untrusted"]')).toBeVisible();

  await pickFolder(page, folderOnDisk('partial', await forge({ 'policy.required_claims': [] })));
  await trustOffered(page, 'root');
  await expect(verdictOf(page, 'incomplete')).toContainText('This is not a pass');
  await expect(page.locator('pre')).toContainText(`ROOT_KEYS=${KEYS.root.publicKey}`);
  await expect(page.locator('#view .text-good')).toHaveCount(0);
  await expectAccessible(page);

  await pickFiles(page, onDisk('old.tgz', (await mint({ nowMs: Date.UTC(2001, 0) })).archive));
  await expect(page.locator('[data-kind="expired"]')).toContainText('swarm task graph is expired');
  await page.getByLabel('Verify as of').fill('2002-03-04T05:06:07');
  await press(page, 'Use this time');
  await expect(verdictOf(page, 'verified')).toContainText('As of 2002-03-04 05:06:07 UTC');

  await startPrinting(page);
  await expect(page.getByRole('article')).toContainText(
    new RegExp(`Bundle digest[0-9a-f]{64}.*2002-03-04 05:06:07 UTC, chosen.*${ROOT}.*${WITNESS}`),
  );
});

test('an export verifies once its signer is trusted, with its negative cases under it', async ({
  page,
  serve,
}) => {
  const { files, archive } = await mint({ exported: true });
  const deck = await serve({ bus: true, witnessKey: WITNESS, rootKey: ROOT });
  await page.goto(deck.at('proofs'));

  await pickFolder(page, folderOnDisk('export', files));
  await expect(page.locator('[data-outcome="failed"]')).toContainText('Manifest signature');
  await trustOffered(page, 'bundle', 'Exporter');

  await expect(page.locator('[data-verdict]')).toHaveText([/Verified.*signed its manifest/]);
  await expect(page.locator('[data-check="stored-report"]')).toContainText('no fault found');
  await expect(page.locator('[data-negative="failed as stated"]')).toHaveCount(12);
  await expect(page.getByText('The proof package’s own signatures')).toBeVisible();
  await expectAccessible(page);

  await press(page, 'Keys');
  await page.getByLabel('Add public keys').fill(BUNDLE_SIGNER.match(/.{8}/g).join(' '));
  await page.getByLabel('Role').selectOption('bundle');
  await press(page, 'Trust 1 key');
  await expect(page.getByRole('list', { name: 'Trusted keys' })).toContainText(
    'Bundle signer Exporter',
  );

  const fromPowerShell = Buffer.from(`\ufeff${STRANGER.publicKey}\r\n`, 'utf16le');
  await page.getByLabel('Import keys').setInputFiles(onDisk('key.txt', fromPowerShell));
  await expect(page.getByRole('group', { name: /^Key / })).toContainText(STRANGER.publicKey);

  await page.reload();
  await pickFiles(page, onDisk('export.tgz', archive));
  await expect(page.locator('[data-verdict]')).toHaveText([/Verified.*export\.tgz/]);

  await pickFiles(page, onDisk('noted.zip', zip([...files, ['Read me.txt', new Uint8Array(1)]])));
  await expect(verdictOf(page, 'verified')).toContainText('reader would refuse this archive');
});

test('large bundles and batches can be reviewed', async ({ page, serve }) => {
  await page.goto((await serve({ bus: true, ...TRUSTING })).at('proofs'));

  await test.step('long work can be cancelled, and a large graph opens folded', async () => {
    const archive = onDisk('large.tgz', (await mint({ plan: treePlan(400) })).archive);

    // Pressed from within the page the moment it shows, so that no machine is too fast for this.
    await page.evaluate(() => {
      const watcher = new MutationObserver(() => {
        const cancel = document.querySelector('progress ~ button');
        if (!cancel) return;

        watcher.disconnect();
        cancel.click();
      });
      watcher.observe(document.body, { childList: true, subtree: true });
    });

    await pickFiles(page, archive);
    await expect(page.getByText('Cancelled.')).toBeVisible();
    await expect(page.locator('[data-verdict]')).toHaveCount(0);

    await pickFiles(page, archive);
    await expect(verdictOf(page, 'verified')).toContainText('400 tasks');
    await expect(page.getByText(/of 401 folded/)).toBeVisible();
  });

  await test.step('a batch shows every bundle, marks a loop in sight, and prints legibly', async () => {
    const { files } = await mint();
    const batch = [
      ...under('good/', files),
      ...under('loop/', (await mint({ flaw: 'graph-cycle' })).files),
      ...under('torn/', files).filter(([path]) => !path.endsWith('passport.json')),
    ];

    await pickFolder(page, folderOnDisk('batch', batch));
    await expect(page.getByText('1 verified, 2 rejected.')).toBeVisible();

    await press(page, 'batch/loop');
    await expect(page.locator('.react-flow').first()).toContainText(
      /task-deploy\s*again: this closes a loop/,
    );
    const edge = page.locator('[aria-label="task-canary to task-deploy: refused"]');
    await expect(async () => {
      const frame = await page.locator('.react-flow').first().boundingBox();
      const { x, y, width, height } = await edge.boundingBox();

      expect(Math.min(x - frame.x, y - frame.y)).toBeGreaterThan(0);
      expect(x + width).toBeLessThan(frame.x + frame.width);
      expect(y + height).toBeLessThan(frame.y + frame.height);
    }).toPass({ timeout: 5000 });

    await press(page, 'All 3 verdicts');
    await startPrinting(page);
    await expect(page.getByRole('button')).toHaveCount(0);
    await expect(page.getByRole('article').getByText(/no transaction passport/)).toHaveCSS(
      'color',
      'rgb(0, 0, 0)',
    );
  });
});
