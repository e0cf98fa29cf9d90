import { expect, it } from 'vitest';
import { examine } from '../../../chio/examine.ts';
import { freshKeys, mintBundle, sampleKeys } from '../../../chio/mint/index.ts';
import { aDecision } from '../../../model/testing/decisions.ts';
import { evidenceOf, othersUsingItsProof } from './evidence.ts';

const nowMs = 1_800_000_000_000;
const keys = freshKeys();

async function evidenceFor(options, claimed = {}) {
  const bundle = await mintBundle({ nowMs, keys, ...options });
  if (options.exported) bundle.files.set('manifest.json', new Uint8Array());

  return evidenceOf(await examine(bundle, { ...bundle, nowMs }), { ...bundle, ...claimed });
}

it('finds a verified bundle under private keys fit for production', async () => {
  expect(await evidenceFor({})).toMatchObject({
    verdict: 'verified',
    matchesClaim: true,
    fitForProduction: true,
  });
});

it.each([
  ['a test witness key', { keys: { ...keys, witness: sampleKeys().witness } }, 'verified'],
  ['a test root key', { keys: { ...keys, root: sampleKeys().root } }, 'verified'],
  ['an incomplete verdict', { exported: true }, 'incomplete'],
  ['a refusal', { flaw: 'revoked-task' }, 'rejected'],
])('finds a bundle with %s unfit', async (_, options, verdict) => {
  expect(await evidenceFor(options)).toMatchObject({ verdict, fitForProduction: false });
});

it.each([{ graphId: 'another' }, { graphSha256: 'ab'.repeat(32) }])(
  'does not match a request that names %j',
  async (claimed) => {
    expect((await evidenceFor({}, claimed)).matchesClaim).toBe(false);
  },
);

it('finds the other requests that name the same graph, or were answered on it', () => {
  const naming = (key: string, graphSha256: string, ruling = null) =>
    aDecision({ key, ruling, proofClaim: { graphId: key, graphSha256, archiveBase64: null } });
  const all = [
    naming('this', 'ab'),
    naming('same', 'AB'),
    naming('other', 'cd'),
    naming('answered', 'cd', { proof: { graphSha256: 'ab' } }),
  ];

  expect(othersUsingItsProof(all[0], all).map(({ key }) => key)).toEqual(['same', 'answered']);
});
