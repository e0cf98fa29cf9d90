import { isOpen, type RequestRecord, standingAlarm } from '../../src/decisions/record.ts';
import { decisionRoute } from '../../src/model/decision.ts';
import { clip } from '../../src/protocol/json.ts';
import type { NotifyEvent } from '../notify/events.ts';

/** What `public/service-worker.js` shows. */
export interface PushMessage {
  title: string;
  body: string;
  /** The card, relative to the console's base. */
  route: string;
  /** A later message with the same tag takes this one's place. */
  tag: string;
}

/** Names the agent and the title, never the command. Undefined if it is no longer news. */
export function messageFor(event: NotifyEvent, record: RequestRecord): PushMessage | undefined {
  const isNews = event === 'alarm' ? standingAlarm(record) !== undefined : isOpen(record);
  if (!isNews || event === 'settled') return undefined;

  const asker = clip(record.card.asker.name, 80);

  const titles = {
    opened: `${asker} is waiting for you`,
    reminder: `A request from ${asker} is about to expire`,
    alarm: `Alarm on a request from ${asker}`,
  };

  return {
    title: titles[event],
    body: clip(record.card.title, 200),
    route: `.${decisionRoute({ requestId: record.id })}`,
    tag: `${event === 'alarm' ? 'alarm' : 'request'} ${record.id}`,
  };
}
