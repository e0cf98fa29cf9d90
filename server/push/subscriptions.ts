import * as v from 'valibot';
import { hasRole } from '../../src/model/people.ts';
import { keyedDigestOf } from '../../src/protocol/digest.ts';
import type { Person } from '../access/caller.ts';
import type { AccessKeys } from '../access/keys.ts';
import type { Topics } from '../bus/log/reader.ts';
import type { Database, Sql } from '../db/database.ts';
import { listDevices } from '../people/devices.ts';
import { isKeyOn } from '../people/people.ts';
import type { ServerSecret } from '../secret.ts';

function keyOf(length: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.regex(new RegExp(`^[\\w-]{${length}}=*$`), 'Expected a key in base64url'),
  );
}

/** What a browser's `PushSubscription` gives as JSON. */
export const subscriptionSchema = v.object({
  endpoint: v.pipe(v.string(), v.maxLength(2048)),
  keys: v.object({ p256dh: keyOf(87), auth: keyOf(22) }),
});

export type Subscription = v.InferOutput<typeof subscriptionSchema>;

const storedSchema = v.pipe(v.string(), v.parseJson(), subscriptionSchema);
const topicsSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([v.literal('all'), v.array(v.string())]),
);

/** Browsers that hold the full access key share one sign-in. Past this many, the oldest goes. */
const MAX_PER_SESSION = 20;

/** The browsers to push to. Each counts only while its sign-in may answer. */
export class PushSubscriptions {
  readonly #database: Database;
  readonly #secret: ServerSecret;
  readonly #keySession: string;

  constructor(database: Database, secret: ServerSecret, keys: AccessKeys | undefined) {
    this.#database = database;
    this.#secret = secret;
    this.#keySession = keyedDigestOf(keys?.full ?? '', secret.hashKey);
  }

  add(subscription: Subscription, person: Person, topics: Topics): Promise<void> {
    const session = person.deviceId ?? this.#keySession;

    const row = {
      id: this.idOf(subscription.endpoint),
      session,
      topics: JSON.stringify(topics),
      subscription: this.#secret.encrypt(JSON.stringify(subscription)),
      created_at: Date.now(),
    };

    return this.#database.write(async ({ sql }) => {
      await sql
        .insertInto('push_subscriptions')
        .values(row)
        .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
        .execute();

      const own = sql.selectFrom('push_subscriptions').select('id').where('session', '=', session);
      const devices = sql.selectFrom('devices').select('id');

      await sql
        .deleteFrom('push_subscriptions')
        .where('session', '=', session)
        .where('id', 'not in', own.orderBy('created_at', 'desc').limit(MAX_PER_SESSION))
        .execute();

      await sql
        .deleteFrom('push_subscriptions')
        .where('session', '!=', this.#keySession)
        .where('session', 'not in', devices)
        .execute();
    });
  }

  async remove(id: string): Promise<void> {
    await this.#database.write(({ sql }) =>
      sql.deleteFrom('push_subscriptions').where('id', '=', id).execute(),
    );
  }

  idOf(endpoint: string): string {
    return keyedDigestOf(endpoint, this.#secret.hashKey).slice(0, 32);
  }

  /** Those whose person may answer now. */
  async ofApprovers(
    sql: Sql,
  ): Promise<{ id: string; topics: Topics; open(): Subscription | undefined }[]> {
    const rows = await sql.selectFrom('push_subscriptions').selectAll().execute();
    if (rows.length === 0) return [];

    const devices = (await listDevices(sql)).filter(({ role }) => hasRole(role, 'approver'));
    const sessions = new Set(devices.map(({ id }) => id));
    if (await isKeyOn(sql, 'full')) sessions.add(this.#keySession);

    return rows
      .filter(({ session }) => sessions.has(session))
      .map(({ id, topics, subscription }) => ({
        id,
        topics: v.parse(topicsSchema, topics),
        open: () => {
          const stored = v.safeParse(storedSchema, this.#secret.decrypt(subscription));
          return stored.success ? stored.output : undefined;
        },
      }));
  }
}
