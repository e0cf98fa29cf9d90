import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import type { Identity } from '../../../src/model/link.ts';
import type { Credential } from '../../../src/model/source.ts';
import { isBroker } from '../../../src/sources/graymatter/link/context.ts';
import { identityInToken } from '../../../src/sources/graymatter/link/signIn.ts';
import { FIXED_TOPICS } from '../../../src/sources/graymatter/link/subscriptions.ts';
import { BoundedMap } from '../../../src/sources/kit/boundedMap.ts';
import type { Person } from '../../access/caller.ts';
import { ApiError } from '../../apiError.ts';
import type { Voter } from '../../decisions/backend.ts';
import { named } from '../answer.ts';
import type { Identities } from './identities.ts';
import type { Upstream } from './socket.ts';
import { type Visit, visit } from './visit.ts';

/** One page asks several times as it opens. */
const REMEMBER_MS = 30_000;
const MAX_REMEMBERED = 1000;

/** Whether a bus checks sign-ins at all changes rarely, and each test of it is a failed sign-in. */
const TRUST_BUS_MS = 10 * 60_000;

/** Asks an outside bus what a person may do. Anything but a clear yes is a no. */
export class BusAccess {
  readonly #upstream: Upstream;
  readonly #identities: Identities;
  /** By a hash of the sign-in, under a key that ends with the process. */
  readonly #grants = new BoundedMap<string, { at: number; topics: Promise<string[]> }>(
    MAX_REMEMBERED,
  );
  readonly #key = randomBytes(32);
  #refusedForgeryAt = Number.NEGATIVE_INFINITY;

  constructor(upstream: Upstream, identities: Identities) {
    this.#identities = identities;
    this.#upstream = upstream;
  }

  topicsFor(person: Person): Promise<string[]> {
    const key = createHmac('sha256', this.#key)
      .update(person.busAuthorization ?? '')
      .digest('hex');
    const known = this.#grants.get(key);
    if (known && performance.now() - known.at < REMEMBER_MS) return known.topics;

    const topics = this.#readableTopics(person);

    this.#grants.set(key, { at: performance.now(), topics });
    topics.catch(() => this.#grants.delete(key));

    return topics;
  }

  /** The bus may have come back with other rules. */
  forget(): void {
    this.#grants.clear();
    this.#refusedForgeryAt = Number.NEGATIVE_INFINITY;
  }

  async voter(person: Person, typedName: string): Promise<Voter> {
    const credential = this.credentialOf(person);
    const result = await visit(this.#upstream, credential);
    if (result.outcome !== 'accepted') throw refusal(result, credential);

    const identity = credential && (await this.#provenIdentity(credential));
    const name = identity?.username || typedName || credential?.identity.username || person.name;

    return { person, name, identity };
  }

  /** Reads the header that carries a person's own sign-in. Null is no sign-in. */
  credentialOf({ busAuthorization }: Person): Credential | null {
    if (busAuthorization === undefined) return null;

    const [, scheme = '', value = ''] = /^(\w+) +(\S+)$/.exec(busAuthorization.trim()) ?? [];
    const expected = isBroker(this.#upstream) ? 'Basic' : 'Bearer';

    if (scheme.toLowerCase() !== expected.toLowerCase()) {
      throw new ApiError(
        400,
        `For this bus, Swarmdeck-Bus-Authorization takes the form "${expected} …".`,
      );
    }
    if (expected === 'Bearer')
      return { secret: value, identity: identityInToken(value) ?? named('') };

    const [login = '', ...passcode] = Buffer.from(value, 'base64').toString().split(':');
    return { secret: passcode.join(':'), identity: named(login) };
  }

  async #readableTopics(person: Person): Promise<string[]> {
    const credential = this.credentialOf(person);

    const subscribe = (topics: string[]): Promise<Visit> =>
      visit(
        this.#upstream,
        credential,
        topics.map((topic, id) => ({
          command: 'SUBSCRIBE',
          headers: [
            ['id', String(id)],
            ['destination', topic],
          ],
        })),
      );

    const all = await subscribe(FIXED_TOPICS);

    if (all.outcome === 'accepted') return FIXED_TOPICS;
    if (all.outcome === 'unreachable' || all.outcome === 'sign-in-refused')
      throw refusal(all, credential);

    // A refusal ends the connection and need not name its topic.
    const each = await Promise.all(FIXED_TOPICS.map((topic) => subscribe([topic])));
    const allowed = FIXED_TOPICS.filter((_, index) => each[index]?.outcome === 'accepted');

    if (allowed.length === 0) throw refusal(all, credential);
    return allowed;
  }

  /** A bus that would also let in a sign-in that we made up has proved nothing about this one. */
  async #provenIdentity({ identity, secret }: Credential): Promise<Identity | null> {
    const holder = await this.#identities.holderOf(secret);
    if (holder) return holder;

    if (identity.username === '') return null;
    if (performance.now() - this.#refusedForgeryAt < TRUST_BUS_MS) return identity;

    const forgery = {
      identity: named(`swarmdeck-check-${randomUUID()}`),
      secret: isBroker(this.#upstream)
        ? randomUUID()
        : secret.replace(/[^.]*$/, randomBytes(32).toString('base64url')),
    };

    const { outcome } = await visit(this.#upstream, forgery);
    if (outcome === 'accepted' || outcome === 'unknown') return null;

    // Some refuse by hanging up, which could also be an outage. That is not remembered.
    if (outcome === 'sign-in-refused') this.#refusedForgeryAt = performance.now();
    return identity;
  }
}

function refusal(
  { outcome, said }: Exclude<Visit, { outcome: 'accepted' }>,
  credential: Credential | null,
): ApiError {
  if (outcome === 'unreachable') return new ApiError(502, said);
  if (outcome === 'unknown')
    return new ApiError(403, `The bus did not accept your sign-in. ${said}`);

  const what = credential ? 'The bus refused your sign-in' : 'The bus needs you to sign in';
  return new ApiError(403, `${what}: ${said}`);
}
