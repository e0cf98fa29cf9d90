import * as v from 'valibot';
import { didactylSchema, guardrailsSchema } from '../../src/model/config.ts';
import {
  type Parsed,
  parseKey,
  parseNoteId,
} from '../../src/sources/didactyl/nostr/identifiers.ts';

const Text = v.pipe(v.string(), v.trim(), v.nonEmpty('Expected some text'));

function urlOf(protocols: string[], example: string): v.GenericSchema<string> {
  return v.pipe(
    Text,
    v.check(
      (text) => protocols.includes(URL.parse(text)?.protocol ?? ''),
      `Expected an address such as ${example}`,
    ),
    v.check((text) => {
      const url = URL.parse(text);
      return !url?.username && !url?.password;
    }, 'An address must not hold a user name or password; credentials come from the environment'),
  );
}

export const HttpUrl = urlOf(['http:', 'https:'], 'https://example.com');
const SocketUrl = urlOf(['ws:', 'wss:'], 'wss://example.com/ws');

/** People copy a backend's address from its API documentation, `/v1` and all. */
const BackendUrl = v.pipe(
  HttpUrl,
  v.transform((text) => new URL(text)),
  v.transform((url) => url.origin + url.pathname.replace(/(\/v1)?\/*$/, '')),
);

/** What a flag may repeat, the file may give as a list or as one value. */
function repeatable(item: v.GenericSchema<string>): v.GenericSchema<unknown, string[]> {
  return v.pipe(
    v.unknown(),
    v.transform((value) => (Array.isArray(value) ? value : [value])),
    v.array(item),
  );
}

const PORT_RULE = 'Expected a whole number from 0 to 65535';

const Port = v.pipe(
  v.union([v.number(), Text], PORT_RULE),
  v.transform(String),
  v.regex(/^\d+$/, PORT_RULE),
  v.transform(Number),
  v.maxValue(65_535, PORT_RULE),
);

export const Base = v.pipe(
  v.string(),
  v.transform((path) => path.trim().split('/').filter(Boolean)),
  v.everyItem(
    (segment) => /^[\w~-][\w.~-]*$/.test(segment),
    'Expected a path of letters, digits and . _ ~ - such as /tools/swarmdeck/',
  ),
  v.transform((segments) => `/${segments.map((segment) => `${segment}/`).join('')}`),
);

const TIME_RULE =
  'Expected milliseconds, or an ISO time with its zone such as 2026-05-01T12:00:00Z';

const Time = v.pipe(
  v.union([v.number(), Text], TIME_RULE),
  v.transform(String),
  v.regex(/^\d+$|^\d{4}-\d\d-\d\d([T ][\d:.]+(Z|[+-]\d\d:?\d\d))?$/, TIME_RULE),
  // `Date` would roll 30 February over into March.
  v.check((text) => !text.includes('-') || isCalendarDay(text.slice(0, 10)), TIME_RULE),
  v.transform((text) => new Date(/^\d+$/.test(text) ? Number(text) : text).getTime()),
  v.number(TIME_RULE),
);

function isCalendarDay(day: string): boolean {
  return new Date(day).toJSON()?.startsWith(day) ?? false;
}

/** Checked here, or a secret key that was pasted by mistake would be served to every page. */
function nostrName(parse: (text: string) => Parsed): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.rawCheck(({ dataset, addIssue }) => {
      const parsed = dataset.typed ? parse(dataset.value) : undefined;
      if (parsed?.ok === false) addIssue({ message: parsed.reason.replace(/\.$/, '') });
    }),
  );
}

const NostrKey = nostrName(parseKey);
const NostrKeys = v.optional(repeatable(NostrKey), []);

/** Past the safe integers, a number has lost digits by the time it is read. */
const KnownAnswer = v.pipe(
  v.union([v.string(), v.pipe(v.number(), v.safeInteger('Expected this answer in quotes'))]),
  v.transform(String),
);

const RoutePath = v.pipe(Text, v.regex(/^[\w-]+(\/[\w-]+)*$/, 'Expected a path such as v1/a/b'));

const GraymatterSettings = v.strictObject({
  url: v.optional(BackendUrl),
  tokenInQuery: v.optional(v.boolean()),
  approvalListPath: v.optional(RoutePath),
  approvalRejectVerb: v.optional(RoutePath),
});

const GraymatterAddress = v.pipe(
  BackendUrl,
  v.transform((url): v.InferOutput<typeof GraymatterSettings> => ({ url })),
);

/** The options, as flags and the config file both give them. Defaults come after they are merged. */
export const settingsSchema = v.partial(
  v.strictObject({
    demo: v.boolean(),
    graymatter: v.lazy((input) =>
      typeof input === 'string' ? GraymatterAddress : GraymatterSettings,
    ),
    broker: repeatable(SocketUrl),
    swarmd: BackendUrl,
    relay: repeatable(SocketUrl),
    witnessKey: repeatable(Text),
    rootKey: repeatable(Text),
    port: Port,
    host: Text,
    base: Base,
    publicUrl: HttpUrl,
    readOnly: v.boolean(),
    dataDir: Text,
    now: Time,
    guardrails: guardrailsSchema,
    didactyl: v.strictObject({
      ...didactylSchema.entries,
      relays: v.optional(repeatable(SocketUrl), []),
      admins: NostrKeys,
      queens: NostrKeys,
      trusted: NostrKeys,
      roster: NostrKeys,
      viewer: v.optional(NostrKey),
      answers: v.optional(v.record(nostrName(parseNoteId), KnownAnswer), {}),
    }),
    watch: v.boolean(),
    notifyUrl: HttpUrl,
  }),
);

/** As a user writes them. */
export type SettingsInput = v.InferInput<typeof settingsSchema>;
export type Settings = v.InferOutput<typeof settingsSchema>;
