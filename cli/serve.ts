import { readConfigFile } from '../server/settings/configFile.ts';
import { resolveOptions } from '../server/settings/options.ts';
import { parseFlags } from './flags.ts';

/** Serves the console until a signal stops it. */
export async function runServe(args: string[]): Promise<never> {
  const { flags, configFile } = parseFlags(args);
  const file = configFile === undefined ? {} : await readConfigFile(configFile);
  const options = resolveOptions(flags, file, process.env);

  // Not `once`: under npm a Ctrl-C arrives twice, and the second must not cut the stop short.
  const stopped = new Promise((resolve) => {
    process.on('SIGINT', resolve);
    process.on('SIGTERM', resolve);
  });

  const { serve } = await import('../server/serve.ts');
  const server = await serve(options, {
    env: process.env,
    log: console.log,
    startDemo: async () => (await import('../mock-server/index.ts')).startDemo(),
  });

  console.log(`Swarmdeck ready at ${server.url}`);
  if (server.readOnlyUrl) console.log(`For people who only watch: ${server.readOnlyUrl}`);

  await stopped;
  await server.close();

  // A backend that never answers must not keep a stopped server alive.
  process.exit(0);
}
