import * as v from 'valibot';
import { UserError } from '../userError.ts';
import { type Settings, settingsSchema } from './schema.ts';

const KNOWN_KEYS = new Map([
  ['', Object.keys(settingsSchema.entries)],
  ...Object.entries(settingsSchema.entries).flatMap(([key, { wrapped }]): [string, string[]][] =>
    'entries' in wrapped ? [[key, Object.keys(wrapped.entries)]] : [],
  ),
]);

/** Parses settings, or names each fault in them. `locate` says where the user wrote a key. */
export function checkSettings(input: unknown, locate: (path: string) => string): Settings {
  const result = v.safeParse(settingsSchema, input, { abortPipeEarly: true });
  if (result.success) return result.output;

  const faults = result.issues.map((issue) => {
    const path = v.getDotPath(issue) ?? '';
    return `${locate(path)}: ${issue.expected === 'never' ? unknownKey(path) : issue.message}.`;
  });

  throw new UserError(faults.join('\n'));
}

function unknownKey(path: string): string {
  const keys = path.split('.');
  const key = keys.pop() ?? '';
  const known = KNOWN_KEYS.get(keys.join('.'));
  if (!known) return 'No such setting';

  const stem = (name: string): string => name.toLowerCase().replace(/[^a-z]|s$/g, '');
  const likely = known.find((name) => stem(name) === stem(key));

  return likely
    ? `No such setting. It is spelt "${likely}"`
    : `No such setting. The settings here are ${known.join(', ')}`;
}
