import { type Decision, hasAlarm } from '../../model/decision.ts';

/** What scripts may read from a card or a history entry. */
export function attributesOf(decision: Decision): Record<string, string | undefined> {
  const { id, requestId, source, state, delivery, ruling } = decision;

  return {
    'data-decision': id,
    'data-request': requestId,
    'data-source': source,
    'data-state': state,
    'data-delivery': delivery?.state,
    'data-verified': ruling ? String(ruling.basis === 'verified') : undefined,
    'data-alarm': hasAlarm(decision) ? id : undefined,
  };
}
