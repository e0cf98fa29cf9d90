import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import * as v from 'valibot';
import { buildIfNeeded } from '../scripts/lib/build.js';
import { bigFleet } from './measurements/bigFleet.ts';
import { bus } from './measurements/bus.ts';
import { chio } from './measurements/chio.ts';
import { connections } from './measurements/connections.ts';
import { daemon } from './measurements/daemon.ts';
import { graph } from './measurements/graph.ts';
import { growth } from './measurements/growth.ts';
import { history } from './measurements/history.ts';
import { hook } from './measurements/hook.ts';
import { intake } from './measurements/intake.ts';
import { latency } from './measurements/latency.ts';
import { memoryHidden, memoryVisible } from './measurements/memory.ts';
import { overload } from './measurements/overload.ts';
import { roundTrip } from './measurements/roundTrip.ts';
import { size } from './measurements/size.ts';
import { stored } from './measurements/stored.ts';
import { withBrowser } from './support/browser.ts';
import { type Figure, type Measurement, tabulate } from './support/figures.ts';

const MEASUREMENTS = new Map<string, Measurement>([
  ['bus', bus],
  ['round-trip', roundTrip],
  ['connections', connections],
  ['stored', stored],
  ['latency', latency],
  ['daemon', daemon],
  ['intake', intake],
  ['overload', overload],
  ['big-fleet', bigFleet],
  ['growth', growth],
  ['memory', memoryVisible],
  ['memory-hidden', memoryHidden],
  ['history', history],
  ['graph', graph],
  ['chio', chio],
  ['hook', hook],
  ['size', size],
]);

const NAMES = [...MEASUREMENTS.keys()];

const USAGE = `Usage: npm run bench -- [--only <name>]... [--repeats <n>] [--postgres] [--smoke] [--daemon <url>]

  --only <name>   ${NAMES.join(', ')}
  --repeats <n>   How often to run each measurement, from 1 to 99. Default: 3
  --postgres      Run bus, round-trip, connections and stored on PostgreSQL, and not on SQLite
  --smoke         Use tiny sizes, to see that a measurement works. Its figures mean nothing
  --daemon <url>  A real Swarm daemon on this machine, whose own page is measured beside ours.
                  It is sent 50,000 events a repeat, so give it a scratch SWARM_HOME.`;

const optionsSchema = v.object({
  only: v.optional(v.array(v.picklist(NAMES, 'There is no such measurement.')), NAMES),
  repeats: v.pipe(
    v.optional(v.string(), '3'),
    v.regex(/^[1-9]\d?$/, '--repeats takes a number from 1 to 99.'),
    v.transform(Number),
  ),
  postgres: v.optional(v.boolean(), false),
  daemon: v.optional(
    v.pipe(
      v.string(),
      v.regex(/^http:\/\/127\.0\.0\.1:\d+\/?$/, '--daemon takes http://127.0.0.1:<port>.'),
    ),
  ),
});

function readOptions(): v.InferOutput<typeof optionsSchema> {
  try {
    const { values } = parseArgs({
      options: {
        only: { type: 'string', multiple: true },
        repeats: { type: 'string' },
        postgres: { type: 'boolean' },
        smoke: { type: 'boolean' },
        daemon: { type: 'string' },
      },
    });

    return v.parse(optionsSchema, values);
  } catch (error) {
    console.error(`${error instanceof Error ? error.message : error}\n\n${USAGE}`);
    process.exit(2);
  }
}

async function describeMachine(): Promise<string> {
  const version = await withBrowser(async ({ browser }) => browser.version());
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;

  return `${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}, Chromium ${version}`;
}

const options = readOptions();

buildIfNeeded();
console.log(await describeMachine());

for (const [name, measure] of MEASUREMENTS) {
  if (!options.only.includes(name)) continue;

  if (measure === daemon && options.daemon === undefined) {
    console.log('\ndaemon: skipped. It needs --daemon <url>.');
    continue;
  }

  const runs: Figure[][] = [];
  console.log(`\n${name}: median of ${options.repeats}`);

  while (runs.length < options.repeats)
    runs.push(await measure({ daemonUrl: options.daemon, onPostgres: options.postgres }));
  console.log(tabulate(runs));
}
