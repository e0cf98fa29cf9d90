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
  swarmdUrl: string;
  swarmdToken: string | undefined;
  relayUrl: string;
  didactyl: Partial<DidactylConfig> & { admins: string[]; queens: string[] };
  witnessKeys: readonly string[];
  rootKeys: readonly string[];
  playBus(address: { url: string; token: string }): Promise<{ close(): Promise<void> }>;
  close(): Promise<void>;
}

/** What this run of the server connects to. A `name` keeps a backend's journal apart. */
export interface Backends {
  /** The options, with the addresses of whatever was discovered or is simulated. */
  settings: Options;
  /** With no `stomp` address it is the built-in bus. */
  bus?: { name: string; stomp?: Bus; restUrl?: string; isSimulated?: boolean };
  swarmd?: { name: string; daemon: Daemon };
  /** With it, the database is in memory, so that nothing simulated is ever stored. */
  demo?: Demo;
  /** No source was given or found, so the demo may play until the first agent connects. */
  isUnconfigured?: boolean;
  /** Nothing real is within reach, so no key is needed on loopback. */
  isDemoOnly: boolean;
  /** What was chosen and why, for the terminal. */
  summary: string[];
}

/** It shares its name with no bus at all, so requests made over HTTP stay when `--bus` is added. */
const BUILT_IN = { name: '' };
const DEMO_SUMMARY =
  'Playing the demo: a simulated swarm. Nothing is stored, and no notification is sent.';
const BUILT_IN_SUMMARY = 'Agents: the built-in bus';

/** The sources given or, with none, the built-in bus and the user's own daemon. */
export async function chooseBackends(
  options: Options,
  env: Environment,
  startDemo: () => Promise<Demo>,
): Promise<Backends> {
  const given = givenBackends(options, env);

  if (options.demo) return withDemo(given, await startDemo());
  if (given.summary.length > 0) return given;

  const found = await discoverDaemon(env);
  if (!found) return { ...given, bus: BUILT_IN, isUnconfigured: true, summary: [BUILT_IN_SUMMARY] };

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
function withDemo(given: Backends, demo: Demo): Backends {
  const { swarmdUrl, swarmdToken, relayUrl } = demo;
  const { swarmd = swarmdUrl, relay } = given.settings;

  // Each run has new events, which must not be added to the journal of the last one.
  const name = `demo-${randomUUID()}`;
  const daemon: Daemon = { locate: async () => ({ url: swarmdUrl, token: swarmdToken }) };

  return {
    settings: {
      ...given.settings,
      swarmd,
      relay: relay.length > 0 ? relay : [relayUrl],
    },
    bus: given.bus ?? { name, isSimulated: true },
    swarmd: given.swarmd ?? { name, daemon },
    demo,
    isDemoOnly: given.summary.length === 0,
    summary: [DEMO_SUMMARY, ...given.summary.map((line) => `Not simulated. ${line}`)],
  };
}
