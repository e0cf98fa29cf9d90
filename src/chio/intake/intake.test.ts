import { randomBytes } from 'node:crypto';
import { gzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { utf8 } from '../crypto/digest.ts';
import { examine, verdictOn } from '../examine.ts';
import { failureCode } from '../failureCodes.ts';
import { mintBundle } from '../mint/index.ts';
import { overlappingZip, tar, tgz, under, zip, zstd, zstdBomb } from '../testing/archives.ts';
import { forge, NOW, rewrite, TRUST } from '../testing/forge.ts';
import { reasonOf } from '../verdict.ts';
import { findBundles, inputFile } from './findBundles.ts';
import { LIMITS } from './limits.ts';
import { meetsPin } from './pin.ts';

const good = await forge();
const revoked = await forge({ 'epoch.revokedTaskIds': ['task-test'] });
const SKIPPABLE_FRAME = [0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0, 0, 0, 0, 0];
const junk = utf8('junk');

const find = (files) => findBundles([...files].map(([path, bytes]) => inputFile({ path, bytes })));

async function outcomes(files) {
  const results = (await find(files)).map(async (bundle) => {
    const { verdict } = await verdictOn(bundle, TRUST);
    return [bundle.path, reasonOf(verdict) ?? verdict.verdict];
  });
  return Object.fromEntries(await Promise.all(results));
}

const outcome = async (name: string, bytes) =>
  Object.values(await outcomes([[name, await bytes]])).join();

const fromMac = [
  ...under('My proof (1)/', good),
  ['My proof (1)/.DS_Store', junk],
  ['My proof (1)/._task-graph.json', junk],
  ['__MACOSX/My proof (1)/._transaction-passport.json', junk],
];

describe('a bundle as people send it', () => {
  it('is found among loose files, or in a wrapper folder with strays', async () => {
    expect(await outcomes(good)).toEqual({ '': 'verified' });
    expect(await outcomes(fromMac)).toEqual({ 'My proof (1)': 'verified' });
  });

  it.each([
    ['a.zip', () => zip([['My proof (1)/', new Uint8Array()], ...fromMac])],
    ['A.TGZ', () => tgz(fromMac)],
    ['a.Tar.Gz', () => tgz(under('./', good))],
    ['a.tar', () => tar(under('a/b/', good), [{ name: 'a/', type: 'directory' }])],
    ['a.tar.zst', async () => zstd(await tar(good))],
    [
      'from-pzstd.tar.zst',
      async () => Uint8Array.from([...SKIPPABLE_FRAME, ...zstd(await tar(good))]),
    ],
    ['from-powershell.zip', () => zip(under('proof\\', good))],
    ['unpacked-by-the-browser.tar.gz', () => tar(good)],
    ['download', () => tgz(good)],
    ['ci-artifact.zip', async () => zip([['proof.tgz', await tgz(good)]])],
  ])('is found in %s', async (name, pack) => {
    expect(await outcome(name, pack())).toBe('verified');
  });

  it('is not read past its own folder', async () => {
    const video = {
      path: 'talk.mp4',
      size: 2 ** 40,
      read: () => Promise.reject(new Error('read')),
    };
    const offered = under('proof/', good).map(([path, bytes]) => inputFile({ path, bytes }));

    expect(await findBundles([video, ...offered])).toMatchObject([{ path: 'proof' }]);
  });

  it('is still drawn when its digests fail', async () => {
    const files = await forge({ files: rewrite('task-graph.json', (text) => `\ufeff${text}`) });
    const { verdict, swarm, signers } = await examine({ files }, TRUST);

    expect(verdict.verdict).toBe('rejected');
    expect(swarm.graph.record.nodes).toHaveLength(5);
    expect(signers.map(({ role }) => role)).toEqual(['root', 'witness']);
  });
});

describe('a note', () => {
  const notesOn = async (files) => (await find(files))[0].notes;

  it('says that Chio would refuse an archive for a name, which changes no verdict', async () => {
    const files = [...good, ['Read me.txt', junk]];

    expect(await outcome('a.zip', zip(files))).toBe('verified');
    expect(await notesOn(files)).toEqual([]);
    expect(await notesOn([['a.zip', zip(files)]])).toEqual([
      expect.stringContaining('would refuse this archive, because the name “Read me.txt”'),
    ]);
  });

  it.each([
    ['“more.tgz” lies inside this bundle', () => [...good, ['more.tgz', junk]]],
    [
      'no manifest.json',
      () => forge({ files: rewrite('manifest.json', () => null) }, { exported: true }),
    ],
    [
      'names a different passport',
      () =>
        forge(
          { files: rewrite('transaction-passport.json', (text) => `${text} `) },
          { exported: true },
        ),
    ],
  ])('says "%s"', async (note, files) => {
    expect(await notesOn(await files())).toEqual([expect.stringContaining(note)]);
  });
});

describe('many bundles', () => {
  it('each get a verdict, even beside an unreadable archive', async () => {
    const files = [...under('a/', good), ['b.tgz', await tgz(revoked)], ['c.zip', junk]];

    expect(await outcomes(files)).toEqual({
      a: 'verified',
      'b.tgz': 'swarm task is revoked: task-test',
      'c.zip': 'proof archive c.zip is not a zip, tar, gzip or Zstandard file',
    });
  });

  it('include one whose passport is gone', async () => {
    const broken = [...good].filter(([path]) => path !== 'transaction-passport.json');

    expect(await outcomes([...under('a/', good), ...under('b/', broken)])).toEqual({
      a: 'verified',
      b: `proof bundle has no transaction passport: no transaction-passport.json among ${broken.length} files`,
    });
  });

  it('include one that lies inside another', async () => {
    expect(await outcomes([...good, ...under('more/x/', revoked)])).toEqual({
      '': 'verified',
      'more/x': 'swarm task is revoked: task-test',
    });
  });

  it('leave out only an export’s own negative cases', async () => {
    const { files } = await mintBundle({ nowMs: NOW, exported: true });
    const passportless = [...files].filter(
      ([path]) => !/^(roots\/)?transaction-passport/.test(path),
    );

    expect(await outcomes([...under('a/', files), ...under('b/', passportless)])).toEqual({
      a: 'verified',
      b: expect.stringContaining('has no transaction passport'),
    });
  });

  it('include one that is pinned and absent, which never meets its pin', async () => {
    const pins = { a: { verdict: 'verified' }, b: { verdict: 'rejected' } };
    const files = [
      ['one/a.tgz', await tgz(under('wrapper/', good))],
      ['one/expected.json', utf8(JSON.stringify(pins))],
      ...under('two/b/', good),
    ];
    expect(await outcomes(files)).toEqual({
      'one/a.tgz/wrapper': 'verified',
      'one/b': 'pinned proof bundle is absent: b',
      'two/b': 'verified',
    });

    const [archived, absent, unpinned] = await find(files);
    expect([archived.pin.verdict, unpinned.pin]).toEqual(['verified', undefined]);
    expect(meetsPin((await verdictOn(absent, TRUST)).verdict, absent.pin)).toBe(false);
  });

  it('are compared with the results pinned beside them', async () => {
    const pins = {
      a: { verdict: 'rejected', reason: 'swarm task is revoked' },
      b: { verdict: 'rejected', failureCode: 'proof-room.negative.swarm-task-graph-is-expired' },
      c: { verdict: 'verified' },
    };
    const found = await find([
      ...['a/', 'b/', 'c/'].flatMap((folder) => under(folder, revoked)),
      ['expected.json', utf8(`\ufeff${JSON.stringify(pins)}`)],
    ]);
    const { verdict } = await verdictOn(found[0], TRUST);

    expect(found.map(({ pin }) => meetsPin(verdict, pin))).toEqual([true, false, false]);
  });

  it('share Chio’s failure codes', () => {
    expect(failureCode('invalid evidence graph artifact: cyclic evidence graph: ab')).toBe(
      'proof-room.negative.cyclic-evidence-graph',
    );
  });
});

describe('an archive', () => {
  const withMember = (name: string) => tar([...good, [name, junk]]);
  const link = { os: 3, attrs: 0o120777 << 16 };

  it.each([
    ['proof archive member path /etc/a is not portable', () => withMember('/etc/a')],
    ['proof archive member path ../a is unsafe', () => zip([...under('a/', good), ['../a', junk]])],
    ['task-graph.json appears twice', () => withMember('./task-graph.json')],
    ['differs from task-graph.json only in letter case', () => withMember('Task-Graph.json')],
    ['a is a link or a device', () => tar(good, [{ name: 'a', type: 'symlink', linkname: 'b' }])],
    ['a is a link or a device', () => zipSync({ a: [junk, link] })],
    ['is damaged, cut short or encrypted', async () => (await tgz(good)).slice(0, 900)],
    ['is damaged, cut short or encrypted', () => zip(good).slice(0, 900)],
    ['has no transaction passport: the only file is a', () => zip([['a', junk]])],
    ['expands more than 200 times', () => gzipSync(new Uint8Array(2 ** 20))],
    ['expands more than 200 times', () => zip([['a', new Uint8Array(2 ** 20)]])],
    ['expands more than 200 times', () => zstdBomb(20_000)],
    ['needs a window of over 128 MiB', () => zstd(junk, 0xa0)],
    ['needs a window of over 128 MiB', () => Uint8Array.of(...zstd(junk), ...zstd(junk, 0xa0))],
    ['its members overlap', () => overlappingZip(randomBytes(4096))],
    ['a path is over 1024 characters', () => zip([['a'.repeat(1025), junk]])],
    ['nested more than 2 deep', () => zip([['b.zip', zip([['c.zip', zip(good)]])]])],
  ])('is refused with "%s"', async (fault, pack) => {
    expect(await outcome('a.tgz', pack())).toContain(fault);
  });
});

describe('a limit', () => {
  const unread = (path: string, size: number) => ({
    path,
    size,
    read: () => Promise.reject(new Error('it was read')),
  });
  const passport = unread('transaction-passport.json', 1);
  const many = (count: number, size: number) => [
    passport,
    ...Array.from({ length: count }, (_, index) => unread(`${index}`, size)),
  ];

  it.each([
    ['more than 100,000 files', () => many(LIMITS.files, 1)],
    ['0 is over the limit of 128 MiB a file', () => many(1, LIMITS.fileBytes + 1)],
    ['more than 1,024 MiB in all', () => many(8, LIMITS.fileBytes)],
    ['a.zip is over 512 MiB compressed', () => [unread('a.zip', LIMITS.archiveBytes + 1)]],
  ])('refuses %s before reading anything', async (fault, offered) => {
    expect((await findBundles(offered()))[0].refusal).toMatchObject({
      sentence: `proof bundle is too large: ${fault}`,
      kind: 'oversized',
    });
  });

  it('is not blamed for a file that cannot be read', async () => {
    expect((await findBundles([passport]))[0].refusal.sentence).toBe(
      'transaction-passport.json could not be read: it was read',
    );
  });
});
