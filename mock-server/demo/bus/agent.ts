import * as v from 'valibot';
import { type Party, reply, wrapped } from '../../graymatter/events/index.ts';
import { OptionalText, read } from '../../support/json.ts';
import { Log } from '../../support/log.ts';
import { type Scene, SECOND } from '../scene.ts';
import { Connection, type ServerAddress } from './connection.ts';

const HEARTBEAT_MS = 30 * SECOND;

/** These run only when the server confirms that a person approved. */
const PROTECTED_ACTIONS = ['production.deploy', 'merge', 'outbound.send'];

const RollCall = v.union([
  v.object({ type: v.literal('swarm.presence.rollcall') }),
  v.object({ topic: v.literal('presence:rollcall') }),
]);

const Delivery = v.object({
  commandId: v.string(),
  command: v.object({ action: v.string(), approvalRef: OptionalText }),
});

export type Identity = Party & { instanceId: string; capabilities: string[] };

/** What agents of both generations do: register, keep a heartbeat, and obey commands. */
export abstract class Agent {
  readonly party: Identity;
  /** The actions that it has carried out on command. */
  readonly obeyed = new Log<string>();
  status = 'online';
  protected readonly connection: Connection;

  constructor(server: ServerAddress, party: Identity) {
    this.party = party;
    this.connection = new Connection(server, party.instanceId);
  }

  protected abstract register(scene: Scene, at: number): void | Promise<void>;
  protected abstract beat(at: number): void;

  /** Sees each message on the topics that carry commands and answers. */
  protected hear(_scene: Scene, _message: unknown): void {}

  /** Joins as one that has been on the bus for `uptimeMs` already. */
  async join(scene: Scene, uptimeMs: number): Promise<void> {
    const { connection, party } = this;
    await connection.open();

    connection.listen(`/queue/agents/${party.instanceId}/commands`, (message) => {
      const delivery = read(Delivery, message);
      if (delivery) scene.play((errand) => this.#obey(errand, delivery));
    });

    for (const topic of ['/topic/messages', '/topic/agents', '/topic/agent-commands']) {
      connection.listen(topic, (message) => {
        if (v.is(RollCall, message)) this.beat(scene.now());
        else this.hear(scene, message);
      });
    }

    await this.register(scene, scene.now() - uptimeMs);
    scene.play((life) => life.repeat(HEARTBEAT_MS, () => this.beat(life.now())), uptimeMs);
  }

  leave(): Promise<void> {
    return this.connection.close();
  }

  /** The error code with which it refuses an action, if it does. */
  protected objectionTo(action: string, approvalRef?: string): string | undefined {
    if (!this.party.capabilities.includes(action)) return 'action_not_advertised_by_agent';

    const lacksApproval = PROTECTED_ACTIONS.includes(action) && !approvalRef;
    return lacksApproval ? 'protected_action_requires_canonical_human_approval' : undefined;
  }

  async #obey(scene: Scene, { commandId, command }: v.InferOutput<typeof Delivery>): Promise<void> {
    const answer = (status: string, fields?: Parameters<typeof reply>[3]): void => {
      const message = reply(this.party.instanceId, commandId, status, fields);
      this.connection.send('/app/command', wrapped(message, 'command', scene.now()));
    };

    const reason = this.objectionTo(command.action, command.approvalRef);
    if (reason) {
      answer('rejected', { reason });
      return;
    }

    answer('received');
    await scene.wait(SECOND / 2);
    answer('started');
    await scene.wait(SECOND, 2 * SECOND);
    answer('progress', {
      result: { sequence: 1, stream: 'stdout', text: `Running ${command.action}\n` },
    });
    await scene.wait(SECOND, 2 * SECOND);
    answer('completed', { result: { outcome: { status: 'SUCCEEDED', summary: 'Finished' } } });

    this.obeyed.add(command.action);
  }
}
