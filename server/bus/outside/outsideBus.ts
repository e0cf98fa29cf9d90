import type { RequestRecord } from '../../../src/decisions/record.ts';
import { withDelivery } from '../../../src/decisions/ruling.ts';
import type { Credential } from '../../../src/model/source.ts';
import { isBroker } from '../../../src/sources/graymatter/link/context.ts';
import type { BusStatus } from '../../../src/sources/graymatter/link/logProtocol.ts';
import { sendFrameOf, TOO_LARGE } from '../../../src/sources/graymatter/link/session.ts';
import type { Person } from '../../access/caller.ts';
import { ApiError } from '../../apiError.ts';
import type { Reader, RequestBackend, Voter, Words } from '../../decisions/backend.ts';
import type { RequestStore } from '../../decisions/store.ts';
import { answerEventOf } from '../answer.ts';
import type { EventBus } from '../eventBus.ts';
import { REQUEST_TOPIC } from '../log/insert.ts';
import type { EventLog } from '../log/log.ts';
import { BusAccess } from './access.ts';
import { Identities } from './identities.ts';
import { BusListener } from './listener.ts';
import type { Upstream } from './socket.ts';
import { visit } from './visit.ts';

export interface OutsideBusDeps {
  upstream: Upstream;
  /** The server's own sign-in, which is for listening and nothing else. */
  credential: Credential | null;
  listens: boolean;
  log: EventLog;
  store: RequestStore;
}

const NOT_LISTENING: BusStatus = {
  state: 'down',
  problems: [],
  blindSpots: [],
  facts: [],
  unbrokenSince: null,
};

/** A ValkyrAI server or a broker. The server listens to it, and people act on it as themselves. */
export class OutsideBus implements EventBus {
  readonly log: EventLog;
  readonly listener: BusListener | undefined;
  readonly #deps: OutsideBusDeps;
  readonly #access: BusAccess;
  /** It stays so through an outage, which says nothing about our sign-in. */
  #isRefused = false;

  readonly requests: RequestBackend = {
    reader: (person) => this.#reader(person),
    voter: (person, typedName) => this.voter(person, typedName),
    store: async () => this.#requireListening(),
    deliver: (record, voter, words) => this.#deliver(record, voter, words),
  };

  constructor(deps: OutsideBusDeps) {
    const { upstream, credential, log, store } = deps;

    this.log = log;
    this.#deps = deps;
    this.#access = new BusAccess(upstream, new Identities(store.deps));
    this.listener = deps.listens
      ? new BusListener({ upstream, credential, log, now: store.deps.now }, store)
      : undefined;

    this.onStatus(() => {
      const { state } = this.status();

      if (state === 'live' || state === 'sign-in') this.#isRefused = state === 'sign-in';
      if (state !== 'live') this.#access.forget();
    });
  }

  aloneBecause(): string | undefined {
    if (!this.#deps.listens)
      return 'To change that, take "watch": false out of the server’s settings.';
    if (!this.#isRefused) return undefined;

    const { cause = '', remedy = '' } = this.status().problems[0] ?? {};
    if (remedy.includes('brokerHost')) return `${cause} ${remedy}`;

    const variables = isBroker(this.#deps.upstream)
      ? 'SWARMDECK_BROKER_LOGIN and SWARMDECK_BROKER_PASSCODE'
      : 'SWARMDECK_GRAYMATTER_TOKEN';

    return `The bus refuses the server's own sign-in. Set ${variables} and restart it.`;
  }

  status(): BusStatus {
    return this.listener?.status ?? NOT_LISTENING;
  }

  onStatus(listener: () => void): () => void {
    return this.listener?.onStatus(listener) ?? (() => {});
  }

  async topicsFor(person: Person): Promise<string[]> {
    const topics = await this.#access.topicsFor(person);

    this.listener?.wake();
    return topics;
  }

  voter(person: Person, typedName: string): Promise<Voter> {
    return this.#access.voter(person, typedName);
  }

  async publish(person: Person, event: string): Promise<void> {
    const { upstream } = this.#deps;
    const frame = sendFrameOf(upstream, event);
    if (frame === undefined) throw new ApiError(413, TOO_LARGE);

    const result = await visit(upstream, this.#access.credentialOf(person), [
      { command: 'SEND', ...frame },
    ]);

    switch (result.outcome) {
      case 'accepted':
        return;
      case 'unreachable':
        throw new ApiError(502, result.said);
      case 'unknown':
        throw new ApiError(504, `${result.said} It may have been published.`);
      default:
        throw new ApiError(403, `The bus refused it: ${result.said}`);
    }
  }

  /** It is unsigned, and so is believed no more than anything else on this bus. */
  relay(person: Person, event: string): Promise<void> {
    return this.publish(person, event);
  }

  async #reader(person: Person): Promise<Reader> {
    try {
      const topics = await this.topicsFor(person);

      return {
        mayRead: ({ topic }) => topics.includes(topic ?? REQUEST_TOPIC),
        withheld:
          'Some requests are not shown, because the bus does not let your sign-in read their topic.',
      };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return {
        mayRead: () => false,
        withheld: `Requests from the bus are not shown. ${error.message}`,
      };
    }
  }

  /** A server that does not hear the bus cannot know that a request is still open. */
  #requireListening(): void {
    const { state, problems } = this.status();
    if (state === 'live') return;

    const why = this.aloneBecause() ?? problems[0]?.cause ?? 'It is still connecting.';
    throw new ApiError(
      503,
      `Nothing was stored or sent: the server is not listening to the bus. ${why}`,
    );
  }

  /** The answer counts as sent once the server has heard it on the bus. */
  async #deliver(record: RequestRecord, voter: Voter, words: Words | undefined): Promise<void> {
    const { store, upstream } = this.#deps;
    const answerId = record.delivery?.answerId ?? '';
    const authContext = isBroker(upstream) ? 'broker' : 'jwt';

    const note = (state: 'sent' | 'refused' | 'unconfirmed', detail?: string): Promise<unknown> =>
      store.update(record.id, (current) =>
        current.delivery?.answerId === answerId ? withDelivery(current, state, detail) : current,
      );

    try {
      await this.publish(
        voter.person,
        answerEventOf(record, voter, { words, authContext, now: store.deps.now() }),
      );
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;

      await note(error.status === 504 ? 'unconfirmed' : 'refused', error.message);
      return;
    }

    // The echo of an answer that is sent again is a repeat, which the log passes over.
    if (words === undefined && (await this.log.reader.byId(answerId))) await note('sent');
  }
}
