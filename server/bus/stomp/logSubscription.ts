import type { Gap } from '../../../src/model/link.ts';
import { digestOf } from '../../../src/protocol/digest.ts';
import { type Header, headerOf } from '../../../src/protocol/stomp.ts';
import type { BusStatus, LogMessage } from '../../../src/sources/graymatter/link/logProtocol.ts';
import { FIXED_TOPICS } from '../../../src/sources/graymatter/link/subscriptions.ts';
import { type EventBus, includesTopic } from '../eventBus.ts';
import { type BriefRow, numberedJson } from '../log/entry.ts';
import { followLog } from '../log/follow.ts';
import type { Limit, Topics } from '../log/reader.ts';
import { type Subscription, sinceOf } from './connection.ts';
import type { Peer } from './peer.ts';

/** What a new browser is sent, besides each agent's newest presence. It asks for more as it needs it. */
const SNAPSHOT: Limit = { rows: 5000, bytes: 16 * 2 ** 20 };

/** The most that a browser is sent of what it missed. */
const CATCH_UP: Limit = { rows: 50_000, bytes: 64 * 2 ** 20 };

const MAX_MESSAGE_LENGTH = 512 * 1024;

export interface LogReading {
  bus: EventBus;
  topics: Topics;
  peer: Peer;
  now(): number;
}

/** Serves a page the whole log that it may read, in order, with the state of the server's own link. */
export async function serveLog(subscription: Subscription, reading: LogReading): Promise<void> {
  const { bus, topics, peer } = reading;
  const { id, destination, signal } = subscription;
  const name = `${bus.log.name} ${digestOf(topics).slice(0, 8)}`;
  let isCurrent = false;

  function post(json: string, seq: number): void {
    const headers: Header[] = [
      ['subscription', id],
      ['destination', destination],
      ['message-id', String(seq)],
      ['seq', String(seq)],
    ];

    if (!signal.aborted) peer.send('MESSAGE', headers, json);
  }

  const tell = (message: LogMessage): void => post(JSON.stringify(message), 0);
  const tellStatus = (): void => tell({ type: 'status', status: statusFor(bus.status(), topics) });

  function send(rows: BriefRow[]): void {
    const readable = rows.filter(({ topic }) => includesTopic(topics, topic));
    let entries = '';

    for (const [index, row] of readable.entries()) {
      entries += `${entries && ','}${numberedJson(row)}`;
      if (entries.length < MAX_MESSAGE_LENGTH && index < readable.length - 1) continue;

      post(`{"type":"entries","entries":[${entries}]}`, row.seq);
      entries = '';
    }
  }

  const { since, start, head, gap } = await whereToStart(subscription, name, reading);
  tell({ type: 'start', log: name, gap });

  const { reader } = bus.log;

  for (const pages of [
    start > since ? reader.slotted(since, start) : [],
    reader.between(start, head),
  ]) {
    for await (const rows of pages) {
      if (signal.aborted) return;

      send(rows);
      await peer.drained();
    }
  }

  const stopTelling = bus.onStatus(() => isCurrent && tellStatus());

  function caughtUp(): void {
    if (!isCurrent) tellStatus();
    isCurrent = true;
  }

  await followLog(bus.log, {
    topics: 'all',
    since: Math.max(start, head),
    outlet: peer,
    signal,
    send,
    caughtUp,
  }).finally(stopTelling);
}

/** The page has all up to `since`. It is sent the slots from there to `start`, and then everything. */
async function whereToStart(
  { frame }: Subscription,
  name: string,
  { bus: { log }, now }: LogReading,
): Promise<{ since: number; start: number; head: number; gap?: Gap | undefined }> {
  const asked = sinceOf(frame);
  const lastRead = headerOf(frame, 'log') ?? name;
  const { head, pruned } = await log.reader.state();

  const isSameLog = lastRead.startsWith(`${log.name} `) && (asked ?? 0) <= head;
  const resumes = asked !== undefined && isSameLog && lastRead === name;
  const since = resumes ? asked : 0;
  const start = await log.reader.startOfNewest(since, resumes ? CATCH_UP : SNAPSHOT);

  const reason =
    (!isSameLog && 'The server has another database than the one that this browser last read.') ||
    (resumes &&
      start > since &&
      'Too much happened while this browser was away. Activity can load the rest.') ||
    (resumes && pruned > since && 'The server no longer keeps some of what this browser missed.');

  if (!reason) return { since, start, head };

  const [first] = (await log.reader.pageAfter(Math.max(start, pruned), head, 'all')).rows;
  const [last] = resumes ? (await log.reader.pageBefore(since + 1, 'all', 1)).rows : [];
  const to = (isSameLog ? first?.at : undefined) ?? now();

  return { since, start, head, gap: { from: last?.at ?? to, to, reason } };
}

function statusFor(status: BusStatus, topics: Topics): BusStatus {
  const refused = FIXED_TOPICS.filter((topic) => !includesTopic(topics, topic));
  if (refused.length === 0) return status;

  const problems = refused.map((topic) => ({
    cause: `The topic ${topic} is not allowed for this account, and is skipped.`,
    remedy: 'Sign in with an account that may read it, or have it granted to this one.',
  }));

  return {
    ...status,
    problems: [...status.problems, ...problems],
    blindSpots: [
      ...status.blindSpots,
      `Requests on ${refused.join(', ')} are not seen: not allowed.`,
    ],
  };
}
