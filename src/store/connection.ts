import type { EngineClient } from '../engine/client.ts';
import type { Config } from '../model/config.ts';

interface Connected {
  engine: EngineClient;
  config: Config;
}

let connected: Connected | null = null;

export function setConnection(connection: Connected): void {
  connected = connection;
}

function current(): Connected {
  if (connected === null) throw new Error('The store is used before it has started.');
  return connected;
}

/** Nothing is rendered until the store has started, so these are always there for a view. */
export function engine(): EngineClient {
  return current().engine;
}

export function getConfig(): Config {
  return current().config;
}
