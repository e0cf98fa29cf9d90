import * as v from 'valibot';
import { commonConfig } from '../model/config.ts';
import { didactylSchema } from './didactyl/config.ts';
import { busSchema } from './graymatter/config.ts';
import { daemonSchema } from './swarmd/config.ts';

const sourceConfigs = v.object({
  graymatter: v.optional(busSchema),
  swarmd: v.optional(daemonSchema),
  didactyl: v.optional(didactylSchema, {}),
});

export const SOURCE_IDS = v.keyof(sourceConfigs).options;

/** The page's `config.json`. A source is used when its key is present. */
export const configSchema = v.strictObject({ ...commonConfig, ...sourceConfigs.entries });

export type ConfigFile = v.InferInput<typeof configSchema>;
