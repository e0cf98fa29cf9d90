import { setTimeout as sleep } from 'node:timers/promises';
import { consoleIdentity } from '../../../src/decisions/policy.ts';
import type { RequestRecord } from '../../../src/decisions/record.ts';
import { withDelivery } from '../../../src/decisions/ruling.ts';
import { messageOf } from '../../../src/model/action.ts';
import type { DeliveryState } from '../../../src/model/decision.ts';
import { type AnswerStep, refOf } from '../../../src/sources/swarmd/inputs.ts';
import { sendAnswer, sendAnswerAgain } from '../../../src/sources/swarmd/link/sendAnswer.ts';
import { findListed, type ListedAsk } from '../../../src/sources/swarmd/link/snapshot.ts';
import type { Person } from '../../access/caller.ts';
import { ApiError } from '../../apiError.ts';
import type { Reader, RequestBackend, Voter, Words } from '../../decisions/backend.ts';
import type { RequestStore } from '../../decisions/store.ts';
import { askNameIn, listedKey } from './identity.ts';
import type { DaemonRecorder } from './recorder.ts';

/** How long a vote waits for the server to hear of an ask that the daemon lists. */
const CATCH_UP_MS = 5000;

/** A success is only "sent": it takes the daemon's own event to confirm an answer. */
const DELIVERY_AFTER: Record<AnswerStep, DeliveryState> = {
  sent: 'sent',
  delivered: 'sent',
  silent: 'unconfirmed',
  late: 'superseded',
  refused: 'refused',
};

/** Votes on the Swarm daemon's asks. The daemon has no users, so the console's own names count. */
export class DaemonBackend implements RequestBackend {
  readonly #store: RequestStore;
  readonly #recorder: DaemonRecorder;

  constructor(store: RequestStore, recorder: DaemonRecorder) {
    this.#store = store;
    this.#recorder = recorder;
  }

  async reader(): Promise<Reader> {
    return { mayRead: () => true, withheld: null };
  }

  async voter(person: Person, typedName: string): Promise<Voter> {
    const identity = consoleIdentity(person, this.#store.deps.guardrails);
    const name =
      typedName && typedName !== person.name ? `${typedName} (${person.name})` : person.name;

    return { person, name, identity };
  }

  async refresh(id: string): Promise<void> {
    await this.#recorder.flush();
    if (await this.#store.get(id)) return;

    // The id may be another backend's, so a daemon that is down is no reason to refuse.
    await this.waiting((ask) => ask.id === id).catch(() => {});
  }

  /** The record of an ask that the daemon lists at this moment. */
  async waiting(isWanted: (ask: ListedAsk) => boolean): Promise<RequestRecord> {
    const ask = await findListed(this.#recorder.client, isWanted).catch((error: unknown) => {
      throw new ApiError(502, `Nothing was sent. ${messageOf(error)}`);
    });
    if (ask === undefined) throw new ApiError(404, 'The daemon has no such open request.');

    const key = listedKey(refOf(ask), ask.askedAt);
    const giveUpAt = performance.now() + CATCH_UP_MS;

    while (performance.now() < giveUpAt) {
      const record = (await this.#store.change((requests) => requests.lookUp([key]))).get(key);
      if (record) return record;

      this.#recorder.hurry();
      await sleep(50);
    }

    throw new ApiError(503, 'The server is still catching up with the daemon. Try again.');
  }

  async deliver(record: RequestRecord, _voter: Voter, words?: Words): Promise<void> {
    const vote = record.votes.at(-1);
    if (vote === undefined) return;

    const { reason: text, picks } = words ?? vote;
    const name = words?.name || vote.by;
    const answer = { choice: vote.choice, text, picks, name, revision: record.revision };
    const send = words ? sendAnswer : sendAnswerAgain;
    const [step, detail] = await send(this.#recorder.client, askNameIn(record), answer);
    const said = detail ?? (step === 'late' ? 'The request was already closed.' : null);

    await this.#store.update(record.id, (current) =>
      current.ruling ? current : withDelivery(current, DELIVERY_AFTER[step], said),
    );

    this.#recorder.hurry();
    await this.#recorder.flush();
  }
}
