import { randomBytes } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { errorCode, errorMessage, UserError } from './userError.ts';

/** A file in the data folder that only its owner can read. It is made on first use. */
export async function readOrCreate(file: string, content: () => string): Promise<string> {
  try {
    return await readFile(file, 'utf8').catch(async (error: unknown) => {
      if (errorCode(error) !== 'ENOENT') throw error;

      await create(file, content());
      return readFile(file, 'utf8');
    });
  } catch (error) {
    throw new UserError(
      `Cannot keep the keys in ${dirname(file)} (${errorMessage(error)}). Choose another folder with --data-dir.`,
      1,
    );
  }
}

/** A link appears whole and never replaces a file, so servers that start together agree. */
async function create(file: string, content: string): Promise<void> {
  const draft = `${file}.${randomBytes(4).toString('hex')}`;

  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(draft, content, { mode: 0o600, flush: true });

  try {
    await link(draft, file);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    await rm(draft);
  }
}
