import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import { eventKey } from '../../src/decisions/busEvents.ts';
import { isRestricted, policyOfProposal, policyOfRecord } from '../../src/decisions/policy.ts';
import { whyNotCounted } from '../../src/decisions/quorum.ts';
import { isOpen, type RequestRecord } from '../../src/decisions/record.ts';
import { castVote, revoke, withDelivery } from '../../src/decisions/ruling.ts';
import type { Config } from '../../src/model/config.ts';
import { keyOf } from '../../src/model/item.ts';
import { identitySchema } from '../../src/model/link.ts';
import {
  type Command,
  commandSchema,
  type SentCommand,
} from '../../src/sources/graymatter/act/commandApi.ts';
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
import type { Voter, Words } from '../decisions/backend.ts';
import { signerOf } from '../decisions/ballots.ts';
import { hearBusEvent } from '../decisions/busRequests.ts';
import type { RequestStore } from '../decisions/store.ts';

export interface CommandDeps {
  bus: EventBus;
  store: RequestStore;
  config: Config;
  /** ValkyrAI's address. It takes commands by REST, and any other bus takes them as events. */
  restUrl: string | undefined;
}

/** A command that has passed the guardrails. It is stored while it waits for approvals. */
const checkedSchema = v.object({
  command: commandSchema,
  sender: identitySchema,
  authContext: v.picklist(['broker', 'jwt', 'none']),
  id: v.string(),
  thread: v.string(),
  agentId: v.optional(v.string()),
  isProduction: v.boolean(),
});

type Checked = v.InferOutput<typeof checkedSchema>;

/** A command's own timeout is for its agent. People need longer. */
const WAITS_FOR_APPROVAL_MS = 3_600_000;

/**
 * Sends a person's command. Where a policy applies, it is first stored as a request with their vote,
 * and is sent only once that policy is met.
 */
export class CommandService {
  readonly #deps: CommandDeps;

  constructor(deps: CommandDeps) {
    this.#deps = deps;
  }

  async send(person: Person, command: Command): Promise<SentCommand> {
    const { bus, store, config } = this.#deps;
    const { guardrails, database } = store.deps;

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

    const policy = policyOfProposal(proposal, guardrails);
    const id = randomUUID();
    const proven = isBroker({ config }) ? 'broker' : 'jwt';

    const checked: Checked = {
      command,
      sender: voter.identity ?? named(voter.name),
      authContext: voter.identity ? proven : 'none',
      id,
      thread: (isRestricted(policy) ? undefined : command.thread) ?? `command-${id}`,
      agentId: target.agentId,
      isProduction: policy.isProduction,
    };

    if (!isRestricted(policy)) return this.#publish(checked, voter);

    const record = await this.#record(checked, voter);
    if (isOpen(record)) return { id, thread: checked.thread, waitsAs: record.id };

    return this.#sendApproved(record, voter, { reason: SENT_FROM_CONSOLE, picks: [] });
  }

  /** Sends a command that waited, under the sign-in of its last approver. Its record shows a failure. */
  async deliver(record: RequestRecord, voter: Voter, words?: Words): Promise<void> {
    await this.#sendApproved(record, voter, words).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
    });
  }

  async #sendApproved(held: RequestRecord, voter: Voter, words?: Words): Promise<SentCommand> {
    const { bus, store } = this.#deps;
    const checked = v.parse(checkedSchema, JSON.parse(held.heldCommand ?? ''));

    // Cleared first, so that sending the answer again can never send the command twice.
    const record =
      (await store.update(held.id, (each) => ({ ...each, heldCommand: null }))) ?? held;

    const sent = await this.#publish(checked, voter).catch(async (error: unknown) => {
      if (error instanceof ApiError) await this.#noteFailure(record, error);
      throw error;
    });

    if (sent.delivery === undefined) await bus.requests.deliver?.(record, voter, words);
    else await this.#noteAccepted(record, sent);

    return sent;
  }

  #record(checked: Checked, voter: Voter): Promise<RequestRecord> {
    const { store } = this.#deps;
    const { guardrails } = store.deps;

    return store.change(async (requests) => {
      const at = store.deps.now();
      const body = this.#eventOf(checked);
      const event = decodeFrame(body, at);
      if (event.kind !== 'event')
        throw new ApiError(400, 'A name or an id in this command is too long.');

      const heard = { event, body, at, topic: REQUEST_TOPIC, token: null };
      const [opened] = await hearBusEvent(requests, heard, store.deps);
      if (!opened || !isOpen(opened))
        throw new ApiError(409, 'This command could not be recorded.');

      const signer = await signerOf(requests.write.sql, voter);
      const asked = await requests.save({
        ...opened,
        owner: signer.account,
        heldCommand: JSON.stringify(checked),
      });
      const policy = policyOfRecord(asked, guardrails);

      // A passkey signs a request's id, so its sender approves on the card like anyone else.
      const counts = !policy.passkey && whyNotCounted(signer, policy, asked.quorum, []) === null;

      const id = randomUUID();
      const vote = { id, by: voter.name, at, reason: SENT_FROM_CONSOLE, picks: [], proof: null };
      const voted = counts
        ? castVote(asked, { ...vote, choice: 'approve' }, guardrails, signer)
        : asked;
      const deadline = { at: at + WAITS_FOR_APPROVAL_MS, outcome: 'expires' } as const;

      if (isOpen(voted)) return requests.save({ ...voted, deadline });

      await requests.link(eventKey(id), asked.id);
      return requests.save(voted);
    });
  }

  /** As a v0.1 event, with the present time. */
  #eventOf({ command, sender, authContext, agentId, ...rest }: Checked): string {
    const now = this.#deps.store.deps.now();
    return personsEvent(sender, commandEvent(command, { ...rest, agentId }), { now, authContext });
  }

  async #publish(checked: Checked, voter: Voter): Promise<SentCommand> {
    const { command, id, thread } = checked;
    const { bus, store, config, restUrl } = this.#deps;

    if (restUrl === undefined) {
      await bus.publish(voter.person, this.#eventOf(checked));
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
