/** Sorts a listing of files into bundles. */

import type { Bytes } from '../crypto/digest.ts';
import { type BundleFile, MANIFEST } from '../envelope/layout.ts';
import { IN_EXPORT } from '../failureCodes.ts';
import {
  type FoundBundle,
  type InputFile,
  noPassportAmong,
  rejected,
  unsupported,
} from './bundle.ts';
import { notesOn } from './notes.ts';
import { foldersOf, partOfAnExport, topsWithoutPassport } from './tops.ts';

interface Listing {
  entries: InputFile[];
  read: BundleFile[];
  tops: Set<string>;
  /** The entries that lie under none of `tops`. */
  outside: InputFile[];
}

export function bundlesIn(
  { entries, read, tops, outside }: Listing,
  fromArchive: boolean,
): FoundBundle[] {
  const broken = topsWithoutPassport(outside.map(({ path }) => path));
  const bytesAt = new Map(read.map(({ path, bytes }) => [path, bytes]));
  const members = groupByTop(entries, [...tops, ...broken]);

  const manifests = [...members]
    .filter(([top, files]) => files.some(({ path }) => path === top + MANIFEST))
    .map(([top]) => [top + MANIFEST, bytesAt.get(top + MANIFEST)] as const);
  const isNegativeCase = partOfAnExport(new Map(manifests));

  return [...members]
    .filter(([top]) => !isNegativeCase(top))
    .map(([top, listed]) => {
      const path = top.slice(0, -1);
      if (broken.has(top)) return rejected(path, noPassportAmong(listed));

      const files = new Map<string, Bytes>();
      for (const file of listed) {
        const bytes = bytesAt.get(file.path);
        if (bytes) files.set(file.path.slice(top.length), bytes);
      }

      const special = files.has(MANIFEST) && listed.find((file) => file.special);
      if (special) return rejected(path, unsupported(special).behind(IN_EXPORT));

      return { path, files, notes: notesOn(files, fromArchive) };
    });
}

function groupByTop(files: InputFile[], tops: string[]): Map<string, InputFile[]> {
  const groups = new Map(tops.map((top): [string, InputFile[]] => [top, []]));
  for (const file of files) {
    for (const folder of foldersOf(file.path)) groups.get(folder)?.push(file);
  }
  return groups;
}
