import * as v from 'valibot';
import { type Config, type ConfigFile, configSchema } from '../src/model/config.ts';
import type { Backends } from './backends.ts';
import type { Options } from './settings/options.ts';

/** The page's `config.json`. It holds no credential but the demo's own. */
export function pageConfig(options: Options, backends: Backends): Config {
  const { bus, swarmd, relays, demo } = backends;
  const { url: _url, ...busSettings } = options.graymatter ?? {};

  // The demo's keys sign only for its own bus, and must prove nothing on a real one.
  const demoTrust = bus?.isSimulated ? demo : undefined;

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
    didactyl: { ...threadSettings(options, demo), relays },
    guardrails: options.guardrails,
    witnessKeys: [...options.witnessKey, ...(demoTrust?.witnessKeys ?? [])],
    rootKeys: [...options.rootKey, ...(demoTrust?.rootKeys ?? [])],
  });
}

/** On the demo's relay, its admin and its queens join whatever the user has set. */
function threadSettings(
  { relay, didactyl }: Options,
  demo: Backends['demo'],
): ConfigFile['didactyl'] {
  if (demo === undefined || relay.length > 0) return didactyl;

  return {
    ...demo.didactyl,
    ...didactyl,
    admins: [...(didactyl?.admins ?? []), ...demo.didactyl.admins],
    queens: [...(didactyl?.queens ?? []), ...demo.didactyl.queens],
  };
}
