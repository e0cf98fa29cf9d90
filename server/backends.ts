import { randomUUID } from 'node:crypto';
import type { Demo } from '../mock-server/index.ts';
import { type Daemon, daemonAt, discoverDaemon } from './daemon.ts';
import type { Environment } from './environment.ts';
import { type Bus, brokerBus, graymatterBus } from './proxy/bus.ts';
import type { Options } from './settings/options.ts';

/** What this run of the server connects to. A `name` keeps a backend's journal apart. */
export interface Backends {
  bus?: { name: string; stomp: Bus; restUrl?: string; isSimulated?: boolean };
  swarmd?: { name: string; daemon: Daemon; isSimulated?: boolean };
  relays: string[];
  demo?: Demo;
  /** Nothing real is within reach, so no key is needed on loopback and nothing is stored. */
  isDemoOnly: boolean;
  /** What was chosen and why, for the terminal. */
  summary: string[];
}

/** The sources given; with none, the user's own daemon; with no daemon either, the demo. */
export async function chooseBackends(options: Options, env: Environment): Promise<Backends> {
  const given = givenBackends(options, env);

  if (options.demo) return withDemo(given, 'Playing the demo: a simulated swarm.');
  if (given.summary.length > 0) return given;

  const found = await discoverDaemon(env);
  if (!found) {
    return withDemo(given, 'No source given and no local Swarm daemon found: playing the demo.');
  }

  return {
    ...given,
    swarmd: { name: 'local', daemon: found.daemon },
    summary: [`No source given: using the local Swarm daemon ${found.version} at ${found.url}`],
  };
}

function givenBackends(options: Options, env: Environment): Backends {
  const { broker, swarmd, relay } = options;
  const restUrl = options.graymatter?.url;
  const backends: Backends = { relays: relay, isDemoOnly: false, summary: [] };

  if (restUrl) {
    backends.bus = { name: restUrl, stomp: graymatterBus(restUrl), restUrl };
    backends.summary.push(`GrayMatter: ${restUrl}`);
  }

  if (broker.length > 0) {
    // The page learns the name, and has no need of a node's query string.
    const nodes = broker.map((node) => node.replace(/\?.*/, ''));
    backends.bus = { name: nodes.toSorted().join(' '), stomp: brokerBus(broker) };
    backends.summary.push(`Broker: ${nodes.join(', ')}`);
  }

  if (swarmd) {
    backends.swarmd = { name: swarmd, daemon: daemonAt(swarmd, env) };
    backends.summary.push(`Swarm daemon: ${swarmd}`);
  }

  if (relay.length > 0) backends.summary.push(`Relays: ${relay.join(', ')}`);

  return backends;
}

/** The demo plays each source that was not given. */
async function withDemo(given: Backends, reason: string): Promise<Backends> {
  const { startDemo } = await import('../mock-server/index.ts');
  const demo = await startDemo();
  const { graymatterUrl: restUrl, swarmdUrl, swarmdToken, relayUrl } = demo;

  // Each run tells a new story, which a journal of the last one must not join.
  const name = `demo-${randomUUID()}`;
  const daemon: Daemon = { locate: async () => ({ url: swarmdUrl, token: swarmdToken }) };

  return {
    bus: given.bus ?? { name, stomp: graymatterBus(restUrl), restUrl, isSimulated: true },
    swarmd: given.swarmd ?? { name, daemon, isSimulated: true },
    relays: given.relays.length > 0 ? given.relays : [relayUrl],
    demo,
    isDemoOnly: given.summary.length === 0,
    summary: [reason, ...given.summary.map((line) => `Not simulated. ${line}`)],
  };
}
