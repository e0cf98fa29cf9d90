import { type Agent, shownPresence } from '../../../model/agent.ts';
import type { Decision } from '../../../model/decision.ts';
import type { Link } from '../../../model/link.ts';

/** Reasons to hesitate before approving: the record's own, and those that this page can see. */
export function doubtsAbout(
  decision: Decision,
  link: Link | undefined,
  asker: Agent | undefined,
): string[] {
  const { origin, arrivedAt, doubts } = decision;

  // Whoever holds a request says whether it is still open, so only a bus's gaps can hide its end.
  const hasGap = origin === 'bus' && link?.gaps.some(({ to }) => to > arrivedAt);
  const presence = asker && shownPresence(asker, link);

  // The daemon withdraws the requests of a session that ends. A doubt would only flash up before that.
  const hasEnded = presence === 'ended' && origin !== 'daemon';
  const isQuiet = presence === 'stale' || presence === 'offline' || hasEnded;

  return [
    ...doubts,
    ...(hasGap
      ? ['This page missed some events since this was asked. It may have been settled.']
      : []),
    ...(isQuiet ? ['The asker has gone quiet, and may no longer be waiting.'] : []),
  ];
}
