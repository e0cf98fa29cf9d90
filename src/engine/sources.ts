import type { SourceDeclaration } from '../model/config.ts';
import type { SourceId } from '../model/item.ts';
import type { Source } from '../model/source.ts';
import { didactyl } from '../sources/didactyl/config.ts';
import { graymatter } from '../sources/graymatter/config.ts';
import { swarmd } from '../sources/swarmd/config.ts';

export interface Registration extends Omit<SourceDeclaration, 'recorded'> {
  id: SourceId;
  /** A protocol's code is fetched only when it is used. */
  load: () => Promise<Source>;
}

export const SOURCES: (Registration & SourceDeclaration)[] = [
  {
    ...graymatter,
    id: 'graymatter',
    load: async () => (await import('../sources/graymatter/index.ts')).graymatter,
  },
  {
    ...swarmd,
    id: 'swarmd',
    load: async () => (await import('../sources/swarmd/index.ts')).swarmd,
  },
  {
    ...didactyl,
    id: 'didactyl',
    load: async () => (await import('../sources/didactyl/index.ts')).didactyl,
  },
];
