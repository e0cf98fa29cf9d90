import { answerContextOf, identityIn } from '../../../decisions/answerContext.ts';
import { whyNotApprover } from '../../../decisions/answering.ts';
import type { Config } from '../../../model/config.ts';
import { type Decision, hasAlarm } from '../../../model/decision.ts';
import type { Link } from '../../../model/link.ts';
import { useConfig } from '../../../store/config.ts';
import { useRows } from '../../../store/rows.ts';
import { useQueryString } from '../../../ui/url.ts';

export const FILTER_PARAMETERS = ['source', 'environment', 'agent', 'can'];

export interface QueueFilter {
  isSet: boolean;
  /** Changes whenever `matches` may give other answers for the same requests. */
  key: string;
  matches: (decision: Decision) => boolean;
}

/** The filter that the address holds. */
export function useQueueFilter(): QueueFilter {
  const query = useQueryString();
  const config = useConfig();
  const links = useRows('links');

  const values = FILTER_PARAMETERS.map((name) => query.get(name) ?? '');

  return {
    isSet: values.some(Boolean),
    key: JSON.stringify([values, query.get('can') && links.map(({ identity }) => identity)]),
    matches: queueMatcher(query, links, config),
  };
}

export function queueMatcher(
  query: URLSearchParams,
  links: Link[],
  config: Config,
): QueueFilter['matches'] {
  const [source, environment, agent, can] = FILTER_PARAMETERS.map((name) => query.get(name));

  return (decision) =>
    (!source || decision.source === source) &&
    (!environment || decision.environments.includes(environment)) &&
    (!agent || decision.asker.name === agent) &&
    (!can || (can === 'answer' && canAnswer(decision, links, config)));
}

/** Anyone may deny, so a request that can be approved counts only if this person's approval would. */
function canAnswer(decision: Decision, links: Link[], config: Config): boolean {
  if (config.readOnly) return false;
  if (!decision.choices.includes('approve'))
    return decision.choices.length > 0 || hasAlarm(decision);

  const link = links.find(({ id }) => id === decision.source);
  const context = answerContextOf(decision, link, config);

  return whyNotApprover(decision, { ...context, identity: identityIn(context) }) === null;
}
