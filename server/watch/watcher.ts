import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import type { Config } from '../../src/model/config.ts';
import type { Credential } from '../../src/model/source.ts';
import { handoverRequestSchema } from '../../src/model/watch.ts';
import { refuse } from '../access/httpError.ts';
import type { Backends } from '../backends.ts';
import type { Environment } from '../environment.ts';
import type { Options } from '../settings/options.ts';
import { checkBusAccess } from './busAccess.ts';
import { BusWatch } from './busWatch.ts';
import { JournalFile } from './journalFile.ts';
import type { ProxyEndpoint } from './listener.ts';

const HandoverBody = v.pipe(v.string(), v.parseJson(), handoverRequestSchema);

export interface WatcherParts {
  options: Options;
  backends: Backends;
  /** The page's configuration. */
  config: Config;
  env: Environment;
  log(line: string): void;
}

/** All that the server does while nobody has a page open. */
export class Watcher {
  readonly #parts: WatcherParts;
  readonly #bus: BusWatch | undefined;
  readonly #closers: { close(): void }[] = [];

  constructor(parts: WatcherParts) {
    const { config, log } = parts;
    this.#parts = parts;

    if (config.graymatter?.watch) {
      const ownConfig = { ...config, graymatter: { ...config.graymatter, watch: undefined } };
      this.#bus = new BusWatch(ownConfig, journalFor(parts), log);
    }
  }

  /** Hands the kept threads to a page, once the bus has accepted that page's own credentials. */
  addRoute(app: FastifyInstance): void {
    const { options, backends, config } = this.#parts;
    const [watch, bus, settings] = [this.#bus, backends.bus, config.graymatter];
    if (!watch || !bus || !settings) return;

    app.post(`${options.base}${settings.watch}`, async (request, reply) => {
      const credentials = v.safeParse(HandoverBody, String(request.body));
      if (!credentials.success) return refuse(reply, { status: 400, error: 'Expected JSON.' });

      const handover = await watch.handover();
      if (handover.entries.length === 0) return handover;

      const refusal = await checkBusAccess(bus.stomp, credentials.output, settings.tokenInQuery);
      return refusal ? refuse(reply, refusal) : handover;
    });
  }

  async start(doorway: ProxyEndpoint): Promise<void> {
    if (this.#bus) {
      this.#bus.restore();
      this.#bus.connect(doorway, ownCredential(this.#parts));
      this.#closers.push(this.#bus.listener);

      await this.#bus.settle();
    }
  }

  close(): void {
    for (const closer of this.#closers.splice(0)) closer.close();
  }
}

/** One file for each bus, and for each held clock, whose times belong in no other. */
function journalFor({ options, backends: { bus } }: WatcherParts): JournalFile | undefined {
  if (!bus || bus.isSimulated) return undefined;

  const digest = createHash('sha256')
    .update(`${bus.name} ${options.now ?? ''}`)
    .digest('hex');
  return new JournalFile(join(options.dataDir, `journal-${digest.slice(0, 12)}.jsonl`), bus.name);
}

function ownCredential({ backends: { bus }, env }: WatcherParts): Credential | null {
  // The demo's bus lets anyone listen, and has no business with a real credential.
  if (bus?.isSimulated) return null;

  const [username, secret] = bus?.restUrl
    ? ['swarmdeck', env.SWARMDECK_GRAYMATTER_TOKEN?.trim()]
    : [env.SWARMDECK_BROKER_LOGIN, env.SWARMDECK_BROKER_PASSCODE];

  if (!username || !secret) return null;
  return { identity: { username, displayName: username, principalId: null, roles: [] }, secret };
}
