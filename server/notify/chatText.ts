import type { RequestRecord } from '../../src/decisions/record.ts';
import type { DecisionState } from '../../src/model/decision.ts';
import type { NotifyEvent } from './events.ts';

const ZERO_WIDTH_SPACE = '\u200b';

const HEADINGS = { opened: 'Waiting for you', alarm: 'Alarm', reminder: 'About to expire' };

const ENDINGS: Record<DecisionState, string> = {
  pending: 'Still open',
  approved: 'Approved',
  denied: 'Denied',
  revoked: 'Revoked',
  violation: 'Refused by a guardrail',
  proceeded: 'Went ahead',
  expired: 'Expired',
  answered: 'Answered',
  withdrawn: 'Withdrawn',
  terminal: 'Left to the terminal',
};

/** What Slack and Mattermost display. */
export function chatText(event: NotifyEvent, { state, card }: RequestRecord, link: string): string {
  const heading = event === 'settled' ? ENDINGS[state] : HEADINGS[event];

  // An id is the agent's own word too, and these would end the address early.
  const address = link.replace(/[()*!']/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

  return `${heading}: ${inert(card.title)}\n${address}`;
}

/**
 * Slack reads `<…>` as a mention or a link. Mattermost reads `@name`, `~channel` and Markdown. Both
 * link whatever looks like an address, so each of those is broken by a space that does not show.
 */
function inert(words: string): string {
  return words
    .replace(/\s+/g, ' ')
    .replace(/[@#~\]]|:(?=\S)|\.(?=\p{L})/gu, `$&${ZERO_WIDTH_SPACE}`)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
