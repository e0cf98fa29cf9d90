import fc from 'fast-check';
import { expect, it } from 'vitest';
import { utf8 } from './crypto/digest.ts';
import { findCycle } from './cycle.ts';
import { examine } from './examine.ts';
import { findBundles, inputFile } from './intake/findBundles.ts';
import { mintBundle, packBundle } from './mint/index.ts';
import { forge, KEYS, NOW, TRUST, verdictFor } from './testing/forge.ts';
import { verifyBundle } from './verify.ts';

const seed = 20260610;
const profile = fc.constantFrom('plain', 'wrapped');
const anyText = fc.string({ unit: 'binary', minLength: 1 });

const bundle = await forge();
const paths = [...bundle.keys()];

/** Each entry picks an earlier task as its parent, and a budget. */
const anyPlan = fc
  .array(fc.tuple(fc.nat(), fc.bigInt(1n, 2n ** 58n)), { minLength: 1, maxLength: 8 })
  .map((entries) => ({
    joins: [],
    tasks: [
      { name: '0', scope: {} },
      ...entries.map(([pick, active], index) => ({
        name: `${index + 1}`,
        parent: `${pick % (index + 1)}`,
        scope: {},
        budget: { active, consumed: 1n },
      })),
    ],
  }));

it('verifies any valid minted bundle', async () => {
  const options = fc.record({ profile, plan: anyPlan, graphId: anyText, planner: anyText });

  await fc.assert(
    fc.asyncProperty(options, async (chosen) => {
      const { files } = await mintBundle({ ...chosen, keys: KEYS, nowMs: NOW });

      expect((await verifyBundle(files, TRUST)).verdict).toMatchObject({
        verdict: 'verified',
        report: { graphId: chosen.graphId, taskCount: chosen.plan.tasks.length },
      });
    }),
    { seed, numRuns: 25 },
  );
});

function withByteChanged(bytes: Uint8Array, position: number, by: number) {
  const changed = bytes.slice();
  changed[position % bytes.length] += by;
  return changed;
}

/** Nothing digests the passport's file, so its spacing and the case of its signature are free. */
function sameRecord(left: Uint8Array, right: Uint8Array) {
  const read = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
  const fold = (record) => JSON.stringify({ ...record, signature: record.signature.toLowerCase() });

  try {
    return fold(read(left)) === fold(read(right));
  } catch {
    return false;
  }
}

const byteChange = fc.tuple(fc.noBias(fc.nat()), fc.integer({ min: 1, max: 255 }));

it('never verifies a bundle with one byte changed', async () => {
  const path = fc.constantFrom(...paths, ...Array(8).fill('transaction-passport.json'));

  await fc.assert(
    fc.asyncProperty(path, byteChange, async (name, change) => {
      const changed = withByteChanged(bundle.get(name), ...change);
      fc.pre(name !== 'transaction-passport.json' || !sameRecord(changed, bundle.get(name)));

      const { verdict } = await verifyBundle(new Map(bundle).set(name, changed), TRUST);
      expect(verdict.verdict).toBe('rejected');
    }),
    { seed, numRuns: 120 },
  );
});

it('never verifies a changed signed artifact, even if the root key seals it again', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.noBias(fc.nat()), profile, async (pick, position, chosen) => {
      const listed = (files) => {
        const signed = files.filter(({ role }) => /^swarm-(?!budget)/.test(role));
        const file = signed[pick % signed.length];
        const text = new TextDecoder().decode(file.bytes);
        const marks = [...text.matchAll(/[a-z0-9]/g)];
        const { index } = marks[position % marks.length];

        const other = text[index] === '1' ? '2' : '1';
        file.bytes = utf8(text.slice(0, index) + other + text.slice(index + 1));
        return files;
      };

      expect((await verdictFor({ listed }, { profile: chosen })).verdict).toBe('rejected');
    }),
    { seed, numRuns: 50 },
  );
});

it('gives a verdict on any bytes in any file', async () => {
  const content = fc.oneof(fc.uint8Array(), fc.json().map(utf8));

  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...paths), content, async (path, bytes) => {
      const { verdict } = await examine({ files: new Map(bundle).set(path, bytes) }, TRUST);
      expect(verdict.verdict).toBe('rejected');
    }),
    { seed, numRuns: 40 },
  );
});

it('gives a verdict on any value that a trusted root seals into the envelope', async () => {
  const field = fc.constantFrom(
    ...['evidence.nodes', 'evidence.nodes.0', 'evidence.edges', 'evidence.edges.0'],
    ...['evidence.nodes.1.role', 'policy.required_claims', 'claimSet.claims.0'],
  );
  const value = fc.anything({ values: [fc.string(), fc.nat(), fc.boolean()] });

  await fc.assert(
    fc.asyncProperty(field, value, async (path, odd) => {
      const { verdict } = await examine({ files: await forge({ [path]: odd }) }, TRUST);
      expect(['verified', 'rejected', 'incomplete']).toContain(verdict.verdict);
    }),
    { seed, numRuns: 30 },
  );
});

it('gives a verdict on any damage to an archive', async () => {
  const archive = await packBundle(bundle);
  const damaged = fc.oneof(
    byteChange.map((change) => withByteChanged(archive, ...change)),
    fc.nat(archive.length).map((length) => archive.slice(0, length)),
    fc
      .tuple(
        fc.constantFrom([0x50, 0x4b, 3, 4], [0x1f, 0x8b], [0x28, 0xb5, 0x2f, 0xfd]),
        fc.uint8Array(),
      )
      .map(([magic, rest]) => Uint8Array.from([...magic, ...rest])),
  );

  await fc.assert(
    fc.asyncProperty(damaged, async (bytes) => {
      const [found] = await findBundles([inputFile({ path: 'a.tgz', bytes })]);
      expect(['verified', 'rejected']).toContain((await examine(found, TRUST)).verdict.verdict);
    }),
    { seed, numRuns: 60 },
  );
});

it('walks a graph of any depth without overflowing the stack', () => {
  const ids = Array.from({ length: 30_000 }, (_, index) => `${index}`);
  const ring = ids.map((from, index) => ({ from, to: ids[(index + 1) % ids.length] }));

  expect(findCycle(ids, ring)).toEqual(ring);
  expect(findCycle(ids, ring.slice(0, -1))).toEqual([]);
});
