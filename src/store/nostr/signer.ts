import type { Answer } from '../../model/decision.ts';
import { unpublishableBecause } from '../../sources/didactyl/nostr/drafts.ts';
import { type Draft, KIND, type NostrEvent } from '../../sources/didactyl/nostr/event.ts';
import { getNow } from '../clock.ts';
import { engine } from '../connection.ts';
import { mirrors } from '../mirror.ts';
import type { SigningMethod } from './keys.ts';
import { unclearedBecause } from './secretCheck.ts';
import { publicKey, sign, signingMethod } from './sign.ts';

/** Makes a method's key the viewer's, so that the viewer's own notes count under every policy. */
export async function becomeViewer(method: SigningMethod): Promise<void> {
  await setViewer(await publicKey(method));
}

export async function signAsViewer(draft: Draft): Promise<NostrEvent> {
  // Checked before signing, so that a pasted secret is not shown to an extension either.
  const objection =
    draft.kind === KIND.note && (unpublishableBecause(draft) ?? unclearedBecause(draft));
  if (objection) throw new Error(objection);

  const event = await sign(draft, signingMethod(), getNow());
  await setViewer(event.pubkey);
  return event;
}

/** The reply to a worker's question, when it is answered from the shared queue. */
export async function signAnswer({ decisionKey, text }: Answer): Promise<NostrEvent> {
  const draft = mirrors.live.tables.decisions.store.getState().rows.get(decisionKey)?.toSign;
  if (!draft) throw new Error('This request is no longer open.');

  return signAsViewer({ ...draft, content: text });
}

async function setViewer(value: string): Promise<void> {
  await engine().act('didactyl', {
    type: 'change-thread-setting',
    change: { name: 'viewer', value },
  });
}
