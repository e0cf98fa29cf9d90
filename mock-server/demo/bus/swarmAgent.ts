import * as v from 'valibot';
import { event, heartbeat, registered, type SwarmEvent } from '../../graymatter/events/index.ts';
import { usualTopic } from '../../graymatter/topics.ts';
import { isoTime, OptionalText, read } from '../../support/json.ts';
import { Log } from '../../support/log.ts';
import { type Scene, SECOND } from '../scene.ts';
import { Agent } from './agent.ts';

const RECORD_POLL_MS = 2 * SECOND;

const Records = v.array(v.object({ id: v.string(), name: OptionalText, trashed: v.boolean() }));

const receivedEventSchema = v.object({
  eventId: v.string(),
  type: v.string(),
  correlationId: v.string(),
  parentEventId: OptionalText,
  source: v.object({ agentType: OptionalText }),
  target: v.nullish(v.object({ instanceId: OptionalText })),
  security: v.optional(v.object({ productionAllowed: v.optional(v.boolean()) })),
  payload: v.object({ action: v.string() }),
});

export type ReceivedEvent = v.InferOutput<typeof receivedEventSchema>;

/** Speaks the v0.1 envelope. */
export class SwarmAgent extends Agent {
  /** The approvals and denials that it has heard. */
  readonly verdicts = new Log<ReceivedEvent>();

  publish(message: SwarmEvent): SwarmEvent {
    this.connection.send(usualTopic(message), message);
    return message;
  }

  /** Sends a command through the server, which is the only way to reach a bridge. */
  async command(scene: Scene, target: Agent, action: string, instruction: string): Promise<void> {
    const targetInstanceId = target.party.instanceId;
    const message = {
      type: 'COMMAND',
      timestamp: isoTime(scene.now()),
      fromSwarm: { instanceId: this.party.instanceId, swarmType: 'AGENT' },
      toSwarm: { instanceId: targetInstanceId, swarmType: 'AGENT' },
      ttl: 600_000,
      priority: 'NORMAL',
      payload: { action, data: JSON.stringify({ title: instruction, instruction }) },
    };

    await this.connection.call('swarm-ops/command', { targetInstanceId, message });
  }

  protected async register(scene: Scene, at: number): Promise<void> {
    const { instanceId, displayName: name, ...details } = this.party;
    const metadata = JSON.stringify({ name, ...details });

    await this.connection.call('swarm-ops/register', { instanceId, metadata });
    this.publish(registered(this.party, { at }));

    if (!this.party.agentRecordId) scene.play((search) => this.#takeUpRecord(search));
  }

  protected beat(at: number): void {
    this.publish(heartbeat(this.party, { at, data: { status: this.status } }));
  }

  protected override hear(scene: Scene, message: unknown): void {
    const heard = read(receivedEventSchema, message);
    if (!heard) return;

    if (/\.(approved|denied)$/.test(heard.type)) this.verdicts.add(heard);

    const isOrder = heard.type === 'swarm.command.requested' && heard.source.agentType === 'human';
    if (isOrder && heard.target?.instanceId === this.party.instanceId) {
      scene.play((errand) => this.#obeyEvent(errand, heard));
    }
  }

  /** Stands for the person who would put the new record's id in this agent's configuration. */
  async #takeUpRecord(scene: Scene): Promise<void> {
    while (!this.party.agentRecordId) {
      await scene.wait(RECORD_POLL_MS);

      const records = read(Records, await this.connection.call('Agent?size=100'));
      const own = records?.find(({ name, trashed }) => name === this.party.instanceId && !trashed);
      this.party.agentRecordId = own?.id;
    }

    await this.register(scene, scene.now());
  }

  async #obeyEvent(
    scene: Scene,
    { eventId, correlationId, payload }: ReceivedEvent,
  ): Promise<void> {
    const answer = (verb: string, data = {}): void => {
      const fields = { at: scene.now(), correlationId, parentEventId: eventId, data };
      this.publish(event(`command.${verb}`, this.party, fields));
    };

    const code = this.objectionTo(payload.action);
    if (code) {
      answer('nack', {
        code,
        message: `${this.party.displayName} will not run ${payload.action}.`,
      });
      return;
    }

    answer('ack');
    await scene.wait(2 * SECOND, 4 * SECOND);
    answer('completed');
    this.obeyed.add(payload.action);
  }
}
