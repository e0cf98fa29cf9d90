import { KEY_VARIABLES, type KeyRole, readKey } from '../../src/chio/keys.ts';
import type { Environment } from '../environment.ts';
import { UserError } from '../userError.ts';

/** The keys given as flags or in the config file, and those in Chio's own variable. */
export function trustedKeys(
  role: KeyRole,
  given: string[] | undefined,
  env: Environment,
): string[] {
  const variable = KEY_VARIABLES[role];
  const read = (list: string, source: string): string[] =>
    list.split(',').map((written) => {
      const reading = readKey(written);
      if ('error' in reading) throw new UserError(`${source} is no public key: ${reading.error}.`);
      return reading.key;
    });

  const keys = [
    ...(given ?? []).flatMap((list) => read(list, `--${role}-key`)),
    ...(env[variable]?.trim() ? read(env[variable], `An entry of ${variable}`) : []),
  ];

  return [...new Set(keys)];
}
