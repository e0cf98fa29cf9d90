import { approvedContent, saltOf } from '../src/protocol/content.ts';
import { requestContent } from '../src/protocol/httpRequest.ts';
import { type Fields, fields, parseJson, stringifyJson, text } from '../src/protocol/json.ts';
import { readReceipt } from '../src/protocol/receipt.ts';
import { contentDigest } from '../src/protocol/receiptClaims.ts';
import { signersOf } from './approvers.ts';
import { SwarmdeckError } from './error.ts';
import type { ReceiptCheck, Ruling } from './types.ts';

/**
 * Checks that a trusted server signed a receipt, that it is for exactly your request, and that it is
 * in date. Throws if not. On a bus the receipt is the answer's `security.signature`. A request that
 * may hold a secret needs a random `payload.metadata.salt`, or `salt` over HTTP.
 *
 * @example
 * const ruling = await checkReceipt(answer.security.signature, { request, publicKeys: [key] });
 * if (ruling.state === 'approved') await deploy();
 */
export async function checkReceipt(
  receipt: string,
  { request, publicKeys, approvers: trusted, now = Date.now() }: ReceiptCheck,
): Promise<Ruling> {
  const claims = await readReceipt(receipt, publicKeys);
  if (claims === undefined) throw bad('The receipt is not signed by the trusted key.');

  const sent = asJson(request);
  const isEvent = 'eventId' in sent;

  const isOurs = isEvent
    ? [claims.sub, claims.parent].includes(text(sent.eventId) ?? '')
    : claims.sub === sent.id;
  if (!isOurs) throw bad('The receipt is for another request.');

  const validUntil = claims.exp * 1000;

  if (now >= validUntil) {
    const end = new Date(validUntil).toISOString();
    throw new SwarmdeckError('spent', `The receipt ran out at ${end}, by this machine's clock.`);
  }

  const digest = isEvent
    ? contentDigest(asJson(approvedContent(sent)), saltOf(sent))
    : contentDigest(requestContent(sent), text(sent.salt));
  if (digest !== claims.digest) throw bad('The receipt covers other content than was sent.');

  const { state, by: decidedBy, reason } = claims;
  const approvers =
    trusted && state === 'approved' ? await signersOf(claims, trusted) : claims.approvers;

  return { state, approvers, decidedBy, reason, validUntil };
}

/** The server digests JSON, which has its dates as text and no undefined fields. */
function asJson(value: object): Fields {
  return fields(parseJson(stringifyJson(value)));
}

function bad(message: string): SwarmdeckError {
  return new SwarmdeckError('bad-receipt', message);
}
