import * as v from 'valibot';
import { type SourceDeclaration, text, texts } from '../../model/config.ts';

/** Addresses are relative to the page's base, unless they are whole URLs. */
export const busSchema = v.strictObject({
  /** Names the backend. The browser keeps a separate journal for each name. */
  backend: v.optional(text, 'default'),
  /** A plain broker has no REST and no application handlers. The built-in bus has no sign-in. */
  profile: v.optional(v.picklist(['valkyrai', 'broker', 'built-in']), 'valkyrai'),
  /** Sockets to try in turn. By default, the profile's own proxy. */
  sockets: v.optional(texts, []),
  rest: v.optional(text, 'proxy/graymatter/'),
  /** The socket at which the server gives out its log. Without it the page listens alone. */
  log: v.optional(text),
  /** Why the server does not listen to the bus, and how to change that. */
  aloneBecause: v.optional(text),
  /** RabbitMQ's virtual host. */
  brokerHost: v.optional(text),
  /** Also put the token in the socket's URL, for servers that read it only there. */
  tokenInQuery: v.optional(v.boolean(), false),
  /** No published route lists or rejects approvals, so these two can be changed. */
  approvalListPath: v.optional(text, 'v1/vaiworkflow/approvals'),
  approvalRejectVerb: v.optional(text, 'reject'),
});

export type BusConfig = v.InferOutput<typeof busSchema>;

declare module '../../model/config.ts' {
  interface SourceConfigs {
    graymatter?: BusConfig;
  }
}

const NAMES = { valkyrai: 'GrayMatter', broker: 'Broker', 'built-in': 'Agents' };

export const graymatter: SourceDeclaration = {
  name: (config) => NAMES[config.graymatter?.profile ?? 'valkyrai'],
  backend: (config) => config.graymatter?.backend,
  recorded: v.optional(v.object({ profile: v.unwrap(busSchema.entries.profile) })),
};
