import { describe, expect, it } from 'vitest';
import { describeConformance, fixtureJson, fixturePath } from '../testing/fixtures.ts';
import { verdictOn } from './examine.ts';
import { findBundles, inputFile } from './intake/findBundles.ts';
import { packBundle } from './mint/index.ts';
import { poolDigest } from './swarm/poolDigest.ts';
import { readFolder } from './testing/folders.ts';
import { withoutWebCrypto } from './testing/insecureOrigin.ts';
import { reasonOf, reportOf } from './verdict.ts';
import { verifyBundle } from './verify.ts';

const VALID = 'valid-recursive-delegation';

const SENTENCES = {
  [VALID]: null,
  'valid-plain-signatures': null,
  'budget-allocations-exceed-pool': 'swarm budget allocations exceed pool total',
  'egress-constraint-unsupported':
    'unsupported swarm route-plan egress constraint: allow-private-network',
  'graph-cycle': 'swarm task graph cycle at task-child-a',
  'join-parent-set-mismatch': 'swarm join receipt parent set mismatch: join-child-results',
  'max-depth-exceeded': 'swarm task exceeds max depth: task-child-a',
  'replayed-continuation-nonce': 'swarm continuation nonce replay: continuation-child-b',
  'revoked-task': 'swarm task is revoked: task-child-a',
  'route-plan-mismatch': 'swarm route-plan selected route bridge mismatch: route-child-a',
  'stale-continuation': 'swarm continuation token is stale: continuation-child-a',
  'stale-route-plan': 'swarm route-plan receipt is stale: route-child-a',
  'witness-child-scope-mismatch': 'swarm witness child scope mismatch: witness-child-a',
};

describeConformance('Chio’s own signed bundles', () => {
  const expected = fixtureJson('chio', 'expected.json');

  const verify = (name: string, nowMs = expected[name].nowUnixMs) =>
    verifyBundle(readFolder(fixturePath('chio', name)), {
      witnessKeys: expected[name].trustedWitnessKeys,
      rootKeys: expected[name].trustedTransactionRootKeys,
      bundleKeys: [],
      nowMs,
    });

  describe.each(['with', 'without'])('%s WebCrypto', (webCrypto) => {
    it.each(Object.keys(expected))('gives %s Chio’s verdict and sentence', async (name) => {
      if (webCrypto === 'without') withoutWebCrypto();
      const { verdict } = await verify(name);

      expect(verdict.verdict).toBe(expected[name].verdict);
      expect(reasonOf(verdict)).toBe(SENTENCES[name]);
    });
  });

  it('writes the same report as Chio', async () => {
    const upstream = fixtureJson('chio', 'recursive-runtime-swarm.verifier-report.json');
    expect(reportOf((await verify(VALID)).verdict)).toStrictEqual(upstream.family_reports[0]);
  });

  it('tells the two signature profiles apart', async () => {
    expect((await verify(VALID)).verdict.profile).toBe('wrapped');
    expect((await verify('valid-plain-signatures')).verdict.profile).toBe('plain');
  });

  it('accepts the valid bundle until the millisecond it expires', async () => {
    expect((await verify(VALID, 1800000060999)).verdict.verdict).toBe('verified');
    expect(reasonOf((await verify(VALID, 1800000061000)).verdict)).toBe(
      'swarm task graph is expired',
    );
  });

  it('blames the edge that leads back up in its cycle', async () => {
    const { verdict, swarm } = await verify('graph-cycle');
    const depthOf = (id) => swarm.graph.record.nodes.find(({ taskId }) => taskId === id).depth;
    const { from, to } = verdict.refusal.edge;

    expect([depthOf(from), depthOf(to)]).toEqual([1, 0]);
  });

  it('digests the valid bundle’s budget pool', async () => {
    const { swarm } = await verify(VALID);
    expect(poolDigest(swarm.pool.record)).toBe(
      'd7ef34ef0e6bce1bc71e7101881e240143ffe12238eaf710adc782e98989c28e',
    );
  });
});

describeConformance('Chio’s own export', () => {
  const pinned = fixtureJson('chio', 'expected.json')[VALID];
  const files = readFolder(fixturePath('chio-room', 'recursive-runtime-swarm'));
  const options = {
    witnessKeys: pinned.trustedWitnessKeys,
    rootKeys: pinned.trustedTransactionRootKeys,
    bundleKeys: ['66be7e332c7a453332bd9d0a7f7db055f5c5ef1a06ada66d98b39fb6810c473a'],
    nowMs: 1800000001000,
  };

  it.each(['a folder', 'an archive'])('is one verified bundle as %s', async (form) => {
    const input = form === 'a folder' ? [...files] : [['a.tgz', await packBundle(files)]];
    const found = await findBundles(input.map(([path, bytes]) => inputFile({ path, bytes })));
    const { verdict, negativeCases } = await verdictOn(found[0], options);

    expect(found.map(({ notes }) => notes)).toEqual([[]]);
    expect(verdict.verdict).toBe('verified');
    expect(negativeCases.map(({ outcome }) => outcome)).toEqual(Array(12).fill('failed as stated'));
  });

  it('is rejected for one more byte in its manifest or in any file that it lists', async () => {
    const { artifacts } = fixtureJson('chio-room', 'recursive-runtime-swarm/manifest.json');
    expect(artifacts).toHaveLength(33);

    for (const path of ['manifest.json', ...artifacts.map((listed) => listed.path)]) {
      const changed = new Map(files).set(path, Uint8Array.of(...files.get(path), 0x20));
      const { verdict } = await verifyBundle(changed, options);

      expect(verdict.refusal, path).toMatchObject({ kind: 'altered', artifact: path });
    }
  });
});
