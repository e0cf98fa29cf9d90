import { isProduction } from '../../../decisions/guardrails.ts';
import { type CommandDraft, failure, type Outcome } from '../../../model/action.ts';
import { newId } from '../../../protocol/digest.ts';
import { type Fields, fields, text, word } from '../../../protocol/json.ts';
import { identifier } from '../decode/envelope.ts';
import { isBroker } from '../link/context.ts';
import type { BusLink } from '../link/link.ts';
import { isUncertain, quote } from '../link/rest.ts';
import { answerTo } from './answerEvent.ts';
import { proposalOf, refusedBecause, trimDraft } from './commandRules.ts';
import { CommandFollower } from './commandStatus.ts';
import { eventFrom, NOT_CURRENT, personAt } from './outgoing.ts';

/** Sends commands to agents: through the server where there is one, and otherwise on the bus. */
export class Commands {
  readonly #link: BusLink;
  readonly #follower: CommandFollower;
  readonly #retrying = new Set<string>();

  constructor(link: BusLink) {
    this.#link = link;
    this.#follower = new CommandFollower(link);

    const restored = isBroker(link.context) ? [] : link.context.reducer.unfinishedCommands();
    for (const { id } of restored) this.#follower.follow(id);
  }

  /** `timelineId` is given for a retry, which gets a new id on the first attempt's timeline. */
  async send(typed: CommandDraft, timelineId?: string): Promise<Outcome> {
    const { context } = this.#link;
    const draft = trimDraft(typed);

    const refusal = this.#link.isCurrent ? refusedBecause(draft, context) : NOT_CURRENT;
    if (refusal !== null) return failure(refusal);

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

    if (isProduction(proposalOf(draft, context), context.config.guardrails)) {
      return failure(
        'Production is never one click. Send the command afresh, and type its target.',
      );
    }

    this.#retrying.add(timelineId);
    return this.send(draft, timelineId).finally(() => this.#retrying.delete(timelineId));
  }

  close(): void {
    this.#follower.close();
  }

  #publish(draft: CommandDraft, retried: string | undefined): Outcome {
    const { context, bus } = this.#link;
    const person = personAt(context, draft.name);
    const proposal = proposalOf(draft, context);
    const production = isProduction(proposal, context.config.guardrails);
    const id = newId();
    const timelineId = retried ?? `command-${id}`;

    const event = eventFrom(context, person, {
      eventId: id,
      type: 'swarm.command.requested',
      correlationId: timelineId,
      target: { instanceId: draft.agentId, agentId: proposal.target?.agentId },
      workspace: draft.environment ? { environment: draft.environment } : undefined,
      requiresAck: true,
      ttlMs: draft.timeoutMs,
      security: { deploymentTarget: draft.environment || 'none', productionAllowed: production },
      payload: { action: draft.action, data: dataOf(draft) },
    });

    if (!bus.publish(event)) return failure(NOT_CURRENT);

    context.emit({ kind: 'command', id, thread: timelineId, draft });
    this.#link.ingest(event);

    // Every console opens a card for a production command. Its sender has just decided it.
    const request = context.reducer.requests.ofEvent(id);

    if (request !== undefined) {
      const reply = {
        choice: 'approve',
        reason: 'Sent from the console',
        production,
        proof: null,
      } as const;
      bus.publish(eventFrom(context, person, answerTo(request, reply)));
    }

    return { ok: true, id: timelineId };
  }

  async #post(draft: CommandDraft, retried: string | undefined): Promise<Outcome> {
    const { context, rest } = this.#link;
    const targetInstanceId = draft.agentId;
    const message = await this.#legacyMessage(draft, retried);
    const reply = await rest.post('v1/swarm-ops/command', { targetInstanceId, message });

    if (!reply.ok) {
      const doubt = isUncertain(reply)
        ? ' It may have been delivered: look before sending again.'
        : '';
      return failure(`${reply.reason}.${doubt}`);
    }

    // A rejection comes with HTTP 200 too.
    const receipt = fields(reply.body);
    const id = identifier(receipt.commandId);

    if (id === undefined || word(receipt.status) === 'rejected') {
      const code = text(receipt.rejectionCode ?? receipt.status) ?? 'no reason given';
      return failure(`The server rejected the command: ${quote(code, context.credential)}.`);
    }

    const timelineId = retried ?? id;

    context.emit({ kind: 'command', id, thread: timelineId, draft });
    this.#link.ingest(JSON.stringify({ commandId: id, targetInstanceId, command: message }));
    this.#follower.follow(id);

    return { ok: true, id: timelineId };
  }

  /** The real agent bridge drops v0.1 commands unanswered. It takes the server's generated form. */
  async #legacyMessage(draft: CommandDraft, correlationId: string | undefined): Promise<Fields> {
    const { context } = this.#link;
    const { username, principalId } = personAt(context, draft.name);
    const scope = await this.#tenantScope();

    return {
      type: 'COMMAND',
      timestamp: new Date(context.now()).toISOString(),
      fromSwarm: { swarmType: 'USER', username, principalId: principalId ?? undefined },
      toSwarm: { swarmType: 'AGENT', instanceId: draft.agentId },
      ttl: draft.timeoutMs,
      priority: 'NORMAL',
      payload: {
        action: draft.action,
        data: JSON.stringify({ ...dataOf(draft), scope }),
        metadata: JSON.stringify({ controlSurface: 'swarmdeck', correlationId, scope }),
      },
    };
  }

  /** Undefined on a server that has no tenants. */
  async #tenantScope(): Promise<Fields | undefined> {
    const path = 'v1/tenant-schemas/preflight/graymatter_status?operation=memory.write';
    const reply = await this.#link.rest.get(path);
    const { schemaName, isolationMode } = fields(reply.ok && reply.body);

    return text(schemaName) === undefined
      ? undefined
      : { tenantSchemaName: schemaName, runtimeIsolationMode: isolationMode };
  }
}

function dataOf({ instruction, environment, host }: CommandDraft): Fields {
  return { instruction, environment: environment || undefined, target: host || undefined };
}
