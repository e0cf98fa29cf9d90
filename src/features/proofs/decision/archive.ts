import { zipSync } from 'fflate';
import type { BundleFiles } from '../../../chio/envelope/layout.ts';

/** In base64, with the rest of a vote, this stays within the 4 MiB that the server takes. */
const MAX_ARCHIVE_BYTES = 2.9 * 2 ** 20;

/** A bundle's files as a zip archive in base64. Nothing that was dropped beside it goes along. */
export function archiveOf(files: BundleFiles): string {
  const archive = zipSync(Object.fromEntries(files));

  if (archive.length > MAX_ARCHIVE_BYTES) {
    throw new Error('The bundle is too large to send to the server: at most 2.9 MiB, compressed.');
  }

  return btoa(Array.from(archive, (byte) => String.fromCharCode(byte)).join(''));
}
