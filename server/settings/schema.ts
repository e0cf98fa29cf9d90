import * as v from 'valibot';
import { guardrailsSchema, text as Text } from '../../src/model/config.ts';
import { HttpUrl, repeatable } from '../../src/sources/kit/settings.ts';
import { retentionSchema } from '../bus/log/retention.ts';
import { NOTIFY_EVENTS } from '../notify/events.ts';
import { sourceSettings } from '../sources.ts';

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

/** The message quotes nothing, since the address may hold a password. */
const DatabaseUrl = v.pipe(
  Text,
  v.check(
    (url) => /^postgres(ql)?:\/\//.test(url) && URL.canParse(url),
    'Expected an address such as postgres://user@host/name, with any / ? or # in a password percent-encoded',
  ),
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

/** The options, as flags and the config file both give them. Defaults come after they are merged. */
export const settingsSchema = v.partial(
  v.strictObject({
    demo: v.boolean(),
    ...sourceSettings,
    witnessKey: repeatable(Text),
    rootKey: repeatable(Text),
    bundleKey: repeatable(Text),
    port: Port,
    host: Text,
    base: Base,
    publicUrl: HttpUrl,
    readOnly: v.boolean(),
    dataDir: Text,
    database: DatabaseUrl,
    logFormat: v.picklist(['text', 'json'], 'Expected text or json'),
    now: Time,
    guardrails: guardrailsSchema,
    watch: v.boolean(),
    retention: retentionSchema,
    notifyUrl: HttpUrl,
    pushOrigins: v.array(HttpUrl),
    notifyEvents: v.array(v.picklist(NOTIFY_EVENTS, `Expected one of ${NOTIFY_EVENTS.join(', ')}`)),
  }),
);

/** As a user writes them. */
export type SettingsInput = v.InferInput<typeof settingsSchema>;
export type Settings = v.InferOutput<typeof settingsSchema>;
