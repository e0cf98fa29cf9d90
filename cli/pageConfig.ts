import * as v from 'valibot';
import { type Config, configSchema } from '../src/model/config.ts';
import type { Backends } from './backends.ts';
import type { Options } from './options/options.ts';

/** The page's `config.json`. It holds no credential but the demo's own. */
export function pageConfig(options: Options, backends: Backends): Config {
  const { bus, swarmd, relays, demo } = backends;
  const { url: _url, ...busSettings } = options.graymatter ?? {};

  const usesDemoRelay = options.relay.length === 0 && demo !== undefined;

  return v.parse(configSchema, {
    // Real requests must never stand under a banner that calls them simulated.
    demo: backends.isDemoOnly,
    readOnly: options.readOnly,
    now: options.now,
    graymatter: bus && {
      ...busSettings,
      backend: bus.name,
      profile: bus.restUrl ? 'valkyrai' : 'broker',
      watch: options.watch === false ? undefined : 'watch/',
      demoSignIn: bus.isSimulated ? demo?.signIn : undefined,
    },
    swarmd: swarmd && { backend: swarmd.name },
    didactyl: { ...(usesDemoRelay ? demo.didactyl : options.didactyl), relays },
    guardrails: options.guardrails,
    witnessKeys: [...options.witnessKey, ...(demo?.witnessKeys ?? [])],
    rootKeys: [...options.rootKey, ...(demo?.rootKeys ?? [])],
  });
}
