import { join, resolve } from 'node:path';
import * as v from 'valibot';
import { expandHome } from '../../src/protocol/paths.ts';
import { type Environment, homeOf } from '../environment.ts';
import { UserError } from '../userError.ts';
import { Base, type Settings } from './schema.ts';
import { trustedKeys } from './trustedKeys.ts';

type Defaulted =
  | 'broker'
  | 'relay'
  | 'witnessKey'
  | 'rootKey'
  | 'bundleKey'
  | 'port'
  | 'host'
  | 'base'
  | 'dataDir';

/** Settings with their defaults filled in. */
export type Options = Settings & Required<Pick<Settings, Defaulted>>;

const DEFAULT_PORT = 4747;

/** Flags win over the file, key by key. */
export function resolveOptions(flags: Settings, file: Settings, env: Environment): Options {
  const settings = { ...file, ...flags, ...chooseBus(flags, file) };

  if (settings.notifyUrl && settings.watch === false) {
    throw new UserError('notifyUrl needs the server to listen to the bus, but "watch" is false.');
  }

  const dataDir = settings.dataDir && expandHome(settings.dataDir, homeOf(env));

  return {
    ...settings,
    relay: flags.relay ?? [...new Set([...(file.relay ?? []), ...(file.didactyl?.relays ?? [])])],
    witnessKey: trustedKeys('witness', settings.witnessKey, env),
    rootKey: trustedKeys('root', settings.rootKey, env),
    bundleKey: trustedKeys('bundle', settings.bundleKey, env),
    port: settings.port ?? DEFAULT_PORT,
    host: settings.host ?? '127.0.0.1',
    base: chooseBase(settings),
    dataDir: resolve(dataDir ?? join(homeOf(env), '.swarmdeck')),
  };
}

/** A console has one bus, so a flag for any kind replaces the file's choice. */
function chooseBus(
  flags: Settings,
  file: Settings,
): Pick<Options, 'bus' | 'graymatter' | 'broker'> {
  const {
    bus,
    graymatter,
    broker = [],
  } = flags.bus || flags.graymatter || flags.broker ? flags : file;

  if (graymatter?.url && broker.length > 0) {
    throw new UserError('A console has one bus: give --graymatter or --broker, not both.');
  }

  if (bus && (graymatter?.url || broker.length > 0)) {
    throw new UserError(
      'A console has one bus: give --bus, or --graymatter or --broker, not both.',
    );
  }

  return { bus, graymatter: { ...file.graymatter, url: graymatter?.url }, broker };
}

function chooseBase({ base, publicUrl }: Settings): string {
  const published = v.safeParse(Base, publicUrl ? new URL(publicUrl).pathname : '/');
  if (!published.success) throw new UserError(`--public-url: ${published.issues[0].message}.`);

  if (base && published.output !== '/' && published.output !== base) {
    throw new UserError(
      `--base is ${base} but --public-url ends in ${published.output}. Make them agree, and have the reverse proxy pass the path on unchanged.`,
    );
  }

  return base ?? published.output;
}
