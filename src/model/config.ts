import * as v from 'valibot';

const text = v.pipe(v.string(), v.trim(), v.nonEmpty('Expected some text'));
const texts = v.array(text);

export const guardrailsSchema = v.strictObject({
  productionRole: v.optional(text, 'ROLE_ADMIN'),
  releaseOwners: v.optional(texts, []),
  nonProduction: v.optional(texts, ['loki', 'qa', 'staging', 'dev', 'test']),
  neverProduction: v.optional(texts, ['valklaw']),
  allowedTargets: v.optional(v.record(text, texts), { valklaw: ['loki.valkyrlabs.com'] }),
  requireProof: v.optional(v.boolean(), false),
});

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

/** Addresses are relative to the page's base, unless they are whole URLs. */
const busSchema = v.strictObject({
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

const daemonSchema = v.strictObject({
  backend: v.optional(text, 'default'),
  rest: v.optional(text, 'proxy/swarmd/'),
});

/** The page's `config.json`. A source is used when its key is present. */
export const configSchema = v.strictObject({
  demo: v.optional(v.boolean(), false),
  readOnly: v.optional(v.boolean(), false),
  /** Holds the clock at this time. */
  now: v.optional(v.number()),
  graymatter: v.optional(busSchema),
  swarmd: v.optional(daemonSchema),
  didactyl: v.optional(didactylSchema, {}),
  guardrails: v.optional(guardrailsSchema, {}),
  witnessKeys: v.optional(texts, []),
  rootKeys: v.optional(texts, []),
});

export type Config = v.InferOutput<typeof configSchema>;
export type ConfigFile = v.InferInput<typeof configSchema>;
export type Guardrails = v.InferOutput<typeof guardrailsSchema>;
export type BusConfig = v.InferOutput<typeof busSchema>;
export type DidactylConfig = v.InferOutput<typeof didactylSchema>;
