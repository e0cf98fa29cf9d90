import * as v from 'valibot';
import { Commands } from '../../../sdk/bus/commands.ts';
import { join, type Member } from '../../../sdk/bus/presence.ts';
import { Publisher } from '../../../sdk/bus/publisher.ts';
import { followQueue } from '../../../sdk/bus/queue.ts';
import { heartbeat, type Party } from '../../graymatter/events/index.ts';
import { read } from '../../support/json.ts';
import { Log } from '../../support/log.ts';
import { type Scene, SECOND } from '../scene.ts';
import type { BusClient } from './client.ts';

export const HEARTBEAT_MS = 30 * SECOND;
const RECORD_POLL_MS = 2 * SECOND;

const answerSchema = v.object({
  eventId: v.string(),
  type: v.pipe(v.string(), v.regex(/\.(approved|denied)$/)),
  parentEventId: v.string(),
  security: v.object({ signature: v.string() }),
});

/** The story that makes such a request also plays the part of whoever carries it out. */
const scriptedRequestSchema = v.object({
  type: v.pipe(v.string(), v.endsWith('.requested')),
  source: v.object({ agentType: v.pipe(v.string(), v.notValue('human')) }),
});

export type SignedAnswer = v.InferOutput<typeof answerSchema>;

/** An agent on the SDK, which registers it, keeps its heartbeat and takes its commands. */
export class SwarmAgent {
  readonly party: Member & Party;
  readonly client: BusClient;
  readonly answers = new Log<SignedAnswer>();
  /** The actions that it has carried out on command. */
  readonly obeyed = new Log<string>();

  constructor(client: BusClient, party: Member & Party) {
    this.client = client;
    this.party = party;
  }

  async join(scene: Scene): Promise<void> {
    await this.#register();
    await this.#takeCommands(scene);
  }

  /** It reads Needs Agent until someone makes it a record in the directory. */
  async joinWithoutRecord(scene: Scene): Promise<void> {
    await this.#takeCommands(scene);

    scene.play(async (life) => {
      for (let beatAt = 0; !(await this.#hasRecord()); await life.wait(RECORD_POLL_MS)) {
        if (life.now() < beatAt) continue;

        this.client.publish(heartbeat(this.party));
        beatAt = life.now() + HEARTBEAT_MS;
      }

      await this.#register();
    });
  }

  async #register(): Promise<void> {
    const { client, party } = this;
    const presence = await join(client.api, party, client.onError);

    client.keep(presence);
    party.agentRecordId = presence.agentRecordId;
  }

  async #hasRecord(): Promise<boolean> {
    const query = new URLSearchParams({ example: JSON.stringify({ name: this.party.agentId }) });
    const records = await this.client.call(`v1/Agent?${query}`).catch(this.client.onError);

    return Array.isArray(records) && records.length > 0;
  }

  async #takeCommands(scene: Scene): Promise<void> {
    const { api, signal, onError } = this.client;
    const { nonProduction } = await api.whoami();
    const publisher = new Publisher(api, { ...this.party });

    const obey = async ({ action }: { action: string }): Promise<void> => {
      await scene.wait(2 * SECOND, 4 * SECOND);
      this.obeyed.add(action);
    };

    const handlers = Object.fromEntries(this.party.capabilities.map((action) => [action, obey]));
    const commands = new Commands({ api, publisher, handlers, nonProduction });

    signal.addEventListener('abort', () => publisher.stop());

    await followQueue(api, this.party.instanceId, {
      signal,
      onError,
      onMessage: (message) => {
        const answer = read(answerSchema, message);

        if (answer) this.answers.add(answer);
        if (!v.is(scriptedRequestSchema, message)) commands.receive(message).catch(onError);
      },
    });
  }
}
