import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { errorCode, errorMessage, UserError } from '../userError.ts';

export type Access = 'full' | 'read-only';

const KEY_BYTES = 24;

const Key = v.pipe(v.string(), v.regex(/^[\w-]{16,}$/));
const KeyFile = v.object({ version: v.literal(1), full: Key, readOnly: Key });

export type AccessKeys = v.InferOutput<typeof KeyFile>;

export function createKeys(): AccessKeys {
  const createKey = (): string => randomBytes(KEY_BYTES).toString('hex');
  return { version: 1, full: createKey(), readOnly: createKey() };
}

/** The keys kept in `dataDir`, made on first use, so that bookmarks outlive a restart. */
export async function loadKeys(dataDir: string): Promise<AccessKeys> {
  const file = join(dataDir, 'keys.json');

  const text = await readOrCreate(file, dataDir).catch((error: unknown) => {
    throw new UserError(
      `Cannot keep the access keys in ${dataDir} (${errorMessage(error)}). Choose another folder with --data-dir.`,
      1,
    );
  });

  const keys = v.safeParse(v.pipe(v.string(), v.parseJson(), KeyFile), text);
  if (keys.success) return keys.output;

  throw new UserError(
    `${file} is damaged, or from a newer Swarmdeck. Delete it to get new access keys.`,
    1,
  );
}

export function accessFor(candidate: string, keys: AccessKeys): Access | undefined {
  if (isSameSecret(candidate, keys.full)) return 'full';
  return isSameSecret(candidate, keys.readOnly) ? 'read-only' : undefined;
}

async function readOrCreate(file: string, dataDir: string): Promise<string> {
  try {
    return await readFile(file, 'utf8');
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }

  // A hard link is atomic and never replaces a file, so servers that start together agree.
  const draft = `${file}.${randomBytes(4).toString('hex')}`;
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await writeFile(draft, `${JSON.stringify(createKeys(), null, 2)}\n`, { mode: 0o600 });

  try {
    await link(draft, file);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    await rm(draft);
  }

  return readFile(file, 'utf8');
}

function isSameSecret(left: string, right: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(left), digest(right));
}
