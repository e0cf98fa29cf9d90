import { randomUUID } from 'node:crypto';
import { refusalOfVote, whyNotRevocable } from '../../src/decisions/answering.ts';
import type { Ballot } from '../../src/decisions/api.ts';
import { eventKey } from '../../src/decisions/busEvents.ts';
import { decisionOf } from '../../src/decisions/decision.ts';
import { erase } from '../../src/decisions/erase.ts';
import { acknowledgeAlarms } from '../../src/decisions/lifecycle.ts';
import { policyOfRecord } from '../../src/decisions/policy.ts';
import { isOpen, type RequestRecord, type Vote } from '../../src/decisions/record.ts';
import { castVote, revoke, startDelivery } from '../../src/decisions/ruling.ts';
import type { ProofEvidence, RequestCard } from '../../src/model/decision.ts';
import { maskText } from '../../src/protocol/mask/index.ts';
import type { Person } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import type { Sql } from '../db/database.ts';
import type { Reader, RequestBackend, RequestBackends, Voter, Words } from './backend.ts';
import { signedApproval, signerOf } from './ballots.ts';
import type { RequestStore } from './store.ts';

/** Checks the proof that a request names, under the server's own keys and clock. */
export type ProofChecker = (record: RequestRecord, ballot: Ballot) => Promise<ProofEvidence | null>;

const MAX_REVEALS = 100;

const UNKNOWN = 'This server has no such request, or your sign-in may not read it.';

/** All that a person can do to a request. The routes have checked their role. */
export class DecisionService {
  readonly #store: RequestStore;
  readonly #backends: RequestBackends;
  readonly #checkProof: ProofChecker;
  #commandSender: Pick<RequestBackend, 'deliver'> | undefined;

  constructor(store: RequestStore, backends: RequestBackends, checkProof: ProofChecker) {
    this.#store = store;
    this.#backends = backends;
    this.#checkProof = checkProof;
  }

  /** Names who sends a person's command once the last approval that it waited for has come. */
  sendHeldCommandsWith(sender: Pick<RequestBackend, 'deliver'>): void {
    this.#commandSender = sender;
  }

  /** Asks each backend at most once, and only when one of its requests comes up. */
  readerFor(person: Person): (record: RequestRecord) => Promise<Reader> {
    const readers = new Map<string, Promise<Reader>>();

    return (record) => {
      const reader = readers.get(record.origin) ?? this.#reader(record, person);
      readers.set(record.origin, reader);

      return reader;
    };
  }

  /** Throws a 404 alike for a request that is absent and one that this person may not read. */
  async read(id: string, person: Person): Promise<RequestRecord> {
    const record = await this.#store.get(id);
    if (record === undefined) throw new ApiError(404, UNKNOWN);

    const reader = await this.#reader(record, person);
    if (await reader.mayRead(record)) return record;

    throw reader.withheld ? new ApiError(403, reader.withheld) : new ApiError(404, UNKNOWN);
  }

  /** Applies the policy, stores the vote, and only then tells the backend. */
  async vote(id: string, person: Person, ballot: Ballot): Promise<RequestRecord> {
    await this.#refresh(id, person);

    const seen = await this.read(id, person);
    const voter = await this.#backendOf(seen).voter(person, ballot.name);
    const proof = ballot.choice === 'approve' ? await this.#checkProof(seen, ballot) : null;
    const { guardrails } = this.#store.deps;

    return this.#answer(seen, voter, ballot, async (record, at, sql) => {
      const signer = await signerOf(sql, voter);
      const context = { identity: voter.identity, account: signer.account, guardrails };
      const refusal = refusalOfVote(
        decisionOf(record, at),
        { ...ballot, text: ballot.reason, typedTarget: ballot.target, proof },
        context,
      );
      if (refusal) throw new ApiError(refusal.isConflict ? 409 : 403, refusal.reason);

      const needsPasskey =
        ballot.choice === 'approve' && policyOfRecord(record, guardrails).passkey;

      const vote: Vote = {
        id: randomUUID(),
        by: voter.name,
        at,
        choice: ballot.choice,
        reason: maskText(ballot.reason),
        picks: ballot.picks.map((pick) => pick.map((each) => maskText(each))),
        proof,
        standing: ballot.standing,
        passkey: needsPasskey
          ? await signedApproval(sql, record, signer, ballot.assertion)
          : undefined,
      };

      return castVote(record, vote, guardrails, signer);
    });
  }

  async revoke(
    id: string,
    person: Person,
    words: { reason: string; name: string },
  ): Promise<RequestRecord> {
    const seen = await this.read(id, person);
    const voter = await this.#backendOf(seen).voter(person, words.name);

    return this.#answer(seen, voter, { reason: words.reason, picks: [] }, (record, at) => {
      const flaw = whyNotRevocable(decisionOf(record, at));
      if (flaw !== null) throw new ApiError(409, flaw);

      const reason = maskText(words.reason);
      return revoke(record, { id: randomUUID(), by: voter.name, at, reason, receipt: null });
    });
  }

  /** The same answer again, under the same id, so that whoever has it already ignores it. */
  async resend(id: string, person: Person): Promise<RequestRecord> {
    const seen = await this.read(id, person);
    const voter = await this.#backendOf(seen).voter(person, seen.votes.at(-1)?.by ?? '');

    return this.#answer(seen, voter, undefined, (record, at) => {
      const { delivery } = record;

      if (delivery === null || !decisionOf(record, at).canResend) {
        throw new ApiError(409, 'There is no unconfirmed answer to send again.');
      }
      return startDelivery(record, { id: delivery.answerId, choice: delivery.choice, at });
    });
  }

  /** `seenAt` is the time of the newest alarm that the person was shown. */
  async acknowledge(
    id: string,
    person: Person,
    { seenAt, name = '' }: { seenAt: number; name?: string },
  ): Promise<RequestRecord> {
    const seen = await this.read(id, person);
    const { name: by } = await this.#backendOf(seen).voter(person, name);

    return this.#update(id, (record, at) => acknowledgeAlarms(record, seenAt, { by, at }));
  }

  /** The reveal is stored before anything is shown. */
  async reveal(id: string, person: Person): Promise<RequestCard> {
    const seen = await this.read(id, person);
    const { name: by } = await this.#backendOf(seen).voter(person, '');
    const original = isOpen(seen) ? await this.#store.original(id) : undefined;

    if (original === undefined) {
      throw new ApiError(409, 'The server keeps an original only while its request is open.');
    }

    await this.#update(id, (record, at) => ({
      ...record,
      reveals: [...record.reveals, { by, at }].slice(-MAX_REVEALS),
    }));

    return original;
  }

  async erase(id: string, person: Person): Promise<RequestRecord> {
    await this.read(id, person);

    const marker = await this.#update(id, (record, at) => {
      const { open, canRevoke } = decisionOf(record, at);

      if (open || canRevoke) {
        throw new ApiError(409, 'Deny this request, or revoke its approval, before erasing it.');
      }
      return erase(record, { by: person.name, at });
    });

    await this.#store.deps.database.purge();
    return marker;
  }

  async #answer(
    seen: RequestRecord,
    voter: Voter,
    words: Words | undefined,
    change: (record: RequestRecord, at: number, sql: Sql) => RequestRecord | Promise<RequestRecord>,
  ): Promise<RequestRecord> {
    const backend = this.#backendOf(seen);

    const stored = await this.#store.change(async (requests) => {
      const current = (await requests.get(seen.id)) ?? seen;
      const changed = await change(current, this.#store.deps.now(), requests.write.sql);

      // No agent knows of a command that was never sent, so none is told of its denial.
      const isDropped = changed.heldCommand !== null && changed.delivery?.choice === 'deny';
      const record = await requests.save(isDropped ? { ...changed, delivery: null } : changed);

      if (record.delivery === null) return record;
      if (record.origin === 'bus')
        await requests.link(eventKey(record.delivery.answerId), record.id);

      if (record.heldCommand === null) await backend.store?.(requests, record, voter);
      return record;
    });

    if (stored.delivery !== null) {
      const sender = stored.heldCommand === null ? backend : this.#commandSender;
      await sender?.deliver?.(stored, voter, words);
    }

    return (await this.#store.get(seen.id)) ?? stored;
  }

  async #update(
    id: string,
    change: (record: RequestRecord, at: number) => RequestRecord,
  ): Promise<RequestRecord> {
    const record = await this.#store.update(id, (each) => change(each, this.#store.deps.now()));
    if (record === undefined) throw new ApiError(404, UNKNOWN);

    return record;
  }

  /** A page may have seen a request a moment before the server, and an old reading must not do. */
  async #refresh(id: string, person: Person): Promise<void> {
    const origin = (await this.#store.get(id))?.origin;
    const backends = origin ? [this.#backends[origin]] : Object.values(this.#backends);

    for (const backend of backends) await backend?.refresh?.(id, person);
  }

  async #reader({ origin }: RequestRecord, person: Person): Promise<Reader> {
    return (
      (await this.#backends[origin]?.reader(person)) ?? { mayRead: () => false, withheld: null }
    );
  }

  #backendOf({ origin }: RequestRecord): RequestBackend {
    const backend = this.#backends[origin];
    if (backend === undefined) throw new ApiError(404, UNKNOWN);

    return backend;
  }
}
