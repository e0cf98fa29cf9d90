import { fields, parseJson } from '../../../src/protocol/json.ts';
import { type Frame, headerOf } from '../../../src/protocol/stomp.ts';
import type { BusEvent } from '../../../src/sources/graymatter/input.ts';
import { readFrame } from '../../../src/sources/graymatter/link/frames.ts';
import type { Agent } from '../../access/caller.ts';
import { ApiError } from '../../apiError.ts';
import { parseInput } from '../../parseInput.ts';
import { eventIn, type Stored } from '../log/entry.ts';
import { identifyParty } from '../log/rules.ts';
import { type Client, type Subscription, sinceOf } from '../stomp/connection.ts';
import type { Peer } from '../stomp/peer.ts';
import { messageSender, type TopicReading, topicServer } from '../stomp/topicSubscription.ts';
import type { BuiltInBus } from './builtInBus.ts';
import type { QueueConsumer } from './deliveries.ts';
import {
  CONTROL_QUEUE,
  instanceOfQueue,
  isSilent,
  isTopic,
  noSuchDestination,
  storedUnder,
} from './destinations.ts';
import { bodyForAgents } from './originals.ts';
import { register, registrationSchema } from './registry.ts';

/** An agent's connection to the built-in bus. */
export class AgentClient implements Client {
  readonly #agent: Agent;
  readonly #bus: BuiltInBus;
  readonly #reading: TopicReading;
  /** The subscriptions to queues, by the prefix of their messages' `ack` headers. */
  readonly #queues = new Map<string, { consumer: QueueConsumer; isCumulative: boolean }>();
  #control: Subscription | undefined;
  #queuesSoFar = 0;

  constructor(agent: Agent, bus: BuiltInBus, peer: Peer) {
    const { secret, now } = bus.deps;

    const bodyOf = (row: Stored): string | undefined =>
      row.audience === null || row.audience === agent.name
        ? bodyForAgents(row, now(), secret)
        : undefined;

    this.#agent = agent;
    this.#bus = bus;
    this.#reading = { log: bus.log, peer, bodyOf };
  }

  async subscribe(subscription: Subscription): Promise<() => Promise<void>> {
    const { destination } = subscription;
    const instance = instanceOfQueue(destination);

    if (instance !== undefined) return this.#queueServer(subscription, instance);
    if (isTopic(destination)) return topicServer(subscription, this.#reading);

    if (destination === CONTROL_QUEUE) this.#control = subscription;
    else if (!isSilent(destination)) throw noSuchDestination(destination);

    return async () => {};
  }

  async send(destination: string, frame: Frame): Promise<{ stored: Promise<void> }> {
    const { intake, log, deps } = this.#bus;
    const topic = storedUnder(destination);
    const reading = readFrame(frame, deps.now());

    // This handler also takes what `POST v1/swarm-ops/register` does.
    if (destination === '/app/agent/register' && reading.refused === 'unknown-shape') {
      await register(
        this.#bus,
        this.#agent,
        parseInput(registrationSchema, fields(parseJson(reading.body))),
      );
      return { stored: Promise.resolve() };
    }

    const stored = log.append(await intake.admit(this.#agent, reading, topic));
    const event = eventIn(reading);

    return event?.type === 'presence.registered'
      ? { stored: stored.then(() => this.#confirmRegistration(event)) }
      : { stored };
  }

  async acknowledge(id: string): Promise<void> {
    const [, prefix = '', seq] = /^(\d+-)(\d{1,15})$/.exec(id) ?? [];
    const queue = this.#queues.get(prefix);

    if (queue)
      await this.#bus.deliveries.acknowledge(
        queue.consumer,
        queue.isCumulative ? 0 : Number(seq),
        Number(seq),
      );
  }

  async #queueServer(subscription: Subscription, instance: string): Promise<() => Promise<void>> {
    const { ownership, queues, log, deps } = this.#bus;
    const { frame, signal } = subscription;
    const mode = headerOf(frame, 'ack') ?? 'auto';

    if (!['auto', 'client', 'client-individual'].includes(mode)) {
      throw new ApiError(400, 'ack: Expected auto, client or client-individual.');
    }

    await ownership.claim(this.#agent, [instance]);

    const { agentId } = await identifyParty(deps.database.sql, log.id, { key: instance });
    const isOwnAgent =
      agentId !== undefined && (await ownership.ownerOf(agentId)) === this.#agent.name;

    const consumer = {
      instance,
      recipients: isOwnAgent ? [instance, agentId] : [instance],
      since: sinceOf(frame),
      acknowledges: mode !== 'auto',
    };

    const prefix = `${++this.#queuesSoFar}-`;
    const send = messageSender(subscription, this.#reading, prefix);

    this.#queues.set(prefix, { consumer, isCumulative: mode === 'client' });
    signal.addEventListener('abort', () => this.#queues.delete(prefix));

    return () => queues.serve(consumer, { outlet: this.#reading.peer, signal, send });
  }

  /** The real agent bridge waits for this before it takes work. */
  #confirmRegistration({ id, source }: BusEvent): void {
    const control = this.#control;
    if (control === undefined || control.signal.aborted) return;

    const payload = {
      ackId: id,
      status: 'ok',
      data: { status: 'registered', instanceId: source.key },
    };
    const body = JSON.stringify({
      type: 'broadcast',
      payload: JSON.stringify({ topic: 'ack', payload }),
    });

    this.#reading.peer.send(
      'MESSAGE',
      [
        ['subscription', control.id],
        ['destination', CONTROL_QUEUE],
        ['message-id', 'registered'],
      ],
      body,
    );
  }
}
