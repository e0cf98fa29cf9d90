import * as v from 'valibot';
import { type SourceDeclaration, text } from '../../model/config.ts';

export const daemonSchema = v.strictObject({
  backend: v.optional(text, 'default'),
  rest: v.optional(text, 'proxy/swarmd/'),
});

declare module '../../model/config.ts' {
  interface SourceConfigs {
    swarmd?: v.InferOutput<typeof daemonSchema>;
  }
}

export const swarmd: SourceDeclaration = {
  name: () => 'Swarm daemon',
  backend: (config) => config.swarmd?.backend,
  recorded: v.optional(v.object({})),
};
