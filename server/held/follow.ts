import * as v from 'valibot';
import { cardSchema } from '../../src/decisions/card.ts';
import { close, newRecord } from '../../src/decisions/lifecycle.ts';
import { isOpen, type RequestRecord, type Vote } from '../../src/decisions/record.ts';
import { rule, ruleByVote, STATE_AFTER, withDelivery } from '../../src/decisions/ruling.ts';
import type { Guardrails } from '../../src/model/config.ts';
import type { Decision } from '../../src/model/decision.ts';

/* How a record follows the word of the backend that holds its request. `row` is that word. */

export function recordOf(row: Decision, id: string, origin: 'daemon' | 'valkyrai'): RequestRecord {
  const { kind, revision, askedAt, arrivedAt, deadline, choices, caveats, environments } = row;

  return newRecord({
    ...{ id, origin, kind, revision, askedAt, arrivedAt, deadline, choices, caveats, environments },
    thread: row.id,
    card: v.parse(cardSchema, row),
    asker: { key: row.asker.name },
    state: row.open ? row.state : 'pending',
    related: {
      agentKeys: row.waitingAgentKeys,
      taskKey: row.taskKey,
      thread: row.thread,
      place: row.place,
    },
  });
}

/** A card may gain advice or a check while it is open. After that it stays as it was ruled on. */
export function withCard(record: RequestRecord, row: Decision): RequestRecord {
  if (!isOpen(record)) return record;

  const { heldBecause, choices } = row;
  return { ...record, card: v.parse(cardSchema, row), ...(row.open && { heldBecause, choices }) };
}

/** Until our own call returns, an equal answer from elsewhere cannot be told from ours. */
export function awaitsOwnCall({ delivery, ruling }: RequestRecord): boolean {
  return ruling === null && delivery?.state === 'sending';
}

/** `mayBeOurs` is false where the backend's record names someone else, or other words. */
export function withOutcome(
  record: RequestRecord,
  row: Decision,
  context: { now: number; guardrails: Guardrails; mayBeOurs(vote: Vote): boolean },
): RequestRecord {
  if (row.open || record.erased || awaitsOwnCall(record)) return record;

  const at = row.closedAt ?? row.ruling?.at ?? context.now;
  const vote = voteInPlay(record);
  const isOurs = vote && STATE_AFTER[vote.choice] === row.state && context.mayBeOurs(vote);

  if (record.ruling !== null) return withRun(record, row);
  if (isOurs) return withRun(confirmed(record, vote, context.guardrails), row);

  if (row.ruling === null) return isOpen(record) ? unanswered(record, row.state, at) : record;

  const { by, reason } = row.ruling;
  const ruled = rule(record, row.state, at, { by, basis: 'backend', reason, at: row.ruling.at });
  const first = `Someone else${by === null ? '' : ` (${by})`} ${row.state} it first.`;

  return withRun(superseded(ruled, first), row);
}

/** Closes a request that its backend let go with no ruling. */
export function unanswered(
  record: RequestRecord,
  state: RequestRecord['state'],
  at: number,
): RequestRecord {
  const closed = close(record, state, at);

  if (state === 'terminal') {
    return superseded(closed, 'The request went to the terminal before this answer arrived.');
  }

  const { delivery } = record;
  if (delivery === null || voteInPlay(record) === undefined) return closed;

  const detail = 'The request went away with no word of whether this answer was used.';
  return { ...closed, delivery: { ...delivery, state: 'unconfirmed', detail } };
}

/** The vote that may have reached the backend. */
function voteInPlay({ delivery, votes }: RequestRecord): Vote | undefined {
  const isLost = delivery?.state === 'refused' || delivery?.state === 'superseded';
  return isLost ? undefined : votes.find(({ id }) => id === delivery?.answerId);
}

function confirmed(record: RequestRecord, vote: Vote, guardrails: Guardrails): RequestRecord {
  const detail =
    record.delivery?.state === 'unconfirmed'
      ? 'It was confirmed late, so this may be an equal answer from elsewhere.'
      : null;

  return withDelivery(ruleByVote(record, vote, guardrails), 'accepted', detail);
}

function superseded(record: RequestRecord, detail: string): RequestRecord {
  return record.delivery?.state === 'refused' ? record : withDelivery(record, 'superseded', detail);
}

function withRun(record: RequestRecord, { outcome }: Decision): RequestRecord {
  if (outcome === null || record.outcome !== null) return record;

  const ran = { ...record, outcome: { ...outcome, starts: [] } };
  return record.delivery?.state === 'accepted' ? withDelivery(ran, 'completed') : ran;
}
