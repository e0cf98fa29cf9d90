import { isHuman } from '../../../src/decisions/actor.ts';
import type { RequestRecord } from '../../../src/decisions/record.ts';
import { DEFAULT_TTL_MS } from '../../../src/sources/graymatter/decode/request.ts';
import { readBody } from '../../../src/sources/graymatter/link/frames.ts';
import type { Write } from '../../db/database.ts';
import type { Voter } from '../../decisions/backend.ts';
import type { StoreDeps } from '../../decisions/scope.ts';
import { answerEventOf } from '../answer.ts';
import { eventIn, isInLog } from '../log/entry.ts';
import { REQUEST_TOPIC } from '../log/insert.ts';
import type { EventLog } from '../log/log.ts';
import { sealed } from './originals.ts';

export interface Answering {
  record: RequestRecord;
  voter: Voter;
  log: EventLog;
  deps: StoreDeps;
}

/** Puts `record.delivery` where its request was, and in the queues of its asker and its executor. */
export async function storeAnswer(
  write: Write,
  { record, voter, log, deps }: Answering,
): Promise<void> {
  const at = deps.now();
  const body = answerEventOf(record, voter, { now: at, authContext: 'console' });
  const reading = readBody(body, at);
  const event = eventIn(reading);
  if (event === undefined) throw new Error(`An answer could not be decoded: ${reading.refused}`);

  // One that is sent again moves to the end of the log.
  const earlier = await write.sql
    .deleteFrom('events')
    .where('id', '=', event.id)
    .where(isInLog(log.id))
    .returning('bytes')
    .executeTakeFirst();

  if (earlier) {
    await write.sql
      .updateTable('logs')
      .set((column) => ({ bytes: column('bytes', '-', earlier.bytes) }))
      .where('id', '=', log.id)
      .execute();
  }

  const { asker, executor, topic, token, ruling, deadline } = record;
  const to = [asker, executor].filter((party) => !isHuman(party)).map(({ key }) => key);
  const until = ruling?.validUntil ?? Math.max(deadline?.at ?? 0, at + DEFAULT_TTL_MS);
  const asked = await write.sql
    .selectFrom('events')
    .select('audience')
    .where('id', '=', record.copy?.id ?? record.id)
    .where(isInLog(log.id))
    .executeTakeFirst();

  await log.appendWithin(write, [
    {
      ...reading,
      topic: topic ?? REQUEST_TOPIC,
      at,
      sealed: sealed(event, body, at, deps.secret),
      queued: { to, until },
      ...(asked?.audience && token && { audience: token }),
    },
  ]);
}
