/** Finds the bundles in whatever a reviewer was sent: folders, loose files and archives. */

import { byCodePoint } from '../canonical.ts';
import type { Bytes } from '../crypto/digest.ts';
import {
  type BundleFile,
  type BundleFiles,
  noPassport,
  PASSPORT,
  pathIsPortable,
  ROOTS,
} from '../envelope/layout.ts';
import { type Refusal, Refused } from '../refusal.ts';
import { formatOf, hasArchiveName, unpack } from './archive.ts';
import { IntakeBudget, LIMITS, mebibytes, oversized, withinFileLimit } from './limits.ts';
import { mayHoldPins, type Pin, pinsIn } from './pins.ts';
import { isSystemFile } from './systemFiles.ts';

/** A file that has not been read yet, and may never need to be. */
export interface InputFile {
  path: string;
  size: number;
  read: () => Promise<Bytes>;
}

export type Contents = { files: BundleFiles } | { refusal: Refusal };

export type FoundBundle = Contents & {
  /** The path of its folder or archive within the input. Empty for loose files. */
  path: string;
  /** It lies inside another bundle, as Chio's catalogue of negatives does. */
  nested: boolean;
  pin?: Pin;
};

type OnProgress = (done: number, total: number) => void;

/** How many files are read at once. Low enough for any limit on open files. */
const READ_BATCH = 64;

/** Always at least one entry: where there is no bundle, an entry says why. */
export async function findBundles(
  offered: InputFile[],
  onProgress: OnProgress = () => {},
): Promise<FoundBundle[]> {
  const search = new Search(onProgress);
  const found = await orRefusal('', () => search.among(offered, 0));

  return found
    .map((bundle) => ({ ...bundle, pin: search.pins.get(nameOf(bundle.path)) }))
    .sort((left, right) => byCodePoint(left.path, right.path));
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

class Search {
  readonly pins = new Map<string, Pin>();
  readonly #budget = new IntakeBudget();
  readonly #onProgress: OnProgress;

  constructor(onProgress: OnProgress) {
    this.#onProgress = onProgress;
  }

  /** `depth` is the number of archives that these files came out of. */
  async among(offered: InputFile[], depth: number): Promise<FoundBundle[]> {
    withinFileLimit(offered.length);
    const files = offered.filter(({ path }) => !isSystemFile(path));
    const tops = bundleTops(files);
    const inBundle = ({ path }: InputFile): boolean => foldersOf(path).some((at) => tops.has(at));

    const needed = files.filter((file) => inBundle(file) || mayHoldPins(file.path));
    if (depth === 0) for (const { path, size } of needed) this.#budget.admit(path, size);
    const read = await this.#readAll(needed);

    for (const file of read.filter(({ path }) => mayHoldPins(path))) {
      for (const [name, pin] of pinsIn(file)) this.pins.set(name, pin);
    }

    const found = await bundlesAt(tops, read, depth > 0);
    for (const file of files.filter((candidate) => !inBundle(candidate))) {
      const isArchive = hasArchiveName(file.path) || (files.length === 1 && (await smells(file)));
      if (isArchive) found.push(...(await orRefusal(file.path, () => this.#inside(file, depth))));
    }

    if (found.length === 0) throw noPassport(describe(files));
    return found;
  }

  async #inside(archive: InputFile, depth: number): Promise<FoundBundle[]> {
    const { path, size } = archive;
    if (depth === LIMITS.archiveDepth) {
      throw oversized(`archives are nested more than ${LIMITS.archiveDepth} deep`, path);
    }
    if (size > LIMITS.archiveBytes) {
      throw oversized(`${path} is over ${mebibytes(LIMITS.archiveBytes)} compressed`, path);
    }

    const members = await unpack(await readOne(archive), this.#budget);
    const found = await this.among(members.map(inputFile), depth + 1);
    return found.map((bundle) => ({
      ...bundle,
      path: bundle.path ? `${path}/${bundle.path}` : path,
    }));
  }

  async #readAll(files: InputFile[]): Promise<BundleFile[]> {
    const read: BundleFile[] = [];
    for (let start = 0; start < files.length; start += READ_BATCH) {
      this.#onProgress(start, files.length);
      read.push(...(await Promise.all(files.slice(start, start + READ_BATCH).map(readOne))));
    }
    return read;
  }
}

export function inputFile({ path, bytes }: BundleFile): InputFile {
  return { path, size: bytes.length, read: async () => bytes };
}

async function readOne({ path, read }: InputFile): Promise<BundleFile> {
  try {
    return { path, bytes: await read() };
  } catch (error) {
    const cause = error instanceof Error ? error.message : 'unknown error';
    throw new Refused('missing', `${path} could not be read: ${cause}`, { artifact: path });
  }
}

/** A lone file is an archive if its bytes say so: downloads lose and gain extensions. */
async function smells(file: InputFile): Promise<boolean> {
  return file.size > LIMITS.archiveBytes || formatOf((await readOne(file)).bytes) !== undefined;
}

/** Every folder above a file, each ending in a slash, from the top (``) down. */
function foldersOf(path: string): string[] {
  return ['', ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))];
}

/** The folders that hold a passport, themselves or under `roots/`. */
function bundleTops(files: InputFile[]): Set<string> {
  const passportFolders = files
    .filter(({ path }) => nameOf(path) === PASSPORT)
    .map(({ path }) => path.slice(0, -PASSPORT.length));

  return new Set(
    passportFolders.map((folder) =>
      `/${folder}`.endsWith(`/${ROOTS}`) ? folder.slice(0, -ROOTS.length) : folder,
    ),
  );
}

async function bundlesAt(
  tops: Set<string>,
  files: BundleFile[],
  fromArchive: boolean,
): Promise<FoundBundle[]> {
  const bundles = new Map([...tops].map((top) => [top, new Map<string, Bytes>()]));
  for (const { path, bytes } of files) {
    for (const folder of foldersOf(path))
      bundles.get(folder)?.set(path.slice(folder.length), bytes);
  }

  const found = [...bundles].map(([top, members]) => {
    const path = top.slice(0, -1);
    const nested = top !== '' && foldersOf(path).some((folder) => tops.has(folder));

    return orRefusal(path, async () => {
      if (fromArchive) for (const name of members.keys()) pathIsPortable(name, 'archive');
      return [{ path, nested, files: members }];
    });
  });
  return (await Promise.all(found)).flat();
}

/** An unreadable archive is rejected alone, and the other bundles are still verified. */
async function orRefusal(path: string, find: () => Promise<FoundBundle[]>): Promise<FoundBundle[]> {
  try {
    return await find();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return [{ path, nested: false, refusal: error.during('files') }];
  }
}

function describe([first, ...others]: InputFile[]): string {
  if (!first) return 'there are no files';
  if (others.length === 0) return `the only file is ${first.path}`;
  return `no ${PASSPORT} among ${others.length + 1} files`;
}
