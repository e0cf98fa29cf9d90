import { Command, InvalidArgumentError, Option } from 'commander';
import { type DaemonVersion, startDemo } from './index.ts';

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It is not a whole number.');
  return Number(text);
}

const { seed, daemon } = new Command('npx tsx mock-server/main.ts')
  .description("Runs the demo's daemon and relay without the console, until interrupted.")
  .option('--seed <whole number>', 'The same seed plays the same stories', wholeNumber)
  .addOption(new Option('--daemon <version>', 'Default: newest').choices(['0.5', 'newest']))
  .showHelpAfterError()
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ seed?: number; daemon?: DaemonVersion }>();

const { close, playBus: _playBus, ...addresses } = await startDemo({ seed, daemonVersion: daemon });
const { swarmdUrl, relayUrl } = addresses;

console.log(JSON.stringify(addresses, null, 2));
console.error(`\nnpm start -- --swarmd ${swarmdUrl} --relay ${relayUrl}`);

process.once('SIGINT', close);
process.once('SIGTERM', close);
