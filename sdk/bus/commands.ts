import { type Fields, fields, text } from '../../src/protocol/json.ts';
import { readReceipt } from '../../src/protocol/receipt.ts';
import type { Api } from '../api.ts';
import { checkReceipt } from '../receipt.ts';
import { claimRun, messageOf } from '../run.ts';
import type { CommandHandler } from '../types.ts';
import { commandOf, type Incoming, needsApproval } from './command.ts';
import type { Publisher } from './publisher.ts';

/** Far more commands than can be in date at once, at any rate that a person or an agent sends. */
const MAX_REMEMBERED = 10_000;

/** As many as the server lets one token keep open. */
const MAX_HELD = 1000;

export interface CommandDeps {
  api: Api;
  publisher: Publisher;
  handlers: Record<string, CommandHandler>;
  nonProduction: string[];
}

/** Acknowledges commands, and runs each once. One that needs approval waits for its receipt. */
export class Commands {
  readonly #deps: CommandDeps;
  readonly #taken = new Set<string>();
  readonly #held = new Map<string, Incoming>();

  constructor(deps: CommandDeps) {
    this.#deps = deps;
  }

  async receive(message: Fields): Promise<void> {
    const command = commandOf(message);
    if (command === undefined) return this.#hearAnswer(message);

    const { handlers, nonProduction } = this.#deps;

    if (!Object.hasOwn(handlers, command.action)) {
      const known = Object.keys(handlers).join(', ');
      const data = { code: 'unknown_action', message: `This agent can do: ${known}.` };

      return this.#reply(command, 'command.nack', data);
    }

    if (needsApproval(command, nonProduction)) {
      this.#held.set(command.id, command);
      return dropOldest(this.#held, MAX_HELD);
    }

    const isRepeat = this.#taken.has(command.fingerprint);
    this.#taken.add(command.fingerprint);
    dropOldest(this.#taken, MAX_REMEMBERED);

    await this.#reply(command, 'command.ack');
    if (!isRepeat) await this.#run(command);
  }

  async #hearAnswer({ parentEventId, security }: Fields): Promise<void> {
    const { api } = this.#deps;
    const command = this.#held.get(text(parentEventId) ?? '');
    const receipt = text(fields(security).signature) ?? '';
    const publicKeys = [api.server.publicKey];

    const claims = command && (await readReceipt(receipt, publicKeys));
    if (!command || !claims) return;

    const { state } = await checkReceipt(receipt, { request: command.event, publicKeys });
    if (!this.#held.delete(command.id) || state !== 'approved') return;

    await claimRun(api, { id: claims.sub, state });
    await this.#reply(command, 'command.ack');
    await this.#run(command);
  }

  async #run(command: Incoming): Promise<void> {
    const { id, action, data, from, environment } = command;
    let result: unknown;

    try {
      result = await this.#deps.handlers[action]?.({ id, action, data, from, environment });
    } catch (error) {
      return this.#reply(command, 'task.failed', { reason: messageOf(error) });
    }

    await this.#reply(command, 'command.completed', { result });
  }

  #reply({ id, thread, action }: Incoming, type: string, data: Fields = {}): Promise<void> {
    return this.#deps.publisher.publish({
      type,
      correlationId: thread,
      parentEventId: id,
      payload: { action, data },
    });
  }
}

function dropOldest(items: Set<string> | Map<string, unknown>, max: number): void {
  const [oldest] = items.keys();
  if (oldest !== undefined && items.size > max) items.delete(oldest);
}
