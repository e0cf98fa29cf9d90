/** Finds the bundles in whatever a reviewer was sent: folders, loose files and archives. */

import { byCodePoint } from '../canonical.ts';
import type { BundleFile } from '../envelope/layout.ts';
import { Refused } from '../refusal.ts';
import { formatOf, hasArchiveName, unpack } from './archive.ts';
import {
  type FoundBundle,
  type InputFile,
  noPassportAmong,
  rejected,
  unsupported,
} from './bundle.ts';
import { bundlesIn } from './folders.ts';
import { IntakeBudget, LIMITS, mebibytes, oversized, withinFileLimit } from './limits.ts';
import { mayHoldPins, pinsIn, withPins } from './pinFiles.ts';
import { isSystemFile } from './systemFiles.ts';
import { bundleTops, foldersOf } from './tops.ts';

type OnProgress = (done: number, total: number) => void;

/** How many files are read at once. Low enough for any limit on open files. */
const READ_BATCH = 64;

/**
 * Always at least one entry. What looks like a bundle and cannot be opened, or is pinned and absent,
 * has an entry that says why, so that a batch never passes by leaving one out.
 */
export async function findBundles(
  input: InputFile[],
  onProgress: OnProgress = () => {},
): Promise<FoundBundle[]> {
  const found = await orRefusal('', () => new Search(onProgress).among(input, 0));
  return found.sort((left, right) => byCodePoint(left.path, right.path));
}

class Search {
  readonly #budget = new IntakeBudget();
  readonly #onProgress: OnProgress;

  constructor(onProgress: OnProgress) {
    this.#onProgress = onProgress;
  }

  /** `depth` is the number of archives that these files came out of. */
  async among(input: InputFile[], depth: number): Promise<FoundBundle[]> {
    withinFileLimit(input.length);
    const entries = input.filter(({ path }) => !isSystemFile(path));
    const files = entries.filter(({ special }) => special !== 'other');
    const tops = bundleTops(files.map(({ path }) => path));
    const inBundle = ({ path }: { path: string }): boolean =>
      foldersOf(path).some((folder) => tops.has(folder));

    const needed = files.filter((file) => inBundle(file) || mayHoldPins(file.path));
    if (depth === 0) for (const { path, size } of needed) this.#budget.admit(path, size);
    const read = await this.#readAll(needed);

    const outside = entries.filter((file) => !inBundle(file));
    const found = bundlesIn({ entries, read, tops, outside }, depth > 0);

    for (const file of outside) {
      if (file.special === 'other') {
        found.push(rejected(file.path, unsupported(file)));
      } else if (
        hasArchiveName(file.path) ||
        (files.length === 1 && (await isArchiveByContent(file)))
      ) {
        found.push(...(await orRefusal(file.path, () => this.#inside(file, depth))));
      }
    }

    const pins = read.filter((file) => mayHoldPins(file.path) && !inBundle(file)).flatMap(pinsIn);
    withinFileLimit(pins.length);
    const all = withPins(found, pins);

    if (all.length === 0) throw noPassportAmong(files);
    return all;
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
async function isArchiveByContent(file: InputFile): Promise<boolean> {
  return file.size > LIMITS.archiveBytes || formatOf((await readOne(file)).bytes) !== undefined;
}

/** An unreadable archive is rejected alone, and the other bundles are still verified. */
async function orRefusal(path: string, find: () => Promise<FoundBundle[]>): Promise<FoundBundle[]> {
  try {
    return await find();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return [rejected(path, error)];
  }
}
