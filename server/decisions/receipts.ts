import { digestIn, type RequestRecord } from '../../src/decisions/record.ts';
import { approvalsIn } from '../../src/decisions/ruling.ts';
import type { ReceiptClaims } from '../../src/protocol/receiptClaims.ts';
import { RECEIPT_TYPE } from '../../src/protocol/receiptClaims.ts';
import type { ServerSecret } from '../secret.ts';

/** Only an approval has an end. Any other receipt can be shown for as long as an approval could. */
const SHOWN_FOR_MS = 24 * 3_600_000;

/** Signs a ruling or a revocation that was made here and has no receipt yet. */
export async function withReceipts(
  record: RequestRecord,
  secret: ServerSecret,
): Promise<RequestRecord> {
  const { ruling, revocation, state } = record;

  function sign(
    stated: Pick<ReceiptClaims, 'state' | 'approvers' | 'by' | 'reason' | 'assertions'>,
    at: number,
    until = at + SHOWN_FOR_MS,
  ): Promise<string> {
    return secret.sign(RECEIPT_TYPE, {
      sub: record.id,
      parent: record.origin === 'bus' ? record.copy?.id : undefined,
      ...stated,
      digest: digestIn(record),
      iat: Math.floor(at / 1000),
      exp: Math.floor(until / 1000),
    } satisfies ReceiptClaims);
  }

  if (revocation?.receipt === null) {
    const { by, reason, at } = revocation;
    const receipt = await sign({ state: 'revoked', approvers: [], by, reason }, at);

    return { ...record, revocation: { ...revocation, receipt } };
  }

  if (ruling?.basis !== 'verified' || ruling.receipt !== null || record.erased) return record;
  if (state !== 'approved' && state !== 'denied' && state !== 'answered' && state !== 'terminal') {
    return record;
  }

  const { approvers, by, reason, at, validUntil } = ruling;
  const approvals = state === 'approved' ? approvalsIn(record, ruling.answerId) : [];
  const assertions = approvals.flatMap(({ passkey }) => passkey?.assertion ?? []);

  const stated = {
    state,
    approvers,
    by: by ?? '',
    reason,
    ...(assertions.length > 0 && { assertions }),
  };
  const receipt = await sign(stated, at ?? record.arrivedAt, validUntil ?? undefined);

  return { ...record, ruling: { ...ruling, receipt } };
}
