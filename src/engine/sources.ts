import type { RecordSource } from '../decisions/decision.ts';
import type { Config, SourceDeclaration } from '../model/config.ts';
import type { SourceId } from '../model/item.ts';
import type { Source } from '../model/source.ts';
import { didactyl } from '../sources/didactyl/config.ts';
import { graymatter } from '../sources/graymatter/config.ts';
import { swarmd } from '../sources/swarmd/config.ts';

export interface Registration extends Omit<SourceDeclaration, 'recorded'> {
  id: SourceId;
  /** A protocol's code is fetched only when it is used. `live` is absent for a look at the past. */
  load: (live?: Config) => Promise<Source>;
}

export const SOURCES: (Registration & SourceDeclaration)[] = [
  {
    ...graymatter,
    id: 'graymatter',
    load: (live) => recorded('graymatter', loadBus(live)),
  },
  {
    ...swarmd,
    id: 'swarmd',
    load: () =>
      recorded(
        'swarmd',
        import('../sources/swarmd/index.ts').then(({ swarmd }) => swarmd),
      ),
  },
  {
    ...didactyl,
    id: 'didactyl',
    load: async () => (await import('../sources/didactyl/index.ts')).didactyl,
  },
];

async function loadBus(live: Config | undefined): Promise<Source> {
  if (live?.graymatter?.log)
    return (await import('../sources/graymatter/withServer.ts')).graymatter;
  return (await import('../sources/graymatter/index.ts')).graymatter;
}

async function recorded(id: RecordSource, loading: Promise<Source>): Promise<Source> {
  const [kit, source] = await Promise.all([import('../sources/kit/recorded/index.ts'), loading]);
  return kit.withRecords(id, source);
}
