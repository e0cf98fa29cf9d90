import { finalizeEvent, generateSecretKey, getPublicKey, verifyEvent } from 'nostr-tools/pure';
import * as v from 'valibot';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { signerSchema, useSigner } from './keys.ts';
import sample from './samples/signer-1.json';
import { publicKey, sign, signingMethod } from './sign.ts';

const draft = { kind: 1, tags: [['t', 'didactyl-swarm']], content: 'Hello' };
const secret = generateSecretKey();

function installExtension(signEvent) {
  vi.stubGlobal('nostr', { getPublicKey: async () => getPublicKey(secret), signEvent });
}

afterEach(() => vi.unstubAllGlobals());

describe('signing', () => {
  it('opens the stored sample and signs with its key', async () => {
    useSigner.setState(v.parse(signerSchema, sample));
    const event = await sign(draft, signingMethod(), 5000);

    expect(event).toMatchObject({ ...draft, created_at: 5 });
    expect(event.pubkey).toBe('f9308a019258c31049344f85f89d5229b531c845836f99b08601f113bce036f9');
    expect(verifyEvent(event)).toBe(true);
  });

  it('prefers an extension that appears late, until the person has chosen', async () => {
    useSigner.setState({ method: null });
    expect(signingMethod()).toBe('throwaway');

    installExtension(async (template) => finalizeEvent(template, secret));
    expect((await sign(draft, signingMethod(), 0)).pubkey).toBe(getPublicKey(secret));
  });

  it('never falls back to the throwaway key when the chosen extension is gone', async () => {
    await expect(publicKey('extension')).rejects.toThrow('No Nostr extension');
  });

  it.each([
    ['other text', (template) => finalizeEvent({ ...template, content: 'Goodbye' }, secret)],
    ['another key', (template) => finalizeEvent(template, generateSecretKey())],
    [
      'a tag added in place',
      (template) => template.tags.push(['x']) && finalizeEvent(template, secret),
    ],
    ['nothing', () => undefined],
  ])('refuses an extension that returns %s', async (_, signEvent) => {
    installExtension(async (template) => signEvent(template));
    await expect(sign(draft, 'extension', 0)).rejects.toThrow('Nothing was sent');
  });

  it('passes on a refusal', async () => {
    installExtension(() => Promise.reject(new Error('User said no')));
    await expect(sign(draft, 'extension', 0)).rejects.toThrow('declined: User said no');
  });
});
