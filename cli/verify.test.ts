import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { scratchFolder } from '../server/testing/scratch.ts';
import { findKeys } from '../src/chio/keys.ts';
import { FLAWS, mintBundle, packBundle, sampleKeys } from '../src/chio/mint/index.ts';
import { under } from '../src/chio/testing/archives.ts';
import { forge, NOW } from '../src/chio/testing/forge.ts';
import { describeConformance, fixtureJson, fixturePath } from '../src/testing/fixtures.ts';
import { runMint } from './mint.ts';
import { runVerify } from './verify.ts';

const { witness, root, bundle } = sampleKeys();
const TRUST = ['--witness-key', witness.publicKey, '--root-key', root.publicKey, '--now', `${NOW}`];

async function run(command, args: string[], env = {}) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const error = vi.spyOn(console, 'error').mockImplementation(() => {});
  log.mockClear();

  const status = await command(args, env);
  const output = log.mock.calls.join('\n');
  const rows = () => output.split('\n').map((line) => JSON.parse(line));
  return { status, output, rows, warnings: error.mock.calls.join('\n') };
}

async function folderOf(options = {}, extra = {}) {
  const { files } = await mintBundle({ nowMs: NOW, ...options });
  return scratchFolder({ ...Object.fromEntries(files), ...extra });
}

afterEach(() => vi.restoreAllMocks());

describe('swarmdeck verify', () => {
  it('prints a line of JSON for each bundle, in the order given', async () => {
    const [good, bad] = [await folderOf(), await folderOf({ flaw: 'revoked-task' })];
    const { status, rows } = await run(runVerify, [bad, good, '--json', ...TRUST]);

    expect(status).toBe(1);
    expect(rows()).toEqual([
      {
        path: bad,
        verdict: 'rejected',
        reason: 'swarm task is revoked: task-canary',
        report: null,
      },
      {
        path: good,
        verdict: 'verified',
        reason: null,
        report: expect.objectContaining({ taskCount: 5 }),
      },
    ]);
  });

  it('exits with 3 for an incomplete bundle, and says what it did not check', async () => {
    const files = await forge({ 'policy.required_claims': [] });
    const partial = scratchFolder(Object.fromEntries(files));
    const { status, output } = await run(runVerify, [await folderOf(), partial, ...TRUST]);

    expect(status).toBe(3);
    expect(output).toContain(`INCOMPLETE ${partial}`);
    expect(output).toContain('Not checked: The whole swarm');
  });

  it('rejects a batch in which a bundle lost its passport, and names each bundle', async () => {
    const { files } = await mintBundle({ nowMs: NOW });
    const batch = scratchFolder(Object.fromEntries([...under('a/', files), ...under('b/', files)]));
    const verdicts = async () => {
      const { status, rows } = await run(runVerify, [batch, '--json', ...TRUST]);
      return [status, ...rows().map(({ verdict, path }) => `${verdict} ${path}`)];
    };

    rmSync(join(batch, 'b', 'transaction-passport.json'));
    expect(await verdicts()).toEqual([1, `verified ${batch}/a`, `rejected ${batch}/b`]);

    rmSync(join(batch, 'b'), { recursive: true });
    expect(await verdicts()).toEqual([0, `verified ${batch}/a`]);

    symlinkSync(await folderOf({ flaw: 'revoked-task' }), join(batch, 'c'));
    expect(await verdicts()).toEqual([1, `verified ${batch}/a`, `rejected ${batch}/c`]);
  });

  it('follows a link to a file, except in an export', async () => {
    const [plain, exported] = [await folderOf(), await folderOf({ exported: true })];
    for (const folder of [plain, exported]) symlinkSync('task-graph.json', join(folder, 'link'));
    const { rows } = await run(runVerify, [plain, exported, '--json', ...TRUST]);

    expect(rows().map(({ reason }) => reason)).toEqual([
      null,
      'proof room bundle: unsupported proof bundle file type: link',
    ]);
  });

  it('takes an export’s signer from its flag or its variable, and from nowhere else', async () => {
    const args = [await folderOf({ exported: true }), ...TRUST];
    const env = { CHIO_PROOF_ROOM_TRUSTED_BUNDLE_SIGNER_KEYS: bundle.publicKey };

    expect((await run(runVerify, [...args, '--bundle-key', bundle.did])).status).toBe(0);
    expect((await run(runVerify, args, env)).status).toBe(0);
    expect((await run(runVerify, args)).output).toContain(`Signer:   ${bundle.publicKey} (bundle)`);
  });

  it('takes an archive, or the passport for its folder, and warns of test keys', async () => {
    const { files } = await mintBundle({ nowMs: NOW });
    const archive = join(scratchFolder({ 'a.TGZ': await packBundle(files) }), 'a.TGZ');
    const passport = join(await folderOf(), 'transaction-passport.json');
    const { status, warnings } = await run(runVerify, [archive, passport, ...TRUST]);

    expect(status).toBe(0);
    expect(warnings).toContain('is a published test key');
  });

  it('takes keys from Chio’s environment variables, in any spelling', async () => {
    const { status } = await run(runVerify, [await folderOf(), '--now', '2027-01-15T08:00:01Z'], {
      CHIO_SWARM_TRUSTED_WITNESS_KEYS: ` ${root.publicKey} , 0x${witness.publicKey.toUpperCase()}`,
      CHIO_TRANSACTION_TRUSTED_ROOT_KEYS: root.did,
    });
    expect(status).toBe(0);
  });

  it('trusts nothing by default, the sample keys included', async () => {
    const { status, rows } = await run(runVerify, [await folderOf(), '--json']);

    expect(status).toBe(1);
    expect(rows()[0].reason).toBe('trusted transaction root keys missing');
  });

  it('keeps a bundle’s text from forging a line of output', async () => {
    const files = await forge({ 'graph.schema': 'x\nVERIFIED \u001b[2K' });
    const { output } = await run(runVerify, [scratchFolder(Object.fromEntries(files)), ...TRUST]);

    expect(output).toContain('schema: x\\u{a}VERIFIED \\u{1b}[2K');
    expect(output).not.toMatch(/^VERIFIED/m);
  });

  it.each([
    [[], 'Name a bundle'],
    [['no-such-bundle'], 'no-such-bundle: no such file or folder'],
    [['.', '--trust'], "Unknown option '--trust'. See swarmdeck verify --help."],
    [['.', '--root-key', 'abc'], '--root-key is no public key: it has 3 hex digits, not 64'],
    [['.', '--now', 'yesterday'], '--now: Expected milliseconds'],
  ])('calls %j wrong usage', async (args, message) => {
    await expect(run(runVerify, args)).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining(message),
    });
  });
});

describe('swarmdeck mint', () => {
  it('writes a valid bundle, its keys, and negatives that fail as pinned', async () => {
    const folder = join(scratchFolder(), 'samples');
    await run(runMint, [folder, '--with-negatives']);

    const { candidates } = findKeys(readFileSync(join(folder, 'keys.env'), 'utf8'));
    const trust = candidates.flatMap(({ role, key }) => [`--${role}-key`, key]);
    const { output } = await run(runVerify, [folder, ...trust]);

    expect(output.match(/^VERIFIED .*/gm)).toEqual([`VERIFIED ${join(folder, 'valid')}`]);
    expect(output.match(/This is the result pinned beside it/g)).toHaveLength(FLAWS.length);
  });

  it('writes an export that verifies with the command that it prints', async () => {
    const folder = join(scratchFolder(), 'samples');
    const minted = await run(runMint, [folder, '--export']);
    const { status, output } = await run(
      runVerify,
      minted.output.split('swarmdeck verify ')[1].split(' '),
    );

    expect(status).toBe(0);
    expect(output).toContain('Signed manifest; 12 of 12 negative cases fail as stated');
    expect(output).toContain('Not proven: The proof package’s own signatures');
  });

  it('replaces nothing', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'keys.env'), 'mine');

    await expect(run(runMint, [folder])).rejects.toThrow('is not empty');
    expect(readFileSync(join(folder, 'keys.env'), 'utf8')).toBe('mine');
  });
});

describeConformance('swarmdeck verify on Chio’s own fixtures', () => {
  it('meets the pinned result of all 13', async () => {
    const pinned = fixtureJson('chio', 'expected.json')['graph-cycle'];
    const { output } = await run(runVerify, [fixturePath('chio'), `--now=${pinned.nowUnixMs}`], {
      CHIO_SWARM_TRUSTED_WITNESS_KEYS: pinned.trustedWitnessKeys.join(),
      CHIO_TRANSACTION_TRUSTED_ROOT_KEYS: pinned.trustedTransactionRootKeys.join(),
    });

    expect(output.match(/This is the result pinned beside it/g)).toHaveLength(13);
  });
});
