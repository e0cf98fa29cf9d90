import { randomUUID } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { asPerson } from '../access/caller.ts';
import type { AccessKeys } from '../access/keys.ts';
import { ApiError } from '../apiError.ts';
import { type EventBus, includesTopic } from '../bus/eventBus.ts';
import { REQUEST_TOPIC } from '../bus/log/insert.ts';
import type { Topics } from '../bus/log/reader.ts';
import type { Write } from '../db/database.ts';
import type { RequestStore } from '../decisions/store.ts';
import { eventsIn } from '../notify/events.ts';
import { messageRow } from '../notify/outbox.ts';
import type { Message, Recipient } from '../notify/sender.ts';
import { parseBody } from '../parseInput.ts';
import { errorMessage } from '../userError.ts';
import { isAllowedAddress } from './address.ts';
import { messageFor } from './message.ts';
import { sendPush } from './send.ts';
import { PushSubscriptions, subscriptionSchema } from './subscriptions.ts';

/** All browsers are one recipient of the outbox. Each message's id begins with its subscription's. */
const RECIPIENT = 'push';

const addressSchema = v.pick(subscriptionSchema, ['endpoint']);

/** Web Push, to those who may answer. */
export class Push {
  readonly #store: RequestStore;
  readonly #subscriptions: PushSubscriptions;
  readonly #listed: string[];

  /** From here on each new request and alarm is queued, in the transaction that stores it. */
  constructor(store: RequestStore, keys: AccessKeys | undefined, listedOrigins: string[] = []) {
    this.#store = store;
    this.#subscriptions = new PushSubscriptions(store.deps.database, store.deps.secret, keys);
    this.#listed = listedOrigins.map((address) => new URL(address).origin);

    store.onSave((write, record, before) => this.#queue(write, record, before));
  }

  addRoutes(app: FastifyInstance, base: string, bus: EventBus | undefined): void {
    const route = `${base}v1/push`;

    app.get(route, async ({ caller }) => {
      asPerson(caller, 'approver');
      return { publicKey: this.#store.deps.secret.pushKeys.publicKey };
    });

    app.put(route, async ({ caller, body }) => {
      const person = asPerson(caller, 'approver');
      const subscription = parseBody(subscriptionSchema, body);

      if (!isAllowedAddress(subscription.endpoint, this.#listed)) {
        throw new ApiError(
          400,
          'A push service must be a public HTTPS host, or be listed in the config key pushOrigins.',
        );
      }

      // A person's bus sign-in is never stored, so what it may read is noted now.
      const topics = (await bus?.topicsFor(person).catch(() => undefined)) ?? [];

      await this.#subscriptions.add(subscription, person, topics);
      return { subscribed: true };
    });

    app.delete(route, async ({ caller, body }) => {
      asPerson(caller);
      await this.#subscriptions.remove(
        this.#subscriptions.idOf(parseBody(addressSchema, body).endpoint),
      );

      return { subscribed: false };
    });
  }

  recipient(consoleUrl: string): Recipient {
    // Push services want to know whom to contact, and some refuse an address on localhost.
    const subject = consoleUrl.startsWith('https:') ? consoleUrl : 'mailto:swarmdeck@example.com';

    return {
      id: RECIPIENT,
      name: 'A push service',
      send: (message, signal) => this.#send(message, subject, signal).catch(errorMessage),
    };
  }

  async #queue(
    write: Write,
    record: RequestRecord,
    before: RequestRecord | undefined,
  ): Promise<void> {
    const { deps } = this.#store;
    const events = eventsIn(record, before).filter((event) => event !== 'settled');
    if (events.length === 0) return;

    const readers = (await this.#subscriptions.ofApprovers(write.sql)).filter(({ topics }) =>
      mayRead(topics, record),
    );

    for (const { id } of readers) {
      const rows = events.map((event) => ({
        ...messageRow(event, record, deps),
        id: `${id} ${randomUUID()}`,
        recipient: RECIPIENT,
      }));

      await write.sql.insertInto('outbox').values(rows).execute();
      write.changed('outbox');
    }
  }

  async #send(
    { id, event, record }: Message,
    subject: string,
    signal: AbortSignal,
  ): Promise<string | null> {
    const { database, secret } = this.#store.deps;
    const approvers = await this.#subscriptions.ofApprovers(database.sql);

    const target = approvers.find((each) => id.startsWith(each.id));
    const subscription = target?.open();
    const message = messageFor(event, record);

    if (!target || !subscription || !message) return null;
    if (!isAllowedAddress(subscription.endpoint, this.#listed)) return null;

    const settings = { vapid: { subject, ...secret.pushKeys }, listed: this.#listed };
    const status = await sendPush(subscription, message, settings, signal);

    if (status === 404 || status === 410) await this.#subscriptions.remove(target.id);
    else if (status < 200 || status >= 300) return `HTTP ${status}`;

    return null;
  }
}

function mayRead(topics: Topics, { origin, topic }: RequestRecord): boolean {
  if (origin === 'daemon' || origin === 'http') return true;

  // ValkyrAI's own approvals have no topic. They are for its operators, as this topic is.
  return includesTopic(topics, topic || REQUEST_TOPIC);
}
