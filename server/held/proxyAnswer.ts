import { ballotSchema } from '../../src/decisions/api.ts';
import { productionTargetIn, type RequestRecord } from '../../src/decisions/record.ts';
import type { Choice } from '../../src/model/decision.ts';
import type { Person } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import type { DecisionService } from '../decisions/service.ts';
import { parseInput } from '../parseInput.ts';

export interface ProxyAnswer {
  choice: Choice;
  reason?: string;
  name?: string;
  picks?: string[][];
}

/**
 * Casts a vote that came in a backend's own words, and throws unless that backend took it. Those
 * words have no place for the typed confirmations that a card asks for. The policy still applies.
 */
export async function voteByProxy(
  service: DecisionService,
  record: RequestRecord,
  person: Person,
  answer: ProxyAnswer,
): Promise<void> {
  const ballot = parseInput(ballotSchema, {
    ...answer,
    revision: record.revision,
    target: productionTargetIn(record) ?? '',
    acceptsClipped: true,
  });

  const { delivery, votes } = await service.vote(record.id, person, ballot);

  if (delivery === null && votes.at(-1)?.waiting) {
    throw new ApiError(
      409,
      'Your approval is recorded. It is sent once enough people have approved.',
    );
  }

  const detail = delivery?.detail ?? 'Nothing shows that the answer arrived.';

  if (delivery?.state === 'unconfirmed') throw new ApiError(502, detail);
  if (delivery?.state === 'refused' || delivery?.state === 'superseded') {
    throw new ApiError(409, detail);
  }
}
