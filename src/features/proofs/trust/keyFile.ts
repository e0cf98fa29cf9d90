import * as v from 'valibot';
import { KEY_ROLES } from '../../../chio/keys.ts';

export const KEY_FILE_FORMAT = 'swarmdeck.trusted-keys';

/** Version 2 adds the `bundle` role, which a reader of version 1 would refuse. */
export const KEY_FILE_VERSION = 2;

const namedKey = v.object({
  role: v.picklist(KEY_ROLES),
  key: v.string(),
  name: v.string(),
});

/** A stored format: the same in this browser's storage and in an exported file. */
export const keyFileSchema = v.object({
  format: v.literal(KEY_FILE_FORMAT),
  version: v.picklist([1, KEY_FILE_VERSION]),
  keys: v.array(namedKey),
});

export type NamedKey = v.InferOutput<typeof namedKey>;

/** In the lowest version that can hold these keys. */
export function keyFileOf(keys: NamedKey[]): v.InferOutput<typeof keyFileSchema> {
  const version = keys.some(({ role }) => role === 'bundle') ? KEY_FILE_VERSION : 1;
  return { format: KEY_FILE_FORMAT, version, keys };
}

/** A key that is already there keeps its name, unless it comes with a new one. */
export function withKeys(keys: NamedKey[], added: NamedKey[]): NamedKey[] {
  const all = new Map<string, NamedKey>();

  for (const entry of [...keys, ...added]) {
    const id = `${entry.role} ${entry.key}`;
    all.set(id, { ...entry, name: entry.name || (all.get(id)?.name ?? '') });
  }
  return [...all.values()];
}
