import { randomUUID } from 'node:crypto';
import { masksIn } from '../../src/decisions/decision.ts';
import { asOf, newRecord, withdraw } from '../../src/decisions/lifecycle.ts';
import { isOpen, type RequestRecord } from '../../src/decisions/record.ts';
import { withDelivery } from '../../src/decisions/ruling.ts';
import { keyedDigestOf } from '../../src/protocol/digest.ts';
import { type NewRequest, requestContent } from '../../src/protocol/httpRequest.ts';
import { MAX_JSON_DEPTH } from '../../src/protocol/json.ts';
import type { Agent } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import type { RequestStore } from '../decisions/store.ts';
import type { RequestTransaction } from '../decisions/transaction.ts';
import { StandingApprovals } from '../standing/standingApprovals.ts';
import { draftOf } from './draft.ts';
import { Leases, reopen } from './leases.ts';
import { keptUntil, Retries } from './retries.ts';

/** For each token. No team of people answers this many. */
export const MAX_OPEN_REQUESTS = 1000;

export interface Asked {
  record: RequestRecord;
  isNew: boolean;
  /** The salt of the receipt's digest, where it is not the one that was just sent. */
  salt?: string | undefined;
}

/** What an agent can do to its own requests. */
export class AgentRequests {
  readonly standing: StandingApprovals;
  readonly #store: RequestStore;
  readonly #retries: Retries;
  readonly #leases: Leases;

  constructor(store: RequestStore) {
    this.standing = new StandingApprovals(store);
    this.#store = store;
    this.#retries = new Retries(store.deps);
    this.#leases = new Leases(store, this.#retries);

    store.onSave(this.#retries.follow);
  }

  /** The server runs this every second. */
  async sweep(now?: number): Promise<void> {
    await this.#leases.check(now);
    await this.#retries.forgetOld();
    await this.standing.sweep();
  }

  /** Opens a request or, for an id that this token has used for the same content, finds that one. */
  async ask(request: NewRequest, agent: Agent): Promise<Asked> {
    const { secret, guardrails, now } = this.#store.deps;
    const id = request.id ?? randomUUID();

    const { draft, original } = unlessTooDeep(() => draftOf(id, request, agent, now()));
    const fresh = asOf(newRecord(draft), now(), guardrails);
    const fingerprint = keyedDigestOf(requestContent(request), secret.hashKey);
    const unmasked = masksIn(fresh.card) > 0 ? original : undefined;

    // The asker of a violation leaves at once, and its card must stay for people to see.
    const lease = request.lease && fresh.state === 'pending' ? 'held' : null;

    this.#leases.attend(id)();

    return this.#store.change(async (requests) => {
      const { sql } = requests.write;
      const earlier = await requests.get(id);

      if (earlier === undefined) {
        await checkRoom(requests, agent);
        await this.#retries.add(sql, {
          id,
          fingerprint,
          salt: request.salt == null ? null : secret.encrypt(request.salt),
          keep_until: keptUntil(fresh),
          lease,
          heard_at: Date.now(),
        });

        const admitted = await this.standing.admit(requests, fresh, request, agent);
        return { record: await requests.save(admitted, unmasked), isNew: true };
      }

      const row = await this.#retries.get(sql, id);
      const isSame = row ? row.fingerprint === fingerprint : isSameAsOld(earlier, fresh, request);

      if (earlier.token !== agent.name || earlier.erased || !isSame) {
        throw new ApiError(409, 'This id belongs to another request. Choose a new id.');
      }

      const first = row?.salt ? secret.decrypt(row.salt) : undefined;
      const asked = { isNew: false, salt: first === request.salt ? undefined : first };

      if (row?.lease !== 'lapsed' || now() > (earlier.deadline?.at ?? 0)) {
        return { ...asked, record: earlier };
      }

      await checkRoom(requests, agent);
      await this.#retries.update(sql, id, { lease, heard_at: Date.now() });

      const reopened = asOf(reopen(earlier), now(), guardrails);
      const admitted = await this.standing.admit(requests, reopened, request, agent);

      return { ...asked, record: await requests.save(admitted, unmasked) };
    });
  }

  /** Reads a request for its asker, which keeps its lease and shows that it has the answer. */
  async collect(
    id: string,
    agent: Agent,
    wait: (record: RequestRecord) => Promise<RequestRecord>,
  ): Promise<RequestRecord> {
    const first = ownedBy(agent, await this.#store.get(id));
    const record = await wait(first).finally(this.#leases.attend(id));
    const { origin, delivery } = record;

    if (origin !== 'http' || !delivery || !['sending', 'unconfirmed'].includes(delivery.state)) {
      return record;
    }

    // The answer is stored, so its asker does not wait for this note, which may not be written at all.
    void this.#store
      .update(id, (current) =>
        current.delivery?.answerId === delivery.answerId
          ? withDelivery(current, 'accepted')
          : current,
      )
      .catch(() => {});

    return record;
  }

  withdraw(id: string, agent: Agent): Promise<RequestRecord> {
    return this.#store.change(async (requests) => {
      const record = ownedBy(agent, await requests.get(id));

      if (!isOpen(record) && record.state !== 'withdrawn') {
        throw new ApiError(409, `It is too late to withdraw: its state is ${record.state}.`);
      }

      await this.#retries.update(requests.write.sql, id, { lease: null });
      return requests.save(withdraw(record, this.#store.deps.now(), `${agent.name} withdrew it.`));
    });
  }
}

function ownedBy(agent: Agent, record: RequestRecord | undefined): RequestRecord {
  if (record?.token === agent.name) return record;
  throw new ApiError(404, 'This token made no such request.');
}

/** With the keyed hash gone, masked values can be compared only through the asker's own salt. */
function isSameAsOld(earlier: RequestRecord, fresh: RequestRecord, { salt }: NewRequest): boolean {
  if (earlier.origin !== 'http') return false;
  if (masksIn(fresh.card) === 0) return earlier.revision === fresh.revision;

  return salt != null && earlier.copy?.digest === fresh.copy?.digest;
}

/** Throws a 429 unless the token may have this many more open requests. */
export async function checkRoom(
  { write }: Pick<RequestTransaction, 'write'>,
  { name }: Pick<Agent, 'name'>,
  more = 1,
): Promise<void> {
  const { count } = await write.sql
    .selectFrom('requests')
    .select(({ fn }) => fn.countAll().as('count'))
    .where('token', '=', name)
    .where('open', '=', 1)
    .executeTakeFirstOrThrow();

  if (Number(count) + more <= MAX_OPEN_REQUESTS) return;

  throw new ApiError(
    429,
    `A token may have ${MAX_OPEN_REQUESTS} open requests. Withdraw some, or wait for answers.`,
  );
}

function unlessTooDeep<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new ApiError(400, `data: Nest it less than ${MAX_JSON_DEPTH - 4} deep.`);
  }
}
