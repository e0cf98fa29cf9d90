import type { RequestEvent } from '../../src/decisions/busEvents.ts';
import { masksIn } from '../../src/decisions/decision.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { saltOf } from '../../src/protocol/content.ts';
import { keyedDigestOf } from '../../src/protocol/digest.ts';
import { readReceipt } from '../../src/protocol/receipt.ts';
import { contentDigest } from '../../src/protocol/receiptClaims.ts';
import { contentOf, requestCard } from '../../src/sources/graymatter/decisions/requestCard.ts';
import { requestEventOf } from '../../src/sources/graymatter/decisions/requestEvent.ts';
import { decodeUnmasked } from '../../src/sources/graymatter/decode/frame.ts';
import type { BusEvent } from '../../src/sources/graymatter/input.ts';
import { hasFlag } from '../../src/sources/graymatter/tasks/step.ts';
import type { StoreDeps } from './scope.ts';
import type { RequestTransaction } from './transaction.ts';

export interface HeardEvent {
  /** Decoded and masked, with the agent ids of its sender and target filled in where known. */
  event: BusEvent;
  /** The frame as it was sent. */
  body: string;
  /** Its time as the rules count it. */
  at: number;
  topic: string;
  /** The name of the agent token that sent it, on the built-in bus. */
  token: string | null;
}

/** Applies a bus event to the stored requests, with what only a server can add: keys and originals. */
export async function hearBusEvent(
  requests: RequestTransaction,
  heard: HeardEvent,
  { guardrails, secret }: StoreDeps,
): Promise<RequestRecord[]> {
  const { event, body, at, topic, token } = heard;
  const meaning = requestEventOf(event, at, guardrails);

  switch (meaning?.type) {
    case undefined:
      return [];

    case 'command':
      return requests.hear(meaning);

    case 'report':
      return requests.hear({
        ...meaning,
        unasked: meaning.unasked && { ...meaning.unasked, topic },
      });

    case 'answer': {
      const keys = [secret.publicKey, ...guardrails.trustedConsoles];
      return requests.hear(await withCheckedReceipt(meaning, event.answer?.receipt, keys));
    }

    case 'request': {
      const draft = { ...meaning.draft, topic, token };
      const unmasked = draft.copy ? decodeUnmasked(body, at) : undefined;
      if (unmasked === undefined) return requests.hear({ ...meaning, draft });

      const content = contentOf(unmasked.event);
      const salt = saltOf(unmasked.message);
      if (salt !== undefined) draft.copy = { id: event.id, digest: contentDigest(content, salt) };

      const canReveal = masksIn(draft.card) > 0 && !hasFlag(event, 'secret');

      return requests.hear(
        { ...meaning, draft, fingerprint: keyedDigestOf(content, secret.hashKey) },
        canReveal ? requestCard(unmasked.event) : undefined,
      );
    }
  }
}

async function withCheckedReceipt(
  answer: Extract<RequestEvent, { type: 'answer' }>,
  token: string | undefined,
  publicKeys: string[],
): Promise<RequestEvent> {
  const claims = token === undefined ? undefined : await readReceipt(token, publicKeys);
  return token && claims ? { ...answer, receipt: { token, claims } } : answer;
}
