import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import { keepNewest } from '../support/bounded.ts';
import { isoTime, JsonObject, OptionalText, parseJson, read } from '../support/json.ts';
import { Log } from '../support/log.ts';
import type { Broker } from './broker.ts';
import { springError } from './errors.ts';
import { delivery } from './events/legacy.ts';
import type { GrayMatterSettings } from './settings.ts';

const MAX_COMMANDS = 200;

export interface Instance {
  instanceId: string;
  status: string;
  lastSeen: string;
  /** An object or JSON text, as the agent gave it. */
  metadata: unknown;
}

export interface Command {
  commandId: string;
  targetInstanceId: string;
  action: string;
  message: Record<string, unknown>;
  status: string;
  issuedAt: string;
  reason?: string;
  result?: unknown;
}

export interface Graph {
  nodes: { id: string; type: string; label: string; status?: string; [more: string]: unknown }[];
  edges: { source: string; target: string; action?: string; [more: string]: unknown }[];
}

const Reply = v.object({
  commandId: v.string(),
  status: v.string(),
  reason: OptionalText,
  result: v.optional(v.unknown()),
});

/** The live registry and the commands sent through it. Both are lost in a restart. */
export class SwarmOps {
  readonly instances = new Map<string, Instance>();
  readonly issued = new Log<Command>();
  /** Served in place of the graph that is derived from the registry. */
  fixedGraph: Graph | undefined;

  readonly #commands = new Map<string, Command>();
  readonly #broker: Broker;
  readonly #settings: GrayMatterSettings;

  constructor(broker: Broker, settings: GrayMatterSettings) {
    this.#broker = broker;
    this.#settings = settings;
  }

  register(instanceId: string, fields: Partial<Instance> = {}): Instance {
    const instance = {
      instanceId,
      status: 'online',
      lastSeen: this.#time(),
      metadata: {},
      ...fields,
    };
    this.instances.set(instanceId, instance);
    return instance;
  }

  markSeen(instanceId: string): void {
    const instance = this.instances.get(instanceId);
    if (instance) instance.lastSeen = this.#time();
  }

  snapshot(): object {
    const entries = [...this.instances.values()].map(({ instanceId, metadata, ...presence }) => {
      const details = typeof metadata === 'string' ? parseJson(metadata) : metadata;
      return [instanceId, { ...read(JsonObject, details), ...presence }];
    });
    return { registry: Object.fromEntries(entries) };
  }

  graph(): Graph {
    if (this.fixedGraph) return this.fixedGraph;

    const agents = [...this.instances.values()].map(({ instanceId, ...rest }) => ({
      id: instanceId,
      type: 'agent',
      label: instanceId,
      ...rest,
    }));
    const edges = [...this.#commands.values()].map((command) => ({
      id: command.commandId,
      source: 'api-0',
      target: command.targetInstanceId,
      action: command.action,
      status: command.status,
      timestamp: command.issuedAt,
    }));

    return {
      nodes: [{ id: 'api-0', type: 'server', label: 'api-0', status: 'online' }, ...agents],
      edges,
    };
  }

  /** Hands a command to its target. A rejection still comes with HTTP 200. */
  dispatch(targetInstanceId: string, action: string, message: Record<string, unknown>): object {
    const issuedAt = this.#time();
    if (!this.instances.has(targetInstanceId)) {
      const rejectionCode = 'target_not_registered';
      return { status: 'rejected', targetInstanceId, issuedAt, rejectionCode };
    }

    const commandId = `cmd-${randomUUID().slice(0, 8)}`;
    const command = { commandId, targetInstanceId, action, message, status: 'accepted', issuedAt };
    this.#commands.set(commandId, command);
    keepNewest(this.#commands, MAX_COMMANDS);

    const body = JSON.stringify(delivery(targetInstanceId, { ...message, action }, commandId));
    if (this.#settings.relayAgentTraffic) this.#broker.publish('/topic/agent-commands', body);
    this.#broker.publish(`/queue/agents/${targetInstanceId}/commands`, body);

    this.issued.add(command);
    return receiptOf(command);
  }

  recordReply(message: unknown): void {
    const reply = read(Reply, message);
    const command = reply && this.#commands.get(reply.commandId);
    if (!reply || !command) return;

    command.status = reply.status === 'completed' ? 'succeeded' : reply.status;
    command.reason = reply.reason;
    command.result = reply.result;
  }

  statusOf(commandId: string): object {
    const command = this.#commands.get(commandId);
    if (!command) throw springError(404, 'Command not found');

    return {
      ...receiptOf(command),
      rejectionCode: command.reason,
      retryCount: 0,
      commandPayloadJson: JSON.stringify({ result: command.result }),
    };
  }

  forget(): void {
    this.instances.clear();
    this.#commands.clear();
  }

  #time(): string {
    return isoTime(this.#settings.now());
  }
}

function receiptOf({ status, commandId, targetInstanceId, issuedAt }: Command): object {
  return {
    status,
    commandId,
    targetInstanceId,
    issuedAt,
    receiptRef: `receipt-${commandId}`,
    traceId: `trace-${commandId}`,
  };
}
