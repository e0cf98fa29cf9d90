import { once } from 'node:events';
import { Agent, request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expose } from 'comlink';
import { startGrayMatter } from '../../mock-server/index.ts';
import { TOPIC } from '../inBrowser/topic.ts';
import { type Broker, connect } from '../support/stomp.ts';
import { endpointOf } from './endpoint.ts';
import { eventOf, type Load, markOf, request } from './traffic.ts';

/** The process that sends events, so that making them costs neither the browser nor the timing. */

export interface Sent {
  firstSerial: number;
  /** When each event left, in epoch ms. */
  times: number[];
}

const starting = startGrayMatter();
const daemonSockets = new Agent({ keepAlive: true, maxSockets: 8 });

let serial = 0;
let delivered = 0;
let requests = 0;
let release = (): void => {};
let stopped = false;

async function publisher(): Promise<(event: object) => void> {
  const bus = await starting;

  return (event) => {
    if (bus.subscribers(TOPIC) > 0) delivered += 1;
    bus.publish(event, TOPIC);
  };
}

/** Keeps to the schedule whatever the receiver does: a slow one must not slow the load. */
async function pace(count: number, rate: number, send: (index: number) => void): Promise<Sent> {
  const sent: Sent = { firstSerial: serial, times: [] };
  const startedAt = performance.now();
  stopped = false;

  for (let index = 0; index < count && !stopped; index += 1, serial += 1) {
    if (performance.now() < startedAt + (index * 1000) / rate) {
      await sleep(startedAt + (index * 1000) / rate - performance.now());
    }

    sent.times.push(performance.timeOrigin + performance.now());
    send(index);
  }

  return sent;
}

async function postToDaemon(url: string, event: object): Promise<void> {
  const posting = httpRequest(new URL('/v1/events', url), { method: 'POST', agent: daemonSockets });
  const [response] = await once(posting.end(JSON.stringify(event)), 'response');

  response.resume();
  if (response.statusCode !== 201) throw new Error(`The daemon answered ${response.statusCode}.`);
}

const feeder = {
  busUrl: async (): Promise<string> => (await starting).url,

  subscribed: async (): Promise<void> => (await starting).subscribed(TOPIC),

  /** How many events were published while somebody was subscribed. */
  delivered: (): number => delivered,

  /** Publishes at a steady rate a second, until all are sent or `stop` is called. */
  async stream(load: Load, count: number, rate: number): Promise<Sent> {
    const publish = await publisher();
    return pace(count, rate, (index) => publish(eventOf(load, serial, index)));
  },

  /** The same to a real bus, which must confirm each event. */
  async streamToBus(broker: Broker, load: Load, count: number, rate: number): Promise<void> {
    const connection = await connect(broker);
    const receipts: Promise<void>[] = [];

    await pace(count, rate, (index) => {
      receipts.push(connection.send(TOPIC, JSON.stringify(eventOf(load, serial, index))));
    });

    await Promise.all(receipts);
    connection.close();
  },

  stop(): void {
    stopped = true;
  },

  /**
   * Makes a batch and holds it back until `release`, so that the sender is not what limits a flood.
   * Its last event is a request, as is one in `requestEvery`. Returns the requests made so far.
   */
  async prepare(load: Load, count: number, requestEvery = count): Promise<number> {
    const publish = await publisher();
    release = (await starting).stall();

    for (let index = 0; index < count; index += 1, serial += 1) {
      const asks = (count - 1 - index) % requestEvery === 0;

      if (asks) requests += 1;
      publish(asks ? request() : eventOf(load, serial, index));
    }

    return requests;
  },

  release: (): void => release(),

  /** Posts tool calls to a real daemon, from each of the sessions in turn. */
  async streamToDaemon(
    url: string,
    sessions: string[],
    count: number,
    rate: number,
  ): Promise<Sent> {
    const posts: Promise<void>[] = [];

    const sent = await pace(count, rate, () => {
      const event = {
        ts: new Date().toISOString(),
        type: 'tool.requested',
        projectId: 'p_unknown',
        sessionId: sessions[serial % sessions.length],
        payload: {
          hook: 'PreToolUse',
          cwd: null,
          tool: 'Bash',
          summary: `Bash ${markOf(serial)}`,
        },
      };

      posts.push(postToDaemon(url, event));
    });

    await Promise.all(posts);
    return sent;
  },
};

export type Feeder = typeof feeder;

expose(feeder, endpointOf(process));
process.on('disconnect', () => process.exit());
