import { describe, expect, it } from 'vitest';
import { describeConformance, fixtureJson, fixturePath } from '../testing/fixtures.ts';
import { poolDigest } from './swarm/poolDigest.ts';
import { readFlatFolder } from './testing/folders.ts';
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
    verifyBundle(readFlatFolder(fixturePath('chio', name)), {
      witnessKeys: expected[name].trustedWitnessKeys,
      rootKeys: expected[name].trustedTransactionRootKeys,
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

  it('digests the valid bundle’s budget pool', async () => {
    const { swarm } = await verify(VALID);
    expect(poolDigest(swarm.pool.record)).toBe(
      'd7ef34ef0e6bce1bc71e7101881e240143ffe12238eaf710adc782e98989c28e',
    );
  });
});
