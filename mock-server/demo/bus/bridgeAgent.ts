import { bridged } from '../../graymatter/events/index.ts';
import type { Scene } from '../scene.ts';
import { Agent } from './agent.ts';

/** Speaks the legacy envelope, as the real bridge does, and so never names a directory record. */
export class BridgeAgent extends Agent {
  protected register(_scene: Scene, at: number): void {
    this.#control('register', at, { announcement: this.#details() });
  }

  protected beat(at: number): void {
    this.#control('heartbeat', at, { ...this.#details(), activeTasks: 0 });
  }

  #details(): Record<string, unknown> {
    return {
      agentId: this.party.instanceId,
      runtime: 'codex',
      machineId: 'build-host',
      status: 'healthy',
      capacity: 1,
      capabilities: this.party.capabilities,
      receiptOnly: false,
      version: 'valkyr-swarm/0.4.0',
    };
  }

  #control(action: string, at: number, data: Record<string, unknown>): void {
    this.connection.send(
      '/app/swarm/control',
      bridged(this.party.instanceId, action, { at, data }),
    );
  }
}
