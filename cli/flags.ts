import { checkSettings } from '../server/settings/check.ts';
import type { Settings } from '../server/settings/schema.ts';
import { UserError } from '../server/userError.ts';
import { parseArguments } from './arguments.ts';

export const FLAGS = {
  demo: { type: 'boolean' },
  graymatter: { type: 'string' },
  broker: { type: 'string', multiple: true },
  swarmd: { type: 'string' },
  relay: { type: 'string', multiple: true },
  'witness-key': { type: 'string', multiple: true },
  'root-key': { type: 'string', multiple: true },
  port: { type: 'string' },
  host: { type: 'string' },
  base: { type: 'string' },
  'public-url': { type: 'string' },
  'read-only': { type: 'boolean' },
  'data-dir': { type: 'string' },
  now: { type: 'string' },
  config: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

export type Invocation =
  | { command: 'help' | 'version' }
  | { command: 'serve'; flags: Settings; configFile: string | undefined };

export function parseFlags(args: string[]): Invocation {
  const { values: given, positionals } = parseArguments('swarmdeck', args, FLAGS);
  const { help, version, config, ...values } = given;

  if (positionals.length > 0) {
    throw new UserError(`Unknown command '${positionals[0]}'. See swarmdeck --help.`);
  }

  if (help) return { command: 'help' };
  if (version) return { command: 'version' };

  const entries = Object.entries(values).map(([flag, value]) => [camelCase(flag), value]);
  const flags = checkSettings(Object.fromEntries(entries), flagFor);

  return { command: 'serve', flags, configFile: config };
}

function camelCase(flag: string): string {
  return flag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}

function flagFor(path: string): string {
  const [key = ''] = path.split('.');
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
