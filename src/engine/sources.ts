import type { Config } from '../model/config.ts';
import type { SourceId } from '../model/item.ts';
import type { Source } from '../model/source.ts';

export interface Registration {
  id: SourceId;
  name: (config: Config) => string;
  /** Names the configured backend, or is undefined when there is none. */
  backend: (config: Config) => string | undefined;
  /** An account to sign in with unasked. Only the demo has one. */
  account?: (config: Config) => { username: string; password: string } | undefined;
  /** A protocol's code is fetched only when it is used. */
  load: () => Promise<Source>;
}

export const SOURCES: Registration[] = [
  {
    id: 'graymatter',
    name: (config) => (config.graymatter?.profile === 'broker' ? 'Broker' : 'GrayMatter'),
    backend: (config) => config.graymatter?.backend,
    account: (config) => config.graymatter?.demoSignIn,
    load: async () => (await import('../sources/graymatter/index.ts')).graymatter,
  },
  {
    id: 'swarmd',
    name: () => 'Swarm daemon',
    backend: (config) => config.swarmd?.backend,
    load: async () => (await import('../sources/swarmd/index.ts')).swarmd,
  },
  {
    id: 'didactyl',
    name: () => 'Nostr',
    backend: (config) => config.didactyl.relays.toSorted().join(' ') || undefined,
    load: async () => (await import('../sources/didactyl/index.ts')).didactyl,
  },
];
