import { randomUUID } from 'node:crypto';
import type { DidactylConfig } from '../src/sources/didactyl/config.ts';
import { busName } from '../src/sources/graymatter/server.ts';
import { type Daemon, daemonAt, discoverDaemon } from './daemon.ts';
import type { Environment } from './environment.ts';
import { type Bus, brokerBus, graymatterBus } from './proxy/bus.ts';
import type { Options } from './settings/options.ts';
import { SOURCES } from './sources.ts';

/** Simulated backends, which whoever starts the server supplies. */
export interface Demo {
  graymatterUrl: string;
  signIn: { username: string; password: string };
  swarmdUrl: string;
  swarmdToken: string | undefined;
  relayUrl: string;
  didactyl: Partial<DidactylConfig> & { admins: string[]; queens: string[] };
  witnessKeys: readonly string[];
  rootKeys: readonly string[];
  close(): Promise<void>;
}

/** What this run of the server connects to. A `name` keeps a backend's journal apart. */
export interface Backends {
  /** The options, with the addresses of whatever was discovered or is simulated. */
  settings: Options;
  /** With no `stomp` address it is the built-in bus. */
  bus?: { name: string; stomp?: Bus; restUrl?: string; isSimulated?: boolean };
  swarmd?: { name: string; daemon: Daemon; isSimulated?: boolean };
  demo?: Demo;
  /** Nothing real is within reach, so no key is needed on loopback and nothing is stored. */
  isDemoOnly: boolean;
  /** What was chosen and why, for the terminal. */
  summary: string[];
}

/** It shares its name with no bus at all, so requests made over HTTP stay when `--bus` is added. */
const BUILT_IN = { name: '' };
const BUILT_IN_SUMMARY = 'Agents: the built-in bus';

/** The sources given; with none, the built-in bus and the user's own daemon; with no daemon either, the demo. */
export async function chooseBackends(
  options: Options,
  env: Environment,
  startDemo: () => Promise<Demo>,
): Promise<Backends> {
  const given = givenBackends(options, env);

  if (options.demo)
    return withDemo(given, await startDemo(), 'Playing the demo: a simulated swarm.');
  if (given.summary.length > 0) return given;

  const found = await discoverDaemon(env);
  if (!found) {
    const reason = 'No source given and no local Swarm daemon found: playing the demo.';
    return withDemo(given, await startDemo(), reason);
  }

  return {
    ...given,
    settings: { ...options, swarmd: found.url },
    bus: BUILT_IN,
    swarmd: { name: 'local', daemon: found.daemon },
    summary: [
      `No source given: using the local Swarm daemon ${found.version} at ${found.url}`,
      BUILT_IN_SUMMARY,
    ],
  };
}

function givenBackends(settings: Options, env: Environment): Backends {
  const { broker, swarmd } = settings;
  const restUrl = settings.graymatter?.url;
  const summary = SOURCES.flatMap((source) => source.summary(settings) ?? []);
  const backends: Backends = { settings, isDemoOnly: false, summary };

  if (settings.bus) {
    backends.bus = BUILT_IN;
    summary.push(BUILT_IN_SUMMARY);
  }

  if (restUrl) backends.bus = { name: restUrl, stomp: graymatterBus(restUrl), restUrl };
  if (broker.length > 0) backends.bus = { name: busName(broker), stomp: brokerBus(broker) };
  if (swarmd) backends.swarmd = { name: swarmd, daemon: daemonAt(swarmd, env) };

  return backends;
}

/** The demo plays each source that was not given. */
function withDemo(given: Backends, demo: Demo, reason: string): Backends {
  const { graymatterUrl: restUrl, swarmdUrl, swarmdToken, relayUrl } = demo;
  const { graymatter, swarmd = swarmdUrl, relay } = given.settings;

  // Each run has new events, which must not be added to the journal of the last one.
  const name = `demo-${randomUUID()}`;
  const daemon: Daemon = { locate: async () => ({ url: swarmdUrl, token: swarmdToken }) };

  return {
    settings: {
      ...given.settings,
      graymatter: given.bus ? graymatter : { ...graymatter, url: restUrl },
      swarmd,
      relay: relay.length > 0 ? relay : [relayUrl],
    },
    bus: given.bus ?? { name, stomp: graymatterBus(restUrl), restUrl, isSimulated: true },
    swarmd: given.swarmd ?? { name, daemon, isSimulated: true },
    demo,
    isDemoOnly: given.summary.length === 0,
    summary: [reason, ...given.summary.map((line) => `Not simulated. ${line}`)],
  };
}
