import type { Action } from '../model/action.ts';
import type { Answer } from '../model/decision.ts';
import type { SourceId } from '../model/item.ts';

type Signer = (answer: Answer) => Promise<unknown>;

/** For sources whose keys exist only in the page. Each should load its code on demand. */
const SIGNERS: Partial<Record<SourceId, Signer>> = {
  didactyl: async (answer) => (await import('./nostr/signer.ts')).signAnswer(answer),
};

/** The action, with the page's signature where its source needs one. */
export async function signed(source: SourceId, action: Action): Promise<Action> {
  const sign = SIGNERS[source];
  if (!sign || action.type !== 'answer') return action;

  return { ...action, answer: { ...action.answer, signed: await sign(action.answer) } };
}
