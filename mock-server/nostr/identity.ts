import { createHash } from 'node:crypto';
import { finalizeEvent, getPublicKey, type NostrEvent } from 'nostr-tools/pure';

export type { NostrEvent };

export interface Draft {
  content: string;
  tags?: string[][];
  /** A text note unless given. */
  kind?: number;
  /** Seconds. Now unless given. */
  created_at?: number;
}

export interface Identity {
  name: string;
  pubkey: string;
  sign(draft: Draft): NostrEvent;
}

/** The same name always gives the same key. Anyone can derive it, so it must stay off real relays. */
export function identity(name: string): Identity {
  const secret = createHash('sha256').update(`swarmdeck-demo:${name}`).digest();

  function sign(draft: Draft): NostrEvent {
    const defaults = { kind: 1, tags: [], created_at: Math.floor(Date.now() / 1000) };
    const signed = finalizeEvent({ ...defaults, ...draft }, secret);

    // nostr-tools marks what it signs as verified, and the mark would survive a test's tampering.
    return structuredClone(signed);
  }

  return { name, pubkey: getPublicKey(secret), sign };
}

export function tagValue(event: NostrEvent, name: string): string | undefined {
  return event.tags.find((tag) => tag[0] === name)?.[1];
}
