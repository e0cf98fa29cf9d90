/** What a reviewer should know about how a bundle came. A note never changes a verdict. */

import { equalBytes } from '@noble/curves/utils.js';
import { type BundleFiles, isPortable, MANIFEST, PASSPORT } from '../envelope/layout.ts';
import { tryRecord } from '../records/fields.ts';
import { manifestShape } from '../records/manifest.ts';
import { hasArchiveName } from './archive.ts';

const CHIO_MAX_MEMBERS = 8192;
const UNPACK_IT = 'Unpack it before you give it to Chio.';

export function notesOn(files: BundleFiles, fromArchive: boolean): string[] {
  const paths = [...files.keys()];
  const unportable = fromArchive ? paths.find((path) => !isPortable(path)) : undefined;
  const archive = paths.find(hasArchiveName);

  return [
    unportable !== undefined &&
      `Chio’s own reader would refuse this archive, because the name “${unportable}” is not portable. ${UNPACK_IT}`,
    fromArchive &&
      files.size > CHIO_MAX_MEMBERS &&
      `Chio’s own reader would refuse this archive, because it has over 8,192 files. ${UNPACK_IT}`,
    archive !== undefined &&
      `The archive “${archive}” lies inside this bundle and was not opened. Verify it by itself.`,
    files.has('bundle-signature.dsse.json') &&
      !files.has(MANIFEST) &&
      'It has an export’s signature file but no manifest.json, so it was not checked as an export.',
    hasTwoPassports(files) &&
      'Its manifest names a different passport from the one at its top. Both must verify, and the one at the top is shown.',
  ].filter((note) => note !== false);
}

function hasTwoPassports(files: BundleFiles): boolean {
  const manifest = tryRecord(manifestShape, files.get(MANIFEST));
  const named = manifest && files.get(manifest.transaction_passport_ref.path);
  const top = files.get(PASSPORT);

  return Boolean(named && top && !equalBytes(named, top));
}
