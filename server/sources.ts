import { didactyl, didactylSettings } from '../src/sources/didactyl/server.ts';
import { graymatter, graymatterSettings } from '../src/sources/graymatter/server.ts';
import { swarmd, swarmdSettings } from '../src/sources/swarmd/server.ts';

export type { Flag } from '../src/sources/kit/server.ts';

export const SOURCES = [graymatter, swarmd, didactyl];

export const sourceSettings = { ...graymatterSettings, ...swarmdSettings, ...didactylSettings };
