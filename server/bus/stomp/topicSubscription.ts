import { encodeFrame } from '../../../src/protocol/stomp.ts';
import type { GraphInput } from '../../../src/sources/graymatter/input.ts';
import { type Stored, storedInput } from '../log/entry.ts';
import { followLog } from '../log/follow.ts';
import type { EventLog } from '../log/log.ts';
import { type Subscription, sinceOf } from './connection.ts';
import type { Peer } from './peer.ts';

export interface TopicReading {
  log: EventLog;
  peer: Peer;
  /** The body that this reader gets, or undefined to pass the entry over. By default it is masked. */
  bodyOf?(row: Stored): string | undefined;
}

/** Sends one destination's messages from now on, or from the subscription's `since`. */
export function topicServer(
  subscription: Subscription,
  reading: TopicReading,
): () => Promise<void> {
  const { destination, frame, signal } = subscription;
  const { log, peer } = reading;
  const { head } = log.tail;
  const since = sinceOf(frame) ?? head;
  const send = messageSender(subscription, reading);

  return async () => {
    // A number past the end is from another database, and waiting for it would lose what comes first.
    const isKnown = since <= head || since <= (await log.reader.state()).head;
    await followLog(log, {
      topics: [destination],
      since: isKnown ? since : head,
      outlet: peer,
      signal,
      send,
    });
  };
}

export function messageSender(
  { id, destination }: Subscription,
  { peer, bodyOf = maskedBody }: TopicReading,
  ackPrefix = '',
): (rows: Stored[]) => void {
  const shared = encodeFrame(
    {
      command: 'MESSAGE',
      headers: [
        ['subscription', id],
        ['destination', destination],
        ['content-type', 'application/json'],
      ],
    },
    peer.version,
  );

  // Less its blank line and its end, since each message adds headers of its own.
  const head = new TextDecoder().decode(shared.subarray(0, -2));

  return (rows) => {
    for (const row of rows) {
      const body = bodyOf(row);
      if (body === undefined) continue;

      const { seq } = row;
      peer.write(
        `${head}message-id:${ackPrefix}${seq}\nack:${ackPrefix}${seq}\nseq:${seq}\ncontent-length:${Buffer.byteLength(body)}\n\n${body}\0`,
      );
    }
  };
}

export function maskedBody(row: Stored): string | undefined {
  const input = row.incoming?.input ?? storedInput(row);

  if (input?.kind === 'event') return input.original;
  return input?.kind === 'graph' ? graphJson(input) : undefined;
}

/** In the spelling of `v1/swarm-ops/graph`. */
export function graphJson({ nodes, edges }: GraphInput): string {
  return JSON.stringify({
    nodes: nodes.map(({ kind, ...node }) => ({ ...node, type: kind })),
    edges: edges.map(({ from, to, label, status }) => ({
      source: from,
      target: to,
      action: label,
      status,
    })),
  });
}
