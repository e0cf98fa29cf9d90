import * as v from 'valibot';
import type { Config, ConnectHelp } from '../../src/model/config.ts';
import { type ConfigFile, configSchema } from '../../src/sources/config.ts';
import type { Backends } from '../backends.ts';
import type { EventBus } from '../bus/eventBus.ts';
import { DEMO_LOG } from '../demo/routes.ts';
import type { Options } from '../settings/options.ts';
import { SOURCES } from '../sources.ts';

/** The page's `config.json`. It holds no credential. */
export function pageConfig(options: Options, backends: Backends, connect: ConnectHelp): Config {
  const { bus, swarmd, demo, settings } = backends;
  const own = Object.fromEntries(SOURCES.map((source) => [source.id, source.pageConfig(settings)]));

  // The demo's keys sign only for its own bus, and must prove nothing on a real one.
  const demoTrust = bus?.isSimulated ? demo : undefined;

  return v.parse(configSchema, {
    ...own,
    // The demo banner must never show while a real backend is connected.
    demo: backends.isDemoOnly,
    connect: backends.isDemoOnly ? connect : undefined,
    readOnly: options.readOnly,
    now: options.now,
    graymatter: bus && {
      ...own.graymatter,
      ...(bus.stomp
        ? { backend: bus.name }
        : { backend: bus.name || 'built-in', profile: 'built-in', rest: './' }),
    },
    swarmd: swarmd && { ...own.swarmd, backend: swarmd.name },
    didactyl: { ...own.didactyl, ...demoThreadSettings(options, demo) },
    guardrails: options.guardrails,
    witnessKeys: [...options.witnessKey, ...(demoTrust?.witnessKeys ?? [])],
    rootKeys: [...options.rootKey, ...(demoTrust?.rootKeys ?? [])],
    bundleKeys: options.bundleKey,
  });
}

/** The config as it stands now. Whether the server listens to the bus can change while it runs. */
export function withListening(config: Config, bus: EventBus | undefined): Config {
  if (config.graymatter === undefined || bus === undefined) return config;

  const aloneBecause = bus.aloneBecause();
  const log = config.demo ? DEMO_LOG : 'swarm';

  return {
    ...config,
    graymatter: { ...config.graymatter, ...(aloneBecause ? { aloneBecause } : { log }) },
  };
}

/** On the demo's relay, its admin and its queens join whatever the user has set. */
function demoThreadSettings(
  { relay, didactyl }: Options,
  demo: Backends['demo'],
): ConfigFile['didactyl'] {
  if (demo === undefined || relay.length > 0) return {};

  return {
    ...demo.didactyl,
    ...didactyl,
    relays: [demo.relayUrl],
    admins: [...(didactyl?.admins ?? []), ...demo.didactyl.admins],
    queens: [...(didactyl?.queens ?? []), ...demo.didactyl.queens],
  };
}
