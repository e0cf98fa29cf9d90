import * as v from 'valibot';
import { ROLES } from './people.ts';

export const text = v.pipe(v.string(), v.trim(), v.nonEmpty('Expected some text'));
export const texts = v.array(text);

/** With more, a receipt that holds each passkey's signature would not fit in a frame on a bus. */
const MAX_APPROVALS = 10;

const APPROVALS = `Expected a whole number from 1 to ${MAX_APPROVALS}`;

const environmentSchema = v.strictObject({
  approvals: v.optional(
    v.pipe(
      v.number(APPROVALS),
      v.integer(APPROVALS),
      v.minValue(1, APPROVALS),
      v.maxValue(MAX_APPROVALS, APPROVALS),
    ),
    1,
  ),
  approvers: v.optional(texts, []),
  passkey: v.optional(v.boolean(), false),
  selfApproval: v.optional(v.boolean()),
});

const environmentsSchema = v.pipe(
  v.record(text, environmentSchema),
  v.check((entries) => {
    const names = Object.keys(entries).map((name) => name.toLowerCase());
    return new Set(names).size === names.length;
  }, 'Two environments differ only in case'),
);

export const guardrailsSchema = v.strictObject({
  productionRole: v.optional(text, 'ROLE_ADMIN'),
  releaseOwners: v.optional(texts, []),
  nonProduction: v.optional(texts, ['loki', 'qa', 'staging', 'dev', 'test']),
  neverProduction: v.optional(texts, ['valklaw']),
  allowedTargets: v.optional(v.record(text, texts), { valklaw: ['loki.valkyrlabs.com'] }),
  environments: v.optional(environmentsSchema, {}),
  requireProof: v.optional(v.boolean(), false),
  trustedConsoles: v.optional(
    v.array(
      v.pipe(
        text,
        v.regex(/^[\w-]{43}$/, 'Expected the "x" of a key in that server’s .well-known/jwks.json'),
      ),
    ),
    [],
  ),
});

/** How to connect an agent to this server. It is given only while the demo plays. */
const connectSchema = v.strictObject({
  command: v.picklist(['swarmdeck', 'npx swarmdeck', 'npm start --']),
  packageFolder: v.string(),
  /** Absent if it is the default one. */
  dataDir: v.optional(v.string()),
  /** Whether the demo gives way to the first agent. Under `--demo` it plays on. */
  isFirstRun: v.optional(v.boolean()),
});

export type ConnectHelp = v.InferOutput<typeof connectSchema>;

/** The keys of the page's `config.json` that belong to no source. */
export const commonConfig = {
  demo: v.optional(v.boolean(), false),
  connect: v.optional(connectSchema),
  readOnly: v.optional(v.boolean(), false),
  /** Holds the clock at this time. */
  now: v.optional(v.number()),
  /** Absent where the page is served as static files. */
  server: v.optional(
    v.strictObject({
      /** Changes with the server's settings and build. */
      settings: v.string(),
      person: v.strictObject({
        name: v.string(),
        role: v.picklist(ROLES),
      }),
    }),
  ),
  guardrails: v.optional(guardrailsSchema, {}),
  witnessKeys: v.optional(texts, []),
  rootKeys: v.optional(texts, []),
  bundleKeys: v.optional(texts, []),
};

/** Each source adds its own key to this, in its `config.ts`. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be added to
export interface SourceConfigs {}

export type Config = v.InferOutput<v.ObjectSchema<typeof commonConfig, undefined>> & SourceConfigs;
export type Guardrails = v.InferOutput<typeof guardrailsSchema>;

/** What the page knows of a source before it loads the source's code. */
export interface SourceDeclaration {
  name: (config: Config) => string;
  /** Names the configured backend, or is undefined when there is none. */
  backend: (config: Config) => string | undefined;
  /** The part of its config that a recording keeps: what reducers read, and no account. */
  recorded: v.GenericSchema;
}
