import * as v from 'valibot';
import { type SourceDeclaration, text, texts } from '../../model/config.ts';

export const didactylSchema = v.strictObject({
  relays: v.optional(texts, []),
  admins: v.optional(texts, []),
  queens: v.optional(texts, []),
  trusted: v.optional(texts, []),
  roster: v.optional(texts, []),
  viewer: v.optional(text),
  /** Seconds. */
  staleAfter: v.optional(v.pipe(v.number(), v.minValue(1)), 600),
  answers: v.optional(v.record(text, v.string()), {}),
});

export type DidactylConfig = v.InferOutput<typeof didactylSchema>;

declare module '../../model/config.ts' {
  interface SourceConfigs {
    didactyl: DidactylConfig;
  }
}

export const didactyl: SourceDeclaration = {
  name: () => 'Nostr',
  backend: (config) => config.didactyl.relays.toSorted().join(' ') || undefined,
  recorded: v.object(didactylSchema.entries),
};
