import { Refused } from '../refusal.ts';

const MIB = 2 ** 20;

/**
 * Chio's own limits on an archive, except the count of files: its 8,192 would turn away a
 * 10,000-task bundle, which has 30,000 files and 45 MB.
 */
export const LIMITS = {
  files: 100_000,
  fileBytes: 128 * MIB,
  totalBytes: 1024 * MIB,
  archiveBytes: 512 * MIB,
  expansion: 200,
  pathLength: 1024,
  /** Two, because CI services wrap whatever they store in a zip of their own. */
  archiveDepth: 2,
  /** Each is a run of the verifier. Chio's own export has 12. */
  negativeCases: 256,
};

export function mebibytes(bytes: number): string {
  return `${Math.ceil(bytes / MIB).toLocaleString('en')} MiB`;
}

export function oversized(fault: string, artifact?: string): Refused {
  return new Refused('oversized', `proof bundle is too large: ${fault}`, { artifact });
}

/** Counts everything taken in from one drop, by declared size, before the memory is spent. */
export class IntakeBudget {
  #files = 0;
  #bytes = 0;

  admit(path: string, size: number): void {
    this.#files += 1;
    this.#bytes += size;

    if (path.length > LIMITS.pathLength) {
      throw oversized(`a path is over ${LIMITS.pathLength} characters: ${path.slice(0, 60)}…`);
    }
    if (size > LIMITS.fileBytes) {
      throw oversized(`${path} is over the limit of ${mebibytes(LIMITS.fileBytes)} a file`, path);
    }
    if (this.#bytes > LIMITS.totalBytes) {
      throw oversized(`more than ${mebibytes(LIMITS.totalBytes)} in all`);
    }
    withinFileLimit(this.#files);
  }
}

export function withinFileLimit(count: number): void {
  if (count > LIMITS.files) throw oversized(`more than ${LIMITS.files.toLocaleString('en')} files`);
}
