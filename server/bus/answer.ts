import { productionTargetIn, type RequestRecord } from '../../src/decisions/record.ts';
import type { Identity } from '../../src/model/link.ts';
import { answerTo } from '../../src/sources/graymatter/act/answerEvent.ts';
import { type Moment, personsEvent } from '../../src/sources/graymatter/act/outgoing.ts';
import type { Voter, Words } from '../decisions/backend.ts';

/** The event that tells the bus of `record.delivery`. A revocation is a denial with its own receipt. */
export function answerEventOf(
  record: RequestRecord,
  voter: Voter,
  { words, ...moment }: Moment & { words?: Words | undefined },
): string {
  const { delivery, revocation, ruling, votes } = record;
  const answer = revocation ?? votes.find(({ id }) => id === delivery?.answerId);
  const by = answer?.by ?? voter.name;

  const outgoing = answerTo(record, {
    choice: delivery?.choice === 'approve' ? 'approve' : 'deny',
    reason: words?.reason ?? answer?.reason ?? '',
    production: productionTargetIn(record) !== null,
    proof: revocation ? null : (ruling?.proof ?? null),
  });

  // Someone else may be sending it again, and it is still the answer of whoever gave it.
  const person = voter.identity?.username === by ? voter.identity : named(by);
  const signature = (revocation ?? ruling)?.receipt ?? undefined;

  return personsEvent(
    person,
    { ...outgoing, eventId: delivery?.answerId, security: { ...outgoing.security, signature } },
    { ...moment, authContext: voter.identity ? moment.authContext : 'none' },
  );
}

export function named(username: string): Identity {
  return { username, displayName: username, principalId: null, roles: [] };
}
