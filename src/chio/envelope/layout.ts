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
const MANIFEST = 'manifest.json';
export const ROOTS = 'roots/';

const NOT_PORTABLE = /^$|^\/|\/\/|[\\:]|[^!-~]/;
const UNSAFE_SEGMENT = /(?:^|\/)\.{0,2}(?:\/|$)/;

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

export class Layout {
  readonly passport: BundleFile;
  readonly hasManifest: boolean;
  readonly #files: BundleFiles;
  readonly #folders: string[];

  constructor(files: BundleFiles) {
    this.#files = files;
    this.hasManifest = files.has(MANIFEST);

    const folder = files.has(PASSPORT) ? '' : ROOTS;
    this.#folders = folder === ROOTS && this.hasManifest ? [ROOTS, ''] : [folder];

    const passport = this.find(PASSPORT);
    if (!passport) throw noPassport(`none among ${files.size} files`);
    this.passport = passport;
  }

  /** A path is relative to the passport's folder. A Proof Room bundle's top is tried second. */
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
