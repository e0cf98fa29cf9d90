import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorMessage, UserError } from '../../server/userError.ts';
import { PASSPORT } from '../../src/chio/envelope/layout.ts';
import type { InputFile } from '../../src/chio/intake/bundle.ts';
import { LIMITS } from '../../src/chio/intake/limits.ts';
import { isSystemFile } from '../../src/chio/intake/systemFiles.ts';

/** The files that a path stands for, and the folder that their own paths start from. */
export function filesAt(path: string): { files: InputFile[]; folder: string } {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return { files: walk(path), folder: path };

    const folder = dirname(path);
    const name = basename(path);
    if (name === PASSPORT) return filesAt(basename(folder) === 'roots' ? dirname(folder) : folder);

    return { files: [fileAt(folder, name, stats.size)], folder };
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(errorMessage(error), 1);
  }
}

function fileAt(folder: string, path: string, size: number): InputFile {
  return { path, size, read: async () => readFileSync(join(folder, path)) };
}

/** Stops just past the limit on files, which intake then reports. */
function walk(top: string): InputFile[] {
  const files: InputFile[] = [];
  const folders = [''];

  for (const folder of folders) {
    for (const entry of readdirSync(join(top, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (isSystemFile(path)) continue;
      if (files.length > LIMITS.files) return files;

      if (entry.isDirectory()) folders.push(`${path}/`);
      else files.push(entryAt(top, path, entry));
    }
  }

  return files;
}

/** A link to a file is followed. A link to a folder could loop, so intake reports it instead. */
function entryAt(top: string, path: string, entry: Dirent): InputFile {
  const stats = statSync(join(top, path), { throwIfNoEntry: false });
  if (!stats?.isFile()) return { ...fileAt(top, path, 0), special: 'other' };

  return {
    ...fileAt(top, path, stats.size),
    ...(!entry.isFile() && { special: 'link to a file' }),
  };
}
