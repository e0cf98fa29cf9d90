import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../../src/model/config.ts';
import type { Credential } from '../../src/model/source.ts';
import type { Backends } from '../backends.ts';
import type { RequestStore } from '../decisions/store.ts';
import type { Environment } from '../environment.ts';
import type { Parts } from '../parts.ts';
import type { Options } from '../settings/options.ts';
import { named } from './answer.ts';
import { BuiltInBus } from './builtIn/builtInBus.ts';
import type { EventBus } from './eventBus.ts';
import { EventLog } from './log/log.ts';
import { DEFAULT_RETENTION, dropOriginals, prune } from './log/retention.ts';
import { RENEW_EVERY_MS } from './outside/listener.ts';
import { OutsideBus } from './outside/outsideBus.ts';
import { SearchIndexer, SUMMARIZE_EVERY_MS } from './search/indexer.ts';

export interface BusParts {
  options: Options;
  backends: Backends;
  config: Config;
  store: RequestStore;
  env: Environment;
}

const PRUNE_EVERY_MS = 1000;
const GRAPH_EVERY_MS = 2000;

/** The demo's log is in memory. */
const DEMO_MAX_BYTES = 32 * 2 ** 20;

/** Longer than a bus that is up can take to answer. After that the server starts without it. */
const PATIENCE_MS = 30_000;

export async function openBus(given: BusParts, parts: Parts): Promise<EventBus | undefined> {
  const { options, backends, config, store } = given;
  if (backends.bus === undefined) return undefined;

  const { database, now } = store.deps;
  const log = parts.add(await EventLog.open(store, options.now !== undefined));
  const { retention = DEFAULT_RETENTION } = options;
  const limits = backends.demo ? { ...retention, maxBytes: DEMO_MAX_BYTES } : retention;

  parts.repeat(PRUNE_EVERY_MS, async () => {
    await prune(database, log.id, limits, now());
    await dropOriginals(database, log.id, now());
  });

  const indexer = new SearchIndexer(database, log, store.deps.guardrails);

  parts.repeat(SUMMARIZE_EVERY_MS, () => indexer.catchUp());
  parts.add(indexer);

  const { stomp } = backends.bus;

  if (stomp === undefined) {
    const bus = new BuiltInBus(log, store.deps);

    parts.repeat(PRUNE_EVERY_MS, () => bus.deliveries.dropExpired());
    parts.repeat(GRAPH_EVERY_MS, () => bus.graph.publish());

    return bus;
  }

  return new OutsideBus({
    upstream: { stomp, config },
    credential: ownCredential(given),
    listens: options.watch !== false,
    log,
    store,
  });
}

/** Resolves once the server is subscribed, or knows that the bus is down or refuses it. */
export async function startListening(
  bus: EventBus | undefined,
  print: (line: string) => void,
  parts: Parts,
): Promise<void> {
  if (!(bus instanceof OutsideBus) || bus.listener === undefined) return;

  const listener = parts.add(bus.listener);
  const settled = new AbortController();
  let printed = '';

  listener.onStatus(() => {
    const { state, problems } = listener.status;
    if (state === 'connecting') return;

    const lead = state === 'live' ? 'Listening to the bus.' : 'Not listening to the bus.';
    const line = `${lead} ${bus.aloneBecause() ?? problems[0]?.cause ?? ''}`.trim();

    if (line !== printed) print(line);
    printed = line;
    settled.abort();
  });

  parts.repeat(RENEW_EVERY_MS, () => listener.tick());
  void listener.tick();

  await sleep(PATIENCE_MS, undefined, { signal: settled.signal }).catch(() => {});
}

function ownCredential({ backends: { bus }, env }: BusParts): Credential | null {
  const [username, secret] = bus?.restUrl
    ? ['swarmdeck', env.SWARMDECK_GRAYMATTER_TOKEN?.trim()]
    : [env.SWARMDECK_BROKER_LOGIN, env.SWARMDECK_BROKER_PASSCODE];

  return username && secret ? { identity: named(username), secret } : null;
}
