import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorMessage, UserError } from '../../server/userError.ts';
import { PASSPORT } from '../../src/chio/envelope/layout.ts';
import type { InputFile } from '../../src/chio/intake/findBundles.ts';
import { LIMITS } from '../../src/chio/intake/limits.ts';
import { isSystemFile } from '../../src/chio/intake/systemFiles.ts';

/** The files that a path stands for, and the folder that their own paths start from. */
export function filesAt(path: string): { offered: InputFile[]; folder: string } {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return { offered: walk(path), folder: path };

    const folder = dirname(path);
    const name = basename(path);
    if (name === PASSPORT) return filesAt(basename(folder) === 'roots' ? dirname(folder) : folder);

    return { offered: [offer(folder, name, stats.size)], folder };
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(errorMessage(error), 1);
  }
}

function offer(folder: string, path: string, size: number): InputFile {
  return { path, size, read: async () => readFileSync(join(folder, path)) };
}

/** Stops just past the limit on files, which intake then reports. */
function walk(top: string): InputFile[] {
  const offered: InputFile[] = [];
  const folders = [''];

  for (const folder of folders) {
    for (const entry of readdirSync(join(top, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (isSystemFile(path)) continue;
      if (offered.length > LIMITS.files) return offered;

      // A link to a file is followed. A link to a folder could loop, so it is not.
      const stats = statSync(join(top, path), { throwIfNoEntry: false });
      if (entry.isDirectory()) folders.push(`${path}/`);
      else if (stats?.isFile()) offered.push(offer(top, path, stats.size));
    }
  }

  return offered;
}
