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
    load: (live) =>
      recorded(
        'graymatter',
        live?.graymatter?.log
          ? import('../sources/graymatter/withServer.ts')
          : import('../sources/graymatter/index.ts'),
      ),
  },
  {
    ...swarmd,
    id: 'swarmd',
    load: () => recorded('swarmd', import('../sources/swarmd/index.ts')),
  },
  {
    ...didactyl,
    id: 'didactyl',
    load: async () => (await import('../sources/didactyl/index.ts')).didactyl,
  },
];

async function recorded<Id extends RecordSource>(
  id: Id,
  loading: Promise<Record<Id, Source>>,
): Promise<Source> {
  const [kit, module] = await Promise.all([import('../sources/kit/recorded/index.ts'), loading]);
  return kit.withRecords(id, module[id]);
}
