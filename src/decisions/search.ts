import type { Decision } from '../model/decision.ts';

const MAX_WORDS = 20;

export function wordsOf(query: string): string[] {
  return query
    .toLowerCase()
    .split(/[\s\0]+/)
    .filter(Boolean)
    .slice(0, MAX_WORDS);
}

/** What a person might remember of a decision, in lower case. A search needs every word in it. */
export function searchTextOf(decision: Decision): string {
  const { id, requestId, state, title, asker, ruling, outcome, alarm, erased } = decision;

  return [
    id,
    requestId,
    state,
    title,
    asker.name,
    ruling?.by,
    ruling?.reason,
    ruling?.basis === 'unverified' && 'unverified',
    ...(ruling?.approvers ?? []),
    decision.revocation?.by,
    decision.revocation?.reason,
    decision.productionTarget !== null && 'production',
    outcome?.status,
    alarm && `alarm ${alarm.text}`,
    erased && `erased ${erased.by}`,
    ...decision.facts.map((fact) => fact.value),
    ...decision.exhibits.map((exhibit) => ('text' in exhibit ? exhibit.text : exhibit.path)),
  ]
    .filter(Boolean)
    .join('\n')
    .toLowerCase();
}
