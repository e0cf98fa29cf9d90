import { randomUUID } from 'node:crypto';
import { type EventFields, event } from '../../graymatter/events/index.ts';
import type { Scene } from '../scene.ts';
import type { SwarmAgent } from './swarmAgent.ts';

/** One thread on the bus: who asked whom for what. */
export class Task {
  readonly id = `task-${randomUUID().slice(0, 8)}`;
  readonly title: string;
  readonly from: SwarmAgent;
  readonly to: SwarmAgent;
  readonly parent?: Task;

  constructor({ title, from, to, parent }: Pick<Task, 'title' | 'from' | 'to' | 'parent'>) {
    this.title = title;
    this.from = from;
    this.to = to;
    this.parent = parent;
  }

  /** The fields of an event by which `from` asks `to` for this task. */
  opening(scene: Scene, data: Record<string, unknown> = {}): EventFields {
    const { parent } = this;

    return {
      at: scene.now(),
      correlationId: this.id,
      source: this.from.party,
      target: this.to.party,
      data: { title: this.title, ...data },
      metadata: parent && { parentCorrelationId: parent.id, parentAgents: this.#delegators() },
    };
  }

  assign(scene: Scene, data?: Record<string, unknown>): void {
    this.from.client.publish(event('task.assigned', this.from.party, this.opening(scene, data)));
  }

  /** A status report from the agent that holds the task. */
  report(scene: Scene, type: string, data = {}, fields: EventFields = {}): void {
    const thread = { at: scene.now(), correlationId: this.id };
    const named = type.startsWith('task.') ? { title: this.title, ...data } : data;
    this.to.client.publish(event(type, this.to.party, { ...thread, data: named, ...fields }));
  }

  /** Who handed this work down to `from`, outermost first. */
  #delegators(): string[] {
    if (!this.parent) return [];

    const chain = [...this.parent.#delegators(), this.parent.from.party.instanceId];
    return [...new Set(chain)].filter((id) => id !== this.from.party.instanceId);
  }
}
