import { createHash, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import * as v from 'valibot';
import type { AccessKey } from '../../src/model/people.ts';
import { readOrCreate } from '../privateFile.ts';
import { UserError } from '../userError.ts';
import { newSecret } from './secrets.ts';

export const KEYS_FILE = 'keys.json';

const Key = v.pipe(v.string(), v.regex(/^[\w-]{16,}$/));
export const KeyFile = v.object({ version: v.literal(1), full: Key, readOnly: Key });

export type AccessKeys = v.InferOutput<typeof KeyFile>;

export function createKeys(): AccessKeys {
  return { version: 1, full: newSecret(), readOnly: newSecret() };
}

/** The keys kept in `dataDir`, made on first use, so that bookmarks outlive a restart. */
export async function loadKeys(dataDir: string): Promise<AccessKeys> {
  const file = join(dataDir, KEYS_FILE);

  const text = await readOrCreate(file, () => `${JSON.stringify(createKeys(), null, 2)}\n`);
  const keys = v.safeParse(v.pipe(v.string(), v.parseJson(), KeyFile), text);
  if (keys.success) return keys.output;

  throw new UserError(
    `${file} is damaged, or from a newer Swarmdeck. Delete it to get new access keys.`,
    1,
  );
}

export function accessFor(candidate: string, keys: AccessKeys): AccessKey | undefined {
  if (isSameSecret(candidate, keys.full)) return 'full';
  return isSameSecret(candidate, keys.readOnly) ? 'read-only' : undefined;
}

function isSameSecret(left: string, right: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(left), digest(right));
}
