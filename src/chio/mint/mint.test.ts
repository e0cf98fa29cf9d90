import { expect, it } from 'vitest';
import { withoutWebCrypto } from '../testing/insecureOrigin.ts';
import { reasonOf, reportOf } from '../verdict.ts';
import { verifyBundle } from '../verify.ts';
import { FLAWS, freshKeys, mintBundle, treePlan } from './index.ts';

const nowMs = 1_800_000_000_000;

async function verdictOn(options) {
  const bundle = await mintBundle({ nowMs, ...options });
  return (await verifyBundle(bundle.files, { ...bundle, nowMs })).verdict;
}

it.each(['plain', 'wrapped'])('mints a %s bundle that verifies', async (profile) => {
  expect(await verdictOn({ profile, keys: freshKeys() })).toMatchObject({
    verdict: 'verified',
    profile,
  });
});

it.each(FLAWS)('mints $name so that only its own rule refuses', async ({ name, sentence }) => {
  expect(reasonOf(await verdictOn({ flaw: name }))).toBe(sentence);
});

it('mints the same bytes without WebCrypto', async () => {
  const { files } = await mintBundle({ nowMs });
  withoutWebCrypto();

  expect((await mintBundle({ nowMs })).files).toEqual(files);
});

it('signs in the plain profile past the wrapped one’s ceiling', async () => {
  const verdict = await verdictOn({ plan: treePlan(1025) });

  expect(verdict.profile).toBe('plain');
  expect(reportOf(verdict)?.taskCount).toBe(1025);
});

it('blames the edge that closes a loop, wherever the walk entered it', async () => {
  const { refusal } = await verdictOn({ flaw: 'graph-cycle' });
  expect(refusal.edge).toEqual({ from: 'task-canary', to: 'task-deploy' });
});
