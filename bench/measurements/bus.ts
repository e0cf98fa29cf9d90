import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { RABBIT_ACCOUNT, RABBIT_HOST, startRabbit } from '../../e2e/support/rabbitmq.ts';
import { eventOf } from '../feeder/traffic.ts';
import { withDeck } from '../support/deck.ts';
import type { Measurement } from '../support/figures.ts';
import { sized } from '../support/sizes.ts';
import { type Broker, builtInBus, connect, inLanes } from '../support/stomp.ts';

/** Each has a topic of its own, since a durable queue goes on filling after its subscriber has left. */
const TRIALS = [
  { subscribers: 1, events: sized(20_000, 100), topic: '/topic/messages' },
  { subscribers: 10, events: sized(10_000, 50), topic: '/topic/statuses' },
  { subscribers: 100, events: sized(2000, 10), topic: '/topic/git-activity' },
];

/** How many events the publisher may have sent that have no receipt yet. */
const UNCONFIRMED = 500;

const DELIVERED_WITHIN_MS = 120_000;

/** Events a second that are stored, confirmed and delivered to every subscriber, beside RabbitMQ. */
export const bus: Measurement = async ({ onPostgres }) => {
  const theirs = await ratesOfRabbit();
  const ours = await withDeck(onPostgres, (deck) => ratesOf(builtInBus(deck)));

  return TRIALS.flatMap(({ subscribers }, index) => {
    const [peer = Number.NaN, own = Number.NaN] = [theirs[index], ours[index]];

    return [
      { name: `To ${subscribers}: RabbitMQ`, value: peer, unit: 'events/s' },
      { name: `To ${subscribers}: the built-in bus`, value: own, unit: 'events/s' },
      { name: `To ${subscribers}: over RabbitMQ`, value: own / peer, unit: '×', atLeast: 2 },
    ];
  });
};

async function ratesOfRabbit(): Promise<number[]> {
  const rabbit = await startRabbit(1, { usesEveryCore: true });
  const signIn: Broker['signIn'] = [
    ['host', RABBIT_HOST],
    ['login', RABBIT_ACCOUNT.login],
    ['passcode', RABBIT_ACCOUNT.passcode.replaceAll('\\', '\\\\')],
  ];
  const broker = { url: rabbit.nodes[0]?.url ?? '', signIn };

  try {
    // It listens before it has loaded its accounts.
    await expect(async () => (await connect(broker)).close()).toPass({ timeout: 30_000 });
    return await ratesOf(broker);
  } finally {
    await rabbit.close();
  }
}

async function ratesOf(broker: Broker): Promise<number[]> {
  const rates: number[] = [];
  for (const trial of TRIALS) rates.push(await rateOf(broker, trial));

  return rates;
}

async function rateOf(broker: Broker, trial: (typeof TRIALS)[number]): Promise<number> {
  const { subscribers, events, topic } = trial;
  const publisher = await connect(broker);
  const connections = [publisher];
  let [sent, delivered] = [0, 0];

  async function timePublishing(count: number): Promise<number> {
    const bodies = Array.from({ length: count }, (_, index) =>
      JSON.stringify(eventOf({ kind: 'progress', agents: 50, tasks: 1000 }, sent++, index)),
    );

    const startedAt = performance.now();
    await inLanes(bodies, UNCONFIRMED, (body) => publisher.send(topic, body));

    while (delivered < sent * subscribers) {
      assert.ok(performance.now() - startedAt < DELIVERED_WITHIN_MS, 'Some events never arrived.');
      await sleep(1);
    }

    assert.equal(delivered, sent * subscribers, 'Some events arrived twice.');
    return performance.now() - startedAt;
  }

  try {
    while (connections.length <= subscribers) {
      const subscriber = await connect(broker, () => void delivered++);

      connections.push(subscriber);
      await subscriber.subscribe(topic, [
        ['durable', 'true'],
        ['auto-delete', 'false'],
      ]);
    }

    await timePublishing(events / 5);
    return (events * 1000) / (await timePublishing(events));
  } finally {
    for (const connection of connections) connection.close();
  }
}
