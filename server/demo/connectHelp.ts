import { dirname } from 'node:path';
import type { ConnectHelp } from '../../src/model/config.ts';
import type { Environment } from '../environment.ts';
import { type Options, resolveOptions } from '../settings/options.ts';

/** What the page needs to write commands that work as this server was started. */
export function connectHelp(
  { dataDir }: Options,
  env: Environment,
  pageFolder: string,
): ConnectHelp {
  const isDefault = dataDir === resolveOptions({}, {}, { HOME: env.HOME }).dataDir;

  return {
    command: commandIn(env),
    packageFolder: dirname(pageFolder),
    dataDir: isDefault ? undefined : dataDir,
  };
}

/** npm says how it ran us. Under `npx` or another project's script, we may not be on the PATH. */
function commandIn({ npm_command, npm_package_name }: Environment): ConnectHelp['command'] {
  if (npm_command === undefined) return 'swarmdeck';
  return npm_package_name === 'swarmdeck' ? 'npm start --' : 'npx swarmdeck';
}
