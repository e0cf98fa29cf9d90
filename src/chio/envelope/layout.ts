/** Where a bundle's files are looked for. */

import type { Bytes } from '../crypto/digest.ts';
import { type Detail, Refused } from '../refusal.ts';

/** A bundle's files, by their paths from its top. */
export type BundleFiles = ReadonlyMap<string, Bytes>;

export interface BundleFile {
  path: string;
  bytes: Bytes;
}

export const PASSPORT = 'transaction-passport.json';
export const MANIFEST = 'manifest.json';
export const ROOTS = 'roots/';

const NOT_PORTABLE = /^$|^\/|\/\/|[\\:]|[^!-~]/;
const UNSAFE_SEGMENT = /(?:^|\/)\.{0,2}(?:\/|$)/;

export function isPortable(path: string): boolean {
  return !NOT_PORTABLE.test(path) && !UNSAFE_SEGMENT.test(path);
}

export function pathIsPortable(path: string, of: 'artifact' | 'archive', detail?: Detail): void {
  const member = `proof ${of} member path ${path}`;
  if (NOT_PORTABLE.test(path)) throw new Refused('malformed', `${member} is not portable`, detail);
  if (UNSAFE_SEGMENT.test(path)) throw new Refused('malformed', `${member} is unsafe`, detail);
}

export function noPassport(where: string): Refused {
  return new Refused('missing', `proof bundle has no transaction passport: ${where}`, {
    expected: `${PASSPORT} or ${ROOTS}${PASSPORT}`,
  });
}

/** The folder of a path, with its final slash. Empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Looks for a relative path in each of some folders, in order. */
export class Lookup {
  readonly #files: BundleFiles;
  readonly #folders: string[];

  constructor(files: BundleFiles, folders: string[]) {
    this.#files = files;
    this.#folders = folders;
  }

  find(named: string): BundleFile | undefined {
    for (const folder of this.#folders) {
      const bytes = this.#files.get(folder + named);
      if (bytes) return { path: folder + named, bytes };
    }
    return undefined;
  }

  resolve(named: string): BundleFile {
    pathIsPortable(named, 'artifact');

    const file = this.find(named);
    if (file) return file;
    throw new Refused('missing', `proof artifact not found: ${named}`, { artifact: named });
  }
}

export interface Layout {
  passport: BundleFile;
  /** For the three paths in the passport. */
  named: Lookup;
  /** For the paths in the evidence graph. */
  listed: Lookup;
}

/** Paths start from the passport's folder. If that is an export's `roots/`, the top comes second. */
export function ordinaryLayout(files: BundleFiles): Layout {
  const folder = files.has(PASSPORT) ? '' : ROOTS;
  const lookup = new Lookup(files, folder && files.has(MANIFEST) ? [folder, ''] : [folder]);

  const passport = lookup.find(PASSPORT);
  if (!passport) throw noPassport(`none among ${files.size} files`);
  return { passport, named: lookup, listed: lookup };
}

/** For a passport that a manifest names. Listed files are looked for in `top` first. */
export function manifestLayout(files: BundleFiles, passport: BundleFile, top: string): Layout {
  const folder = folderOf(passport.path);
  return { passport, named: new Lookup(files, [folder]), listed: new Lookup(files, [top, folder]) };
}
