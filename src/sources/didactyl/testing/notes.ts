import { createHash } from 'node:crypto';
import { getEventHash } from 'nostr-tools/pure';
import { initNostrWasm } from 'nostr-wasm/gzipped';

const wasm = await initNostrWasm();

/** Seconds. Notes are dated here unless a test says otherwise. */
export const T0 = 1_800_000_000;

const HASHTAG = ['t', 'didactyl-swarm'];

/** Someone who writes notes. With `unsigned` they are far quicker, and good only for a reducer. */
export function author(name: string, { unsigned = false } = {}) {
  const secret = createHash('sha256').update(name).digest();
  const pubkey = Buffer.from(wasm.getPublicKey(secret)).toString('hex');

  function event(kind: number, content: string, tags: string[][] = [], at = T0) {
    const made = { id: '', pubkey, created_at: at, kind, tags, content, sig: '0'.repeat(128) };

    if (unsigned) made.id = getEventHash(made);
    else wasm.finalizeEvent(made, secret);
    return made;
  }

  const note = (content: string, tags: string[][] = [], at = T0) => event(1, content, tags, at);

  const root = (content: string, tags: string[][] = [], at = T0) =>
    note(content, [HASHTAG, ['swarm', 'root'], ...tags], at);

  /** With a `type` it is an agent's note. Without, it is a person's, and has no hashtag. */
  function reply(to, content: string, { type = '', parent = to, tags = [], at = T0 } = {}) {
    const threading = [['e', to.id, '', 'root']];
    if (parent !== to) threading.push(['e', parent.id, '', 'reply']);

    const swarm = type ? [HASHTAG, ['swarm-type', type]] : [];
    return note(content, [...threading, ...swarm, ...tags], at);
  }

  return { pubkey, event, note, root, reply };
}
