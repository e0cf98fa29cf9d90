import * as v from 'valibot';
import { type SourceDeclaration, text, texts } from '../../model/config.ts';

/** Addresses are relative to the page's base, unless they are whole URLs. */
export const busSchema = v.strictObject({
  /** Names the backend. The browser keeps a separate journal for each name. */
  backend: v.optional(text, 'default'),
  /** A plain broker has no REST and no application handlers. */
  profile: v.optional(v.picklist(['valkyrai', 'broker']), 'valkyrai'),
  /** Sockets to try in turn. By default, the profile's own proxy. */
  sockets: v.optional(texts, []),
  rest: v.optional(text, 'proxy/graymatter/'),
  /** Where the server hands over what its watcher saw. Absent when nothing keeps watch. */
  watch: v.optional(text),
  /** Also put the token in the socket's URL, for servers that read it only there. */
  tokenInQuery: v.optional(v.boolean(), false),
  /** No published route lists or rejects approvals, so these two can be changed. */
  approvalListPath: v.optional(text, 'v1/vaiworkflow/approvals'),
  approvalRejectVerb: v.optional(text, 'reject'),
  /** The demo's own account. A real credential never appears in the configuration. */
  demoSignIn: v.optional(v.strictObject({ username: text, password: text })),
});

export type BusConfig = v.InferOutput<typeof busSchema>;

declare module '../../model/config.ts' {
  interface SourceConfigs {
    graymatter?: BusConfig;
  }
}

export const graymatter: SourceDeclaration = {
  name: (config) => (config.graymatter?.profile === 'broker' ? 'Broker' : 'GrayMatter'),
  backend: (config) => config.graymatter?.backend,
  account: (config) => config.graymatter?.demoSignIn,
  recorded: v.optional(v.object({ profile: v.unwrap(busSchema.entries.profile) })),
};
