/** Unpacks an archive in memory. Its format is told by its first bytes, whatever its name says. */

import { Gunzip, type UnzipFileInfo, unzipSync } from 'fflate';
import { Decompress } from 'fzstd';
import { unpackTar } from 'modern-tar';
import type { Bytes } from '../crypto/digest.ts';
import { type BundleFile, pathIsPortable } from '../envelope/layout.ts';
import { Refused } from '../refusal.ts';
import { type IntakeBudget, LIMITS, mebibytes, oversized } from './limits.ts';
import { isSystemFile } from './systemFiles.ts';
import { largestWindow } from './zstdWindows.ts';

const ARCHIVE_NAME = /\.(?:zip|tgz|tar|tar\.gz|tar\.zst|tzst)$/i;

const SIGNATURES = [
  { format: 'zip', offset: 0, magic: 'PK\x03\x04' },
  { format: 'gzip', offset: 0, magic: '\x1f\x8b' },
  { format: 'zstd', offset: 0, magic: '\x28\xb5\x2f\xfd' },
  // pzstd starts with a skippable frame.
  { format: 'zstd', offset: 0, magic: 'P*M\x18' },
  { format: 'tar', offset: 257, magic: 'ustar' },
] as const;

/** Small, because one piece is inflated whole before its size can be looked at. */
const COMPRESSED_PIECE_BYTES = 16 * 1024;

const UNIX_FILE_TYPE = 0o170000;
const UNIX_REGULAR_FILE = 0o100000;

export function hasArchiveName(path: string): boolean {
  return ARCHIVE_NAME.test(path);
}

export function withoutArchiveEnding(name: string): string {
  return name.replace(ARCHIVE_NAME, '');
}

export function formatOf(bytes: Uint8Array): (typeof SIGNATURES)[number]['format'] | undefined {
  return SIGNATURES.find(({ offset, magic }) =>
    [...magic].every((character, index) => bytes[offset + index] === character.charCodeAt(0)),
  )?.format;
}

export async function unpack(archive: BundleFile, budget: IntakeBudget): Promise<BundleFile[]> {
  const members = new Members(budget);
  // The oldest tar format has no signature.
  const format = formatOf(archive.bytes) ?? (/\.tar$/i.test(archive.path) ? 'tar' : undefined);
  const unreadable = (fault: string): Refused =>
    new Refused('malformed', `proof archive ${archive.path} ${fault}`, { artifact: archive.path });

  if (!format) throw unreadable('is not a zip, tar, gzip or Zstandard file');

  try {
    if (format === 'zip') return unzip(archive, members);
    return await untar(format === 'tar' ? archive.bytes : await inflate(archive, format), members);
  } catch (error) {
    if (error instanceof Refused) throw error;

    const cause = error instanceof Error ? ` (${error.message})` : '';
    throw unreadable(`is damaged, cut short or encrypted${cause}`);
  }
}

/** Checks the name and size of each member of an archive. */
class Members {
  readonly #seen = new Map<string, string>();
  readonly #budget: IntakeBudget;

  constructor(budget: IntakeBudget) {
    this.#budget = budget;
  }

  static pathOf(name: string): string {
    return name.replace(/^(?:\.\/)+/, '');
  }

  /** False for a member to skip. */
  admit(name: string, type: 'file' | 'directory' | 'other', size: number): boolean {
    const path = Members.pathOf(name);
    this.#budget.admit(path, size);
    if (type === 'directory' || isSystemFile(path)) return false;

    // A wrapper folder may have any name, but no member may climb out of the archive.
    if (/^\/|(?:^|\/)\.\.(?:\/|$)/.test(path)) pathIsPortable(path, 'archive');

    const refusal = (fault: string): Refused =>
      new Refused('malformed', `proof archive member ${path} ${fault}`, { artifact: path });
    if (type === 'other') throw refusal('is a link or a device, not a regular file');

    const folded = path.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    const earlier = this.#seen.get(folded);
    if (earlier === path) throw refusal('appears twice');
    if (earlier) throw refusal(`differs from ${earlier} only in letter case`);

    this.#seen.set(folded, path);
    return true;
  }
}

function expansionIsAllowed(archive: BundleFile, expandedBytes: number): void {
  if (expandedBytes > LIMITS.totalBytes) {
    throw oversized(`${archive.path} expands past ${mebibytes(LIMITS.totalBytes)}`, archive.path);
  }
  if (expandedBytes > LIMITS.expansion * archive.bytes.length) {
    throw oversized(`${archive.path} expands more than ${LIMITS.expansion} times`, archive.path);
  }
}

function unzip(archive: BundleFile, members: Members): BundleFile[] {
  // Windows PowerShell writes a zip's folders with backslashes.
  const slashed = (name: string): string => name.replaceAll('\\', '/');
  const wanted = new Set<string>();
  let expandedBytes = 0;
  let packedBytes = 0;

  // The first pass reads only the directory, so every limit is applied before any inflating.
  unzipSync(archive.bytes, {
    filter: (member) => {
      const size = member.originalSize;
      if (member.compression === 0 && member.size !== size) throw new Error('it needs a password');

      // Otherwise one stream could be inflated again for each of thousands of entries.
      packedBytes += member.size;
      if (packedBytes > archive.bytes.length) throw new Error('its members overlap');

      if (members.admit(slashed(member.name), zipType(member), size)) wanted.add(member.name);

      expandedBytes += size;
      expansionIsAllowed(archive, expandedBytes);
      return false;
    },
  });

  const files = unzipSync(archive.bytes, { filter: ({ name }) => wanted.has(name) });
  return Object.entries(files).map(([name, bytes]) => ({
    path: Members.pathOf(slashed(name)),
    bytes,
  }));
}

function zipType({ name, attrs }: UnzipFileInfo): 'file' | 'directory' | 'other' {
  if (/[/\\]$/.test(name)) return 'directory';

  const unixType = (attrs >>> 16) & UNIX_FILE_TYPE;
  return unixType === 0 || unixType === UNIX_REGULAR_FILE ? 'file' : 'other';
}

async function untar(tar: Uint8Array | ArrayBuffer, members: Members): Promise<BundleFile[]> {
  const entries = await unpackTar(tar, {
    strict: true,
    filter: ({ name, type, size }) =>
      members.admit(name, type === 'file' || type === 'directory' ? type : 'other', size),
  });

  return entries.map(({ header, data }) => ({
    path: Members.pathOf(header.name),
    bytes: data ?? new Uint8Array(),
  }));
}

async function inflate(archive: BundleFile, format: 'gzip' | 'zstd'): Promise<ArrayBuffer> {
  const pieces: Bytes[] = [];
  let size = 0;

  const take = (piece: Uint8Array): void => {
    size += piece.length;
    expansionIsAllowed(archive, size);
    pieces.push(piece.slice());
  };

  if (format === 'zstd') zstdWindowFits(archive);
  const inflater = format === 'gzip' ? new Gunzip(take) : new Decompress(take);

  const { bytes } = archive;
  for (let start = 0; start < bytes.length; start += COMPRESSED_PIECE_BYTES) {
    const end = start + COMPRESSED_PIECE_BYTES;
    inflater.push(bytes.subarray(start, end), end >= bytes.length);
  }

  return new Blob(pieces).arrayBuffer();
}

function zstdWindowFits({ path, bytes }: BundleFile): void {
  if (largestWindow(bytes) <= LIMITS.fileBytes) return;
  throw oversized(`${path} needs a window of over ${mebibytes(LIMITS.fileBytes)}`, path);
}
