import { type EventTemplate, finalizeEvent, getPublicKey } from 'nostr-tools/pure';
import * as v from 'valibot';
import { messageOf } from '../../model/action.ts';
import {
  type Draft,
  eventSchema,
  hexId,
  type NostrEvent,
} from '../../sources/didactyl/nostr/event.ts';
import { type SigningMethod, throwawaySecret, useSigner } from './keys.ts';

/** NIP-07. What it returns is not taken on trust. */
interface Signer {
  getPublicKey(): Promise<unknown>;
  signEvent(template: EventTemplate): Promise<unknown>;
}

declare global {
  /** Put there by a browser extension, sometimes well after the page has loaded. */
  var nostr: Signer | undefined;
}

const throwaway: Signer = {
  getPublicKey: async () => getPublicKey(throwawaySecret()),
  signEvent: async (template) => finalizeEvent(template, throwawaySecret()),
};

export function hasExtension(): boolean {
  return globalThis.nostr !== undefined;
}

export function signingMethod(): SigningMethod {
  return useSigner.getState().method ?? (hasExtension() ? 'extension' : 'throwaway');
}

function signerFor(method: SigningMethod): Signer {
  if (method === 'throwaway') return throwaway;
  if (globalThis.nostr) return globalThis.nostr;

  throw new Error('No Nostr extension was found. Enable it, or choose the throwaway key.');
}

function declined(error: unknown): never {
  throw new Error(`The signer declined: ${messageOf(error)}`);
}

export async function publicKey(method: SigningMethod): Promise<string> {
  const key = await signerFor(method).getPublicKey().catch(declined);
  if (!v.is(hexId, key)) throw new Error('The signer did not give a public key.');

  return key;
}

/** The engine checks the signature. Only here is it known what was asked for. */
export async function sign(draft: Draft, method: SigningMethod, now: number): Promise<NostrEvent> {
  const pubkey = await publicKey(method);
  const template = { ...structuredClone(draft), created_at: Math.floor(now / 1000) };
  const signed = v.safeParse(
    eventSchema,
    await signerFor(method).signEvent(template).catch(declined),
  );

  if (!signed.success || essence(signed.output) !== essence({ ...draft, pubkey })) {
    throw new Error(
      'The signer returned something other than what it was given. Nothing was sent.',
    );
  }
  return signed.output;
}

function essence({ pubkey, kind, tags, content }: Draft & { pubkey: string }): string {
  return JSON.stringify([pubkey, kind, tags, content]);
}
