import type { StreamFaults } from '../support/streamFaults.ts';
import { Tokens } from './accounts.ts';
import { Approvals } from './approvals.ts';
import { Broker } from './broker.ts';
import { Directory } from './directory.ts';
import type { GrayMatterSettings } from './settings.ts';
import { SwarmOps } from './swarmOps.ts';

/** The parts of the server, which its REST routes and its STOMP handlers share. */
export interface Server {
  settings: GrayMatterSettings;
  tokens: Tokens;
  broker: Broker;
  directory: Directory;
  swarmOps: SwarmOps;
  approvals: Approvals;
}

export function createServer(settings: GrayMatterSettings, streams: StreamFaults): Server {
  const tokens = new Tokens();
  const broker = new Broker(settings, tokens, streams);
  const swarmOps = new SwarmOps(broker, settings);
  const directory = new Directory(() => settings.now());

  return { settings, tokens, broker, directory, swarmOps, approvals: new Approvals(swarmOps) };
}
