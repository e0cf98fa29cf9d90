import { getEventHash, verifyEvent } from 'nostr-tools/pure';
import { initNostrWasm } from 'nostr-wasm/gzipped';
import * as v from 'valibot';
import { eventSchema, type NostrEvent } from '../nostr/event.ts';

export type Rejection = 'malformed' | 'bad-id' | 'bad-sig';

export const REJECTIONS: Record<Rejection, string> = {
  malformed: 'An event was malformed',
  'bad-id': 'An event did not match its id',
  'bad-sig': 'An event’s signature was false',
};

export type SignatureCheck = (event: NostrEvent) => boolean;

export function parseEvent(raw: unknown): NostrEvent | null {
  const parsed = v.safeParse(eventSchema, raw, { abortEarly: true });
  return parsed.success ? parsed.output : null;
}

/** `verifiedSig` is the signature of the accepted event with this id, which need not be checked again. */
export function faultOf(
  event: NostrEvent,
  isSigned: SignatureCheck,
  verifiedSig?: string,
): Rejection | null {
  if (getEventHash(event) !== event.id) return 'bad-id';
  return event.sig === verifiedSig || isSigned(event) ? null : 'bad-sig';
}

/** nostr-tools caches its answer on the object that it is given, so it gets a copy. */
const checkInJavaScript: SignatureCheck = (event) => verifyEvent({ ...event });

/** libsecp256k1 as WebAssembly, or plain JavaScript where a security policy forbids that. */
export async function loadSignatureCheck(): Promise<SignatureCheck> {
  const wasm = await initNostrWasm().catch(() => null);
  if (!wasm) return checkInJavaScript;

  return (event) => {
    try {
      // It checks no shapes, and is safe only behind `parseEvent`.
      wasm.verifyEvent(event);
      return true;
    } catch {
      return false;
    }
  };
}
