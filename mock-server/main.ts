import { parseArgs } from 'node:util';
import { type DemoOptions, startDemo } from './index.ts';

const USAGE = `Usage: npx tsx mock-server/main.ts [--seed <whole number>] [--daemon 0.5|newest]

Runs the demo's backends and scripted agents without the console, until interrupted.`;

function optionsFrom(args: string[]): DemoOptions | 'help' {
  const { values } = parseArgs({
    args,
    options: {
      seed: { type: 'string' },
      daemon: { type: 'string', default: 'newest' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const { seed, daemon, help } = values;

  if (help) return 'help';
  if (seed !== undefined && !/^\d+$/.test(seed))
    throw new Error(`--seed ${seed} is not a whole number.`);
  if (daemon !== '0.5' && daemon !== 'newest')
    throw new Error(`--daemon ${daemon} is not a version that it plays.`);

  return { seed: seed === undefined ? undefined : Number(seed), daemonVersion: daemon };
}

async function run(options: DemoOptions): Promise<void> {
  const { close, ...addresses } = await startDemo(options);
  const { graymatterUrl, swarmdUrl, relayUrl } = addresses;

  console.log(JSON.stringify(addresses, null, 2));
  console.error(
    `\nnpm start -- --graymatter ${graymatterUrl} --swarmd ${swarmdUrl} --relay ${relayUrl}`,
  );

  process.once('SIGINT', close);
  process.once('SIGTERM', close);
}

try {
  const options = optionsFrom(process.argv.slice(2));
  if (options === 'help') console.log(USAGE);
  else await run(options);
} catch (error) {
  console.error(`${error instanceof Error ? error.message : error}\n\n${USAGE}`);
  process.exitCode = 2;
}
