import type { Guardrails } from '../model/config.ts';
import type { ProofEvidence } from '../model/decision.ts';
import type { ReceiptClaims } from '../protocol/receiptClaims.ts';
import { type Actor, displayName, isHuman } from './actor.ts';
import { firstBroken } from './guardrails.ts';
import { withAlarm, withRemark } from './lifecycle.ts';
import { isRestricted, lacksAuthority, needsServer, policyOfRecord } from './policy.ts';
import { hasUnusedApproval, isOpen, isParty, type Policy, type RequestRecord } from './record.ts';
import { rule, STATE_AFTER, withDelivery } from './ruling.ts';

/* How far an approval or a denial that was published on a bus is believed. */

export interface BusAnswer {
  id: string;
  sender: Actor;
  at: number;
  choice: 'approve' | 'deny';
  reason: string | null;
  roles: string[];
  productionAllowed: boolean;
  proof: ProofEvidence | null;
  /** Set only once the signature has been checked against a trusted key. */
  receipt?: { token: string; claims: ReceiptClaims };
  /** Set for an answer in a journal of version 1, which went by the senders' clocks. */
  fromOldJournal?: { sentAt: number };
}

export interface Rules {
  guardrails: Guardrails;
  /** A page with no server: nobody can sign, so a person's word has to do for production too. */
  isAlone: boolean;
}

export function hearAnswer(heard: RequestRecord, answer: BusAnswer, rules: Rules): RequestRecord {
  const isOurs = answer.id === heard.delivery?.answerId;
  const record = isOurs ? withDelivery(heard, 'sent') : heard;

  const known = [
    record.ruling?.answerId,
    record.revocation?.id,
    ...record.votes.map(({ id }) => id),
  ];
  if (known.includes(answer.id)) return record;

  const judged = judge(record, answer, rules);
  if (judged.ruling !== record.ruling) return isOurs ? judged : supersede(judged);

  const wasVoid = isOurs && isOpen(judged);
  return wasVoid ? withDelivery(judged, 'refused', judged.remarks.at(-1)) : judged;
}

function judge(record: RequestRecord, answer: BusAnswer, rules: Rules): RequestRecord {
  const { sender, choice, at, receipt } = answer;
  const name = displayName(sender);
  const policy = policyOfRecord(record, rules.guardrails);
  const what = choice === 'approve' ? 'An approval' : 'A denial';
  const ignore = (why: string): RequestRecord =>
    withRemark(record, `${what} claimed by ${name} does not count: ${why}.`);

  if (receipt && isAbout(record, receipt.claims))
    return hearReceipt(record, answer, receipt, policy);

  const counted = asOldJournalCounted(record, answer, rules.guardrails);
  if (counted) return counted;

  const isFromParty = isParty(record, sender);
  const isOwnCommand = rules.isAlone && isHuman(record.asker) && isHuman(sender);

  if (choice === 'approve' && isFromParty && !isOwnCommand) {
    const text = `${name} approved a request that it made or would carry out.`;
    return withAlarm(ignore('nobody approves their own request'), {
      cause: 'self-approval',
      text,
      at,
    });
  }

  if (!isHuman(sender) && !isFromParty) return ignore(`only a person can ${choice}`);
  if (!awaitsAnswer(record, at)) return ignore('it came too late');

  if (choice === 'approve' && (rules.isAlone ? needsServer(policy) : isRestricted(policy))) {
    const place = policy.isProduction ? 'production' : policy.environments.join(' and ');
    const text = `An unsigned approval of ${place} was published in the name of ${name}.`;
    return withAlarm(ignore('it is not signed'), { cause: 'claimed-approval', text, at });
  }

  const flaw = choice === 'approve' ? flawInApproval(record, answer, rules.guardrails) : null;
  return flaw === null ? ruleUnverified(record, answer) : ignore(flaw);
}

function ruleUnverified(record: RequestRecord, answer: BusAnswer): RequestRecord {
  const { id: answerId, sender, choice, at, reason, proof } = answer;
  const stated = { by: nameOf(sender), answerId, reason, proof };

  return rule(record, STATE_AFTER[choice], at, { ...stated, basis: 'unverified' });
}

function nameOf(sender: Actor): string {
  return sender.agentId ?? displayName(sender);
}

/** What a person's answer read as in an old journal stays so. There, a denial undid an approval. */
function asOldJournalCounted(
  record: RequestRecord,
  answer: BusAnswer,
  guardrails: Guardrails,
): RequestRecord | undefined {
  const { id, sender, choice, at, reason, fromOldJournal } = answer;
  if (!fromOldJournal || !isHuman(sender) || record.choices.length === 0) return undefined;

  if (choice === 'deny' && hasUnusedApproval(record, at)) {
    const revocation = { id, by: nameOf(sender), at, reason: reason ?? '', receipt: null };
    return { ...record, state: 'revoked', revocation };
  }

  const deadline = record.askedAt + (record.deadline?.at ?? 0) - record.arrivedAt;
  const counted =
    choice === 'deny' ||
    (fromOldJournal.sentAt <= deadline && flawInApproval(record, answer, guardrails) === null);

  return counted && record.ruling === null ? ruleUnverified(record, answer) : undefined;
}

/** A backlog can bring an answer that was in time after the clock has closed its request. */
function awaitsAnswer(record: RequestRecord, at: number): boolean {
  if (record.choices.length === 0) return false;
  return isOpen(record) || (record.state === 'expired' && at <= (record.deadline?.at ?? 0));
}

function flawInApproval(
  record: RequestRecord,
  { sender, roles, productionAllowed }: BusAnswer,
  guardrails: Guardrails,
): string | null {
  const checks = [...(record.assessment?.checks ?? []), ...record.card.checks];
  if (firstBroken(checks)) return 'the request breaks a guardrail';

  const policy = policyOfRecord(record, guardrails);
  if (policy.isProduction && !productionAllowed) return 'it does not allow production';

  if (lacksAuthority({ username: sender.agentId ?? sender.key, roles }, policy) === null)
    return null;

  if (policy.role !== null) return `it lacks ${policy.role}`;
  return `it is not from ${policy.isProduction ? 'a release owner' : 'a listed approver'}`;
}

/** A receipt that was copied from another request, or from other content, is no signature. */
function isAbout({ id, copy }: RequestRecord, claims: ReceiptClaims): boolean {
  return (claims.sub === id || claims.parent === copy?.id) && claims.digest === copy?.digest;
}

function hearReceipt(
  record: RequestRecord,
  { id, at, proof }: BusAnswer,
  { token, claims }: NonNullable<BusAnswer['receipt']>,
  policy: Policy,
): RequestRecord {
  const { state, approvers, by, reason, exp } = claims;

  if (state === 'revoked' && hasUnusedApproval(record, at)) {
    return { ...record, state, revocation: { id, by, at, reason: reason ?? '', receipt: token } };
  }

  if (token === record.ruling?.receipt || token === record.revocation?.receipt) return record;
  if ((state !== 'approved' && state !== 'denied') || !awaitsAnswer(record, at)) {
    return withRemark(record, `${by} answered at another console, too late.`);
  }

  const signatures = policy.passkey ? (claims.assertions ?? []) : approvers;

  if (state === 'approved' && needsServer(policy) && signatures.length < policy.approvals) {
    return withRemark(
      record,
      `${by} approved at another console, under a weaker policy than ours.`,
    );
  }

  const validUntil = state === 'approved' ? exp * 1000 : null;
  const ruling = { by, answerId: id, approvers, reason, proof, validUntil, receipt: token };

  return rule(record, state, at, { ...ruling, basis: 'verified' });
}

function supersede(record: RequestRecord): RequestRecord {
  const what = record.state === 'approved' ? 'approval' : 'denial';
  return withDelivery(record, 'superseded', `The ${what} by ${record.ruling?.by} stands instead.`);
}
