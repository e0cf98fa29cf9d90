import { setFlagsFromString } from 'node:v8';
import type { JsonLog } from '../server/ops/jsonLog.ts';
import { readConfigFile } from '../server/settings/configFile.ts';
import { resolveOptions } from '../server/settings/options.ts';
import { parseFlags } from './flags.ts';

/** Serves the console until a signal stops it. */
export async function runServe(args: string[]): Promise<never> {
  const { flags, configFile } = parseFlags(args);
  const file = configFile === undefined ? {} : await readConfigFile(configFile);
  const options = resolveOptions(flags, file, process.env);

  // Left to itself, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=40');

  // Not `once`: under npm a Ctrl-C arrives twice, and the second must not cut the stop short.
  const stopped = new Promise((resolve) => {
    process.on('SIGINT', resolve);
    process.on('SIGTERM', resolve);
  });

  const json = options.logFormat === 'json' ? await startJsonLog() : undefined;
  const { serve } = await import('../server/serve.ts');
  const server = await serve(options, {
    env: process.env,
    log: json ? (line) => json.info(line) : console.log,
    logCall: json && ((call) => json.call(call)),
    startDemo: async () => (await import('../mock-server/index.ts')).startDemo(),
  });

  if (json) {
    json.info(`Swarmdeck ready at ${server.url.split('?', 1)[0]}`);
  } else {
    console.log(`Swarmdeck ready at ${server.url}`);
    if (server.readOnlyUrl) console.log(`For people who only watch: ${server.readOnlyUrl}`);
  }

  await stopped;
  await server.close();

  // A backend that never answers must not keep a stopped server alive.
  process.exit(0);
}

async function startJsonLog(): Promise<JsonLog> {
  const log = new (await import('../server/ops/jsonLog.ts')).JsonLog(console.log);

  // Faults are reported this way from all over the server, and by the command if it cannot start.
  console.error = (error) => log.error(error);
  return log;
}
