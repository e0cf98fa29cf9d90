import { randomUUID } from 'node:crypto';
import { eventKey } from '../../src/decisions/busEvents.ts';
import { isProduction } from '../../src/decisions/guardrails.ts';
import { isOpen, type RequestRecord } from '../../src/decisions/record.ts';
import { castVote, revoke, withDelivery } from '../../src/decisions/ruling.ts';
import type { Config } from '../../src/model/config.ts';
import { keyOf } from '../../src/model/item.ts';
import type { Command, SentCommand } from '../../src/sources/graymatter/act/commandApi.ts';
import {
  commandEvent,
  postCommand,
  SENT_FROM_CONSOLE,
} from '../../src/sources/graymatter/act/commandMessages.ts';
import { proposalOf, refusedBecause } from '../../src/sources/graymatter/act/commandRules.ts';
import { personsEvent } from '../../src/sources/graymatter/act/outgoing.ts';
import { decodeFrame } from '../../src/sources/graymatter/decode/frame.ts';
import { isBroker, settingsOf } from '../../src/sources/graymatter/link/context.ts';
import { Rest } from '../../src/sources/graymatter/link/rest.ts';
import type { Person } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import { named } from '../bus/answer.ts';
import type { EventBus } from '../bus/eventBus.ts';
import { REQUEST_TOPIC } from '../bus/log/insert.ts';
import { identifyParty } from '../bus/log/rules.ts';
import type { Voter } from '../decisions/backend.ts';
import { hearBusEvent } from '../decisions/busRequests.ts';
import type { RequestStore } from '../decisions/store.ts';

export interface CommandDeps {
  bus: EventBus;
  store: RequestStore;
  config: Config;
  /** ValkyrAI's address. It takes commands by REST, and any other bus takes them as events. */
  restUrl: string | undefined;
}

/** A command that has met the policy. */
interface Checked {
  command: Command;
  voter: Voter;
  id: string;
  thread: string;
  /** As a v0.1 event. */
  event: string;
}

/** Sends a person's command. One for production is first stored as a request with their vote. */
export class CommandService {
  readonly #deps: CommandDeps;

  constructor(deps: CommandDeps) {
    this.#deps = deps;
  }

  async send(person: Person, command: Command): Promise<SentCommand> {
    const { bus, store, config } = this.#deps;
    const { guardrails, database, now } = store.deps;

    const voter = await bus.requests.voter(person, command.name);
    const target = await identifyParty(database.sql, bus.log.id, { key: command.agentId });
    const proposal = proposalOf(command, target);

    const refusal = refusedBecause(
      { ...command, name: voter.name },
      proposal,
      voter.identity,
      guardrails,
    );
    if (refusal !== null) throw new ApiError(403, refusal);

    const production = isProduction(proposal, guardrails);
    const id = randomUUID();
    const thread = (production ? undefined : command.thread) ?? `command-${id}`;
    const proven = isBroker({ config }) ? 'broker' : 'jwt';

    const event = personsEvent(
      voter.identity ?? named(voter.name),
      commandEvent(command, { id, thread, agentId: target.agentId, isProduction: production }),
      { now: now(), authContext: voter.identity ? proven : 'none' },
    );

    const checked = { command, voter, id, thread, event };
    return production ? this.#sendToProduction(checked) : this.#deliver(checked);
  }

  async #sendToProduction(checked: Checked): Promise<SentCommand> {
    const record = await this.#recordApproval(checked);

    const sent = await this.#deliver(checked).catch(async (error: unknown) => {
      if (error instanceof ApiError) await this.#noteFailure(record, error);
      throw error;
    });

    if (sent.delivery === undefined) {
      await this.#deps.bus.requests.deliver?.(record, checked.voter, {
        reason: SENT_FROM_CONSOLE,
        picks: [],
      });
    } else {
      await this.#noteAccepted(record, sent);
    }

    return sent;
  }

  #recordApproval({ voter, event: body }: Checked): Promise<RequestRecord> {
    const { store } = this.#deps;

    return store.change(async (requests) => {
      const at = store.deps.now();
      const event = decodeFrame(body, at);
      if (event.kind !== 'event')
        throw new ApiError(400, 'A name or an id in this command is too long.');

      const heard = { event, body, at, topic: REQUEST_TOPIC, token: null };
      const [asked] = await hearBusEvent(requests, heard, store.deps);
      if (!asked || !isOpen(asked)) throw new ApiError(409, 'This command could not be recorded.');

      const id = randomUUID();
      const vote = { id, by: voter.name, at, reason: SENT_FROM_CONSOLE, picks: [], proof: null };

      await requests.link(eventKey(id), asked.id);
      return requests.save(castVote(asked, { ...vote, choice: 'approve' }, store.deps.guardrails));
    });
  }

  async #deliver({ command, voter, id, thread, event }: Checked): Promise<SentCommand> {
    const { bus, store, config, restUrl } = this.#deps;

    if (restUrl === undefined) {
      await bus.publish(voter.person, event);
      return { id, thread };
    }

    const person = voter.identity ?? named(voter.name);
    const secret = voter.person.busAuthorization?.trim().replace(/^bearer +/i, '');
    const credential = secret ? { identity: person, secret } : null;

    const graymatter = { ...settingsOf({ config }), rest: restUrl };
    const rest = new Rest(
      {
        config: { ...config, graymatter },
        baseUrl: restUrl,
        fetch: (url, init) => fetch(url, { ...init, redirect: 'manual' }),
      },
      credential,
    );
    const posting = { person, credential, now: store.deps.now(), thread: command.thread };
    const posted = await postCommand(rest, command, posting);

    if (!posted.ok) throw new ApiError(posted.isUncertain ? 504 : 409, posted.reason);
    return { id: posted.id, thread: command.thread ?? posted.id, delivery: posted.delivery };
  }

  /** A command that certainly did not go must leave no approval behind for some other run to use. */
  async #noteFailure({ id }: RequestRecord, { status, message }: ApiError): Promise<void> {
    const { store } = this.#deps;

    await store.update(id, (record) => {
      if (status === 504) return withDelivery(record, 'unconfirmed', message);

      const entry = { id: randomUUID(), by: 'Swarmdeck', at: store.deps.now(), receipt: null };
      return {
        ...revoke(record, { ...entry, reason: `It was not sent. ${message}` }),
        delivery: null,
      };
    });
  }

  /** ValkyrAI gives the command an id of its own, and the agent's reports name that one. */
  async #noteAccepted({ id }: RequestRecord, sent: SentCommand): Promise<void> {
    await this.#deps.store.change(async (requests) => {
      const record = await requests.get(id);
      if (record === undefined) return;

      const related = {
        ...record.related,
        taskKey: keyOf('graymatter', sent.thread),
        thread: sent.thread,
      };

      await requests.link(eventKey(sent.id), id);
      await requests.save(withDelivery({ ...record, related }, 'accepted'));
    });
  }
}
