import { type DecodedResult, decode, neventEncode, npubEncode } from 'nostr-tools/nip19';
import { HEX_ID } from './event.ts';

export type Parsed = { ok: true; value: string } | { ok: false; reason: string };

const SECRET_KEY = /nsec1[a-z0-9]{20,}/i;

export function holdsSecretKey(text: string): boolean {
  return SECRET_KEY.test(text);
}

/** A public key in hex, from hex, `npub` or `nprofile`. */
export function parseKey(text: string): Parsed {
  return parseIdentifier(text, 'a public key (npub, nprofile or 64 hex digits)', (decoded) => {
    if (decoded.type === 'npub') return decoded.data;
    return decoded.type === 'nprofile' ? decoded.data.pubkey : null;
  });
}

/** An event id in hex, from hex, `note` or `nevent`. */
export function parseNoteId(text: string): Parsed {
  return parseIdentifier(text, 'a note id (nevent, note or 64 hex digits)', (decoded) => {
    if (decoded.type === 'note') return decoded.data;
    return decoded.type === 'nevent' ? decoded.data.id : null;
  });
}

/** A reason never quotes the text, which may be a secret pasted by mistake. */
function parseIdentifier(
  text: string,
  expected: string,
  pick: (decoded: DecodedResult) => string | null,
): Parsed {
  if (holdsSecretKey(text)) {
    return { ok: false, reason: `That is a secret key. Keep it private, and give ${expected}.` };
  }

  const bare = text
    .trim()
    .toLowerCase()
    .replace(/^nostr:/, '');
  if (HEX_ID.test(bare)) return { ok: true, value: bare };

  try {
    const value = pick(decode(bare));
    if (value && HEX_ID.test(value)) return { ok: true, value };
  } catch {
    // Not bech32, or its checksum is wrong.
  }
  return { ok: false, reason: `That is not ${expected}.` };
}

/** One spelling for each relay, or null if this is not a plain WebSocket address. */
export function relayUrl(text: string): string | null {
  if (!URL.canParse(text)) return null;

  const url = new URL(text);
  if (!['ws:', 'wss:'].includes(url.protocol) || url.username || url.password) return null;

  return `${url.protocol}//${url.host}${url.pathname.replace(/\/$/, '')}${url.search}`;
}

export const npub = (key: string): string => npubEncode(key);

export function shortKey(key: string): string {
  const whole = npub(key);
  return `${whole.slice(0, 9)}…${whole.slice(-4)}`;
}

/** Anyone can take any name, so a name never stands without a piece of its key. */
export function nameWithKey(name: string | null, key: string): string {
  return name === null ? shortKey(key) : `${name} (${shortKey(key)})`;
}

/** A link that opens a thread in any Nostr client. */
export function invitation(rootId: string, author: string, relays: string[]): string {
  return `nostr:${neventEncode({ id: rootId, author, relays: relays.slice(0, 3), kind: 1 })}`;
}
