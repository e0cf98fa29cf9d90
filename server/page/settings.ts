import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '../../src/model/config.ts';
import { digestOf } from '../../src/protocol/digest.ts';
import type { Person } from '../access/caller.ts';

export interface PageSettings {
  /** One person's `config.json`. */
  configFor(person: Person): Config;
  /** Changes with anything that an open page would have to load itself again for. */
  nameFor(person: Person): string;
}

export async function pageSettings(
  config: () => Config,
  pageFolder: string,
): Promise<PageSettings> {
  // It names each script by a hash of its content. In development there is no such file.
  const build = await readFile(join(pageFolder, 'index.html'), 'utf8').catch(() => '');
  const nameFor = ({ name, role }: Person): string =>
    digestOf([build, config(), name, role]).slice(0, 16);

  return {
    nameFor,

    configFor: (person) => ({
      ...config(),
      readOnly: person.role === 'viewer',
      server: { settings: nameFor(person), person: { name: person.name, role: person.role } },
    }),
  };
}
