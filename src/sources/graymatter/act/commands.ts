import { isAloneOnBus } from '../../../decisions/answerContext.ts';
import { RequestApi } from '../../../decisions/apiClient.ts';
import { isProduction, type Proposal } from '../../../decisions/guardrails.ts';
import { needsServer, policyOfProposal } from '../../../decisions/policy.ts';
import { type CommandDraft, failure, messageOf, type Outcome } from '../../../model/action.ts';
import { newId } from '../../../protocol/digest.ts';
import { decodeFrame } from '../decode/frame.ts';
import { isBroker, settingsOf } from '../link/context.ts';
import type { BusLink } from '../link/link.ts';
import { answerTo } from './answerEvent.ts';
import { sentCommandSchema } from './commandApi.ts';
import { commandEvent, postCommand, SENT_FROM_CONSOLE } from './commandMessages.ts';
import { proposalOf, refusedBecause, trimDraft } from './commandRules.ts';
import { CommandFollower } from './commandStatus.ts';
import { eventFrom, NOT_CURRENT, personAt } from './outgoing.ts';

/** Sends commands to agents: through our server where it listens to the bus, and otherwise directly. */
export class Commands {
  readonly #link: BusLink;
  readonly #follower: CommandFollower;
  readonly #retrying = new Set<string>();

  constructor(link: BusLink) {
    this.#link = link;
    this.#follower = new CommandFollower(link);

    const isPolled = settingsOf(link.context).profile === 'valkyrai';
    const restored = isPolled ? link.context.reducer.unfinishedCommands() : [];
    for (const { id } of restored) this.#follower.follow(id);
  }

  /** `timelineId` is given for a retry, which gets a new id on the first attempt's timeline. */
  async send(typed: CommandDraft, timelineId?: string): Promise<Outcome> {
    const { context } = this.#link;
    const draft = trimDraft(typed);

    if (!this.#link.isCurrent) return failure(NOT_CURRENT);
    if (!isAloneOnBus(context.config)) return this.#sendThroughServer(draft, timelineId);

    const sender = context.credential?.identity ?? null;
    const refusal = refusedBecause(
      draft,
      this.#proposalOf(draft),
      sender,
      context.config.guardrails,
    );
    if (refusal !== null) return failure(refusal);

    const policy = policyOfProposal(this.#proposalOf(draft), context.config.guardrails);

    if (needsServer(policy) || policy.selfApproval === false) {
      return failure(
        'This needs a passkey or another person’s approval, which only a server that listens to the bus can check.',
      );
    }

    return isBroker(context) ? this.#publish(draft, timelineId) : this.#post(draft, timelineId);
  }

  async retry(timelineId: string): Promise<Outcome> {
    const { context } = this.#link;
    const draft = context.reducer.commandIn(timelineId)?.draft;
    const progress = context.reducer.taskOf(timelineId, context.now())?.row.command;

    if (draft === undefined || !progress?.canRetry || this.#retrying.has(timelineId)) {
      return failure(
        'Only a command from this console that was refused, failed or timed out can be retried.',
      );
    }

    if (isProduction(this.#proposalOf(draft), context.config.guardrails)) {
      return failure('A production command cannot be retried. Send it again, and type its target.');
    }

    this.#retrying.add(timelineId);
    return this.send(draft, timelineId).finally(() => this.#retrying.delete(timelineId));
  }

  close(): void {
    this.#follower.close();
  }

  #proposalOf(draft: CommandDraft): Proposal {
    return proposalOf(draft, this.#link.context.reducer.roster.identified({ key: draft.agentId }));
  }

  async #sendThroughServer(draft: CommandDraft, retried: string | undefined): Promise<Outcome> {
    const { context } = this.#link;
    const api = new RequestApi(context, context.credential);

    try {
      const body = { ...draft, thread: retried };
      const { id, thread, delivery, waitsAs } = await api.post(
        sentCommandSchema,
        'v1/commands',
        body,
      );
      if (waitsAs !== undefined) return { ok: true, waitsAs };

      context.emit({ kind: 'command', id, thread, draft });
      if (delivery !== undefined) this.#showDelivery(id, delivery);

      return { ok: true, id: thread };
    } catch (error) {
      return failure(messageOf(error));
    }
  }

  /** The server has ruled on this command, so here it is a task and no request. */
  #showDelivery(id: string, delivery: string): void {
    const { context } = this.#link;
    const event = decodeFrame(delivery, context.now());

    if (event.kind === 'event' && event.request) {
      context.emit({ ...event, request: { ...event.request, ask: undefined } });
    }

    this.#follower.follow(id);
  }

  #publish(draft: CommandDraft, retried: string | undefined): Outcome {
    const { context, bus } = this.#link;
    const person = personAt(context, draft.name);
    const proposal = this.#proposalOf(draft);
    const production = isProduction(proposal, context.config.guardrails);
    const id = newId();
    const thread = retried ?? `command-${id}`;

    const addressing = { id, thread, agentId: proposal.target?.agentId, isProduction: production };
    const event = eventFrom(context, person, commandEvent(draft, addressing));
    if (!bus.publish(event)) return failure(NOT_CURRENT);

    context.emit({ kind: 'command', id, thread, draft });
    this.#link.ingest(event);

    // Every console opens a card for a production command. Its sender has just decided it.
    const request = context.reducer.requests.ofEvent(id);
    const reply = {
      choice: 'approve',
      reason: SENT_FROM_CONSOLE,
      production,
      proof: null,
    } as const;
    if (request) bus.publish(eventFrom(context, person, answerTo(request, reply)));

    return { ok: true, id: thread };
  }

  async #post(draft: CommandDraft, retried: string | undefined): Promise<Outcome> {
    const { context, rest } = this.#link;

    const posted = await postCommand(rest, draft, {
      person: personAt(context, draft.name),
      credential: context.credential,
      now: context.now(),
      thread: retried,
    });
    if (!posted.ok) return failure(posted.reason);

    const thread = retried ?? posted.id;

    context.emit({ kind: 'command', id: posted.id, thread, draft });
    this.#link.ingest(posted.delivery);
    this.#follower.follow(posted.id);

    return { ok: true, id: thread };
  }
}
