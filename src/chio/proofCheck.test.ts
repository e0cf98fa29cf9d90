import { expect, it } from 'vitest';
import { utf8 } from './crypto/digest.ts';
import { freshKeys, mintProof, packBundle, sampleKeys } from './mint/index.ts';
import { checkProof } from './proofCheck.ts';
import { under } from './testing/archives.ts';
import { forge, NOW as nowMs, TRUST } from './testing/forge.ts';

const keys = freshKeys();

async function evidenceFor(options, claimed = {}) {
  const proof = await mintProof({ nowMs, keys, ...options });
  return (await checkProof(proof.archive, { ...proof, ...claimed }, { ...proof, nowMs })).evidence;
}

it.each([{}, { exported: true }])('finds a bundle under private keys fit: %j', async (options) => {
  expect(await evidenceFor(options)).toMatchObject({
    verdict: 'verified',
    matchesClaim: true,
    fitForProduction: true,
  });
});

it.each([
  ['a test witness key', { keys: { ...keys, witness: sampleKeys().witness } }, 'verified'],
  ['a test root key', { keys: { ...keys, root: sampleKeys().root } }, 'verified'],
  [
    'a test bundle key',
    { exported: true, keys: { ...keys, bundle: sampleKeys().bundle } },
    'verified',
  ],
  ['a refusal', { flaw: 'revoked-task' }, 'rejected'],
])('finds a bundle with %s unfit', async (_, options, verdict) => {
  expect(await evidenceFor(options)).toMatchObject({ verdict, fitForProduction: false });
});

it('finds an incomplete bundle unfit', async () => {
  const archive = await packBundle(await forge({ 'policy.required_claims': [] }));
  const { evidence } = await checkProof(archive, { graphId: 'graph', graphSha256: '' }, TRUST);

  expect(evidence).toMatchObject({ verdict: 'incomplete', fitForProduction: false });
});

it.each([{ graphId: 'another' }, { graphSha256: 'ab'.repeat(32) }])(
  'does not match a request that names %j',
  async (claimed) => {
    expect((await evidenceFor({}, claimed)).matchesClaim).toBe(false);
  },
);

it('judges the claimed graph among several', async () => {
  const other = await mintProof({ nowMs, keys, graphId: 'other' });
  const named = await mintProof({ nowMs, keys, flaw: 'revoked-task' });
  const archive = await packBundle(
    new Map([...under('a/', other.files), ...under('b/', named.files)]),
  );
  const { evidence } = await checkProof(archive, named, { ...named, nowMs });

  expect(evidence).toMatchObject({ verdict: 'rejected', matchesClaim: true });
});

it.each([new Uint8Array(), utf8('no archive')])('rejects other bytes (%#)', async (bytes) => {
  const { evidence } = await checkProof(bytes, { graphId: 'a', graphSha256: 'b' }, TRUST);

  expect(evidence).toEqual({
    verdict: 'rejected',
    matchesClaim: false,
    graphId: null,
    graphSha256: null,
    fitForProduction: false,
  });
});
