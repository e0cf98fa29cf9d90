#!/usr/bin/env node
import { version } from '../package.json';
import { readConfigFile } from '../server/settings/configFile.ts';
import { resolveOptions } from '../server/settings/options.ts';
import type { Settings } from '../server/settings/schema.ts';
import { UserError } from '../server/userError.ts';
import { parseFlags } from './flags.ts';
import { USAGE } from './usage.ts';

/** Returns the exit status. Each command loads its own code, so that none pays for another's. */
async function run(args: string[]): Promise<number> {
  const [command, ...rest] = args;

  if (command === 'verify') return (await import('./verify.ts')).runVerify(rest);
  if (command === 'mint') return (await import('./mint.ts')).runMint(rest);

  const invocation = parseFlags(args);

  if (invocation.command === 'serve') {
    await serveUntilStopped(invocation.flags, invocation.configFile);
  } else {
    console.log(invocation.command === 'help' ? USAGE : version);
  }

  return 0;
}

const startDemo = async () => (await import('../mock-server/index.ts')).startDemo();

async function serveUntilStopped(flags: Settings, configFile: string | undefined): Promise<void> {
  const file = configFile === undefined ? {} : await readConfigFile(configFile);
  const options = resolveOptions(flags, file, process.env);

  // Heard for good: under npm a Ctrl-C arrives twice, and the second must not cut the stop short.
  const stopped = new Promise((resolve) => {
    process.on('SIGINT', resolve);
    process.on('SIGTERM', resolve);
  });

  const { serve } = await import('../server/serve.ts');
  const server = await serve(options, { env: process.env, log: console.log, startDemo });

  console.log(`Swarmdeck ready at ${server.url}`);
  if (server.readOnlyUrl) console.log(`For people who only watch: ${server.readOnlyUrl}`);

  await stopped;
  await server.close();

  // A backend that never answers must not keep a stopped server alive.
  process.exit(0);
}

try {
  process.exitCode = await run(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof UserError)) throw error;

  console.error(error.message);
  process.exitCode = error.exitCode;
}
