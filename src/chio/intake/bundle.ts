/** What intake is given, and what it finds. */

import type { Bytes } from '../crypto/digest.ts';
import { type BundleFiles, noPassport, PASSPORT } from '../envelope/layout.ts';
import { type Refusal, Refused } from '../refusal.ts';
import type { Pin } from './pin.ts';

/** A file that has not been read yet, and may never need to be. */
export interface InputFile {
  path: string;
  size: number;
  read: () => Promise<Bytes>;
  /** Set for what is not a regular file. A link to a file can be read, and nothing else can. */
  special?: 'link to a file' | 'other';
}

export type Contents = { files: BundleFiles } | { refusal: Refusal };

export type FoundBundle = Contents & {
  /** The path of its folder or archive within the input. Empty for loose files. */
  path: string;
  notes: string[];
  pin?: Pin;
};

export function unsupported({ path }: InputFile): Refused {
  return new Refused('malformed', `unsupported proof bundle file type: ${path}`, {
    artifact: path,
  });
}

export function rejected(path: string, error: Refused): FoundBundle {
  return { path, notes: [], refusal: error.during('files') };
}

export function noPassportAmong([first, ...others]: InputFile[]): Refused {
  if (!first) return noPassport('there are no files');
  if (others.length === 0) return noPassport(`the only file is ${first.path}`);
  return noPassport(`no ${PASSPORT} among ${others.length + 1} files`);
}
