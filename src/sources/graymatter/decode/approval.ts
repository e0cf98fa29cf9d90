import { digestOf } from '../../../protocol/digest.ts';
import { fields, stringifyJson, text, unpacked, word } from '../../../protocol/json.ts';
import { countMasks } from '../../../protocol/mask/index.ts';
import { readTime } from '../../../protocol/time.ts';
import type { Approval } from '../input.ts';
import { identifier, shortText } from './envelope.ts';
import { isAbsent } from './refusal.ts';
import { masked } from './scrub.ts';

/** Reads `{approval, exactPayload}`, or a bare approval, which lacks what is being asked. */
export function readApproval(reply: unknown): Approval | undefined {
  try {
    return read(reply);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function read(reply: unknown): Approval | undefined {
  const review = fields(reply);
  const approval = fields(masked(review.approval ?? reply));
  const id = identifier(approval.id);
  const status = word(shortText(approval.status));
  if (id === undefined || status === undefined) return undefined;

  const actionDigest = identifier(approval.actionDigest);
  const payload = unpacked(review.exactPayload);

  return {
    kind: 'approval',
    id,
    status,
    actionType: shortText(approval.actionType),
    actionDigest,
    executionId: identifier(approval.executionId),
    requestedBy: identifier(approval.requestedById),
    assignedTo: identifier(approval.assignedPrincipalId),
    resolvedBy: identifier(approval.resolvedById),
    comment: text(approval.comment),
    requestedAt: readTime(approval.requestedAt ?? approval.createdDate),
    resolvedAt: readTime(approval.resolvedAt),
    expiresAt: readTime(approval.expiresAt),
    ask: isAbsent(payload) ? undefined : askOf(payload, actionDigest),
  };
}

/** ValkyrAI's digest covers the secrets too, so with any masked it would let one be guessed. */
function askOf(payload: unknown, actionDigest: string | undefined): Approval['ask'] {
  const body = stringifyJson(masked(payload));
  return { digest: digestOf([countMasks(body) > 0 ? null : actionDigest, body]), body };
}
