import { consoleIdentity } from '../../../src/decisions/policy.ts';
import { fields, parseJson } from '../../../src/protocol/json.ts';
import { personsEvent } from '../../../src/sources/graymatter/act/outgoing.ts';
import { CURRENT_SHAPE } from '../../../src/sources/graymatter/decode/current.ts';
import type { BusEvent } from '../../../src/sources/graymatter/input.ts';
import { readBody } from '../../../src/sources/graymatter/link/frames.ts';
import type { BusStatus } from '../../../src/sources/graymatter/link/logProtocol.ts';
import type { Person } from '../../access/caller.ts';
import { ApiError } from '../../apiError.ts';
import type { RequestBackend, Voter } from '../../decisions/backend.ts';
import type { StoreDeps } from '../../decisions/scope.ts';
import type { EventBus } from '../eventBus.ts';
import { eventIn, storedEvent } from '../log/entry.ts';
import type { EventLog } from '../log/log.ts';
import { refusalOf } from './admit.ts';
import { storeAnswer } from './answers.ts';
import { Deliveries } from './deliveries.ts';
import { usualDestination } from './destinations.ts';
import { SwarmGraph } from './graph.ts';
import { AgentIntake } from './intake.ts';
import { deliveryOf } from './legacyDelivery.ts';
import { sealed } from './originals.ts';
import { Ownership } from './ownership.ts';
import { Queues } from './queues.ts';

const STATUS: BusStatus = {
  state: 'live',
  problems: [],
  blindSpots: [],
  facts: [{ label: 'Kind', value: 'Built-in bus' }],
  unbrokenSince: null,
};

/** The log, served as a GrayMatter SWARM server. Every agent has a token, and every person a name. */
export class BuiltInBus implements EventBus {
  readonly log: EventLog;
  readonly deps: StoreDeps;
  readonly ownership: Ownership;
  readonly intake: AgentIntake;
  readonly deliveries: Deliveries;
  readonly queues: Queues;
  readonly graph: SwarmGraph;

  readonly requests: RequestBackend = {
    reader: async () => ({ mayRead: () => true, withheld: null }),
    voter: (person) => this.voter(person),
    store: ({ write }, record, voter) =>
      storeAnswer(write, { record, voter, log: this.log, deps: this.deps }),

    // A vote's answer was stored with it. That of a person's own command must follow the command.
    deliver: async (record, voter) => {
      const { log, deps } = this;
      if (await log.reader.byId(record.delivery?.answerId ?? '')) return;

      await deps.database.write((write) => storeAnswer(write, { record, voter, log, deps }));
    },
  };

  constructor(log: EventLog, deps: StoreDeps) {
    const { database, now } = deps;

    this.log = log;
    this.deps = deps;
    this.ownership = new Ownership(database, log.id);
    this.intake = new AgentIntake(log, this.ownership, deps);
    this.deliveries = new Deliveries(database, log.id, now);
    this.queues = new Queues(log, this.deliveries);
    this.graph = new SwarmGraph(database, log, now);

    log.onStore(async (write, added) => {
      await this.deliveries.note(write, added);
      write.afterCommit(() => this.graph.note(added));
    });
  }

  aloneBecause(): undefined {
    return undefined;
  }

  status(): BusStatus {
    return STATUS;
  }

  onStatus(): () => void {
    return () => {};
  }

  async topicsFor(): Promise<'all'> {
    return 'all';
  }

  async voter(person: Person): Promise<Voter> {
    return { person, name: person.name, identity: consoleIdentity(person, this.deps.guardrails) };
  }

  async publish(_person: Person, json: string): Promise<void> {
    const at = this.deps.now();
    const reading = readBody(json, at);
    const event = eventIn(reading);
    if (event === undefined) throw refusalOf(reading.refused ?? 'unknown-shape');

    const body = (await this.#legacyForm(event, json)) ?? json;
    const topic = usualDestination(event);

    await this.log.append([
      { input: event, body, topic, at, sealed: sealed(event, body, at, this.deps.secret) },
    ]);
  }

  async relay(person: Person, json: string): Promise<void> {
    const now = this.deps.now();
    const event = eventIn(readBody(json, now));

    if (event?.type !== 'presence.rollcall') {
      throw new ApiError(
        403,
        'On this bus a person can publish only a roll call. Answer with POST v1/requests/<id>/votes, and send a command with POST v1/commands.',
      );
    }

    const rollCall = {
      type: 'swarm.presence.rollcall',
      correlationId: event.thread,
      payload: { action: 'rollcall', data: {} },
    };
    const identity = consoleIdentity(person, this.deps.guardrails);

    await this.publish(person, personsEvent(identity, rollCall, { now, authContext: 'console' }));
  }

  /** An agent that registered in the older envelope drops a v0.1 command without a word. */
  async #legacyForm({ id, request, target }: BusEvent, json: string): Promise<string | undefined> {
    if (!request || !target) return undefined;

    const row = await this.log.reader.inSlot(`presence.registered ${target.key}`);
    const shape = (row && storedEvent(row)?.shape) ?? CURRENT_SHAPE;
    if (shape === CURRENT_SHAPE) return undefined;

    const { source, payload, ttlMs, timestamp } = fields(parseJson(json));
    const from = { type: 'user', username: fields(source).agentId };

    return deliveryOf(id, target.key, { type: 'command', from, timestamp, ttl: ttlMs, payload });
  }
}
