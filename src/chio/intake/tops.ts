/** Which folders are bundles. A top is a folder's path with its final slash, or empty. */

import { folderOf, MANIFEST, nameOf, PASSPORT, ROOTS } from '../envelope/layout.ts';
import { tryRecord } from '../records/fields.ts';
import { manifestShape } from '../records/manifest.ts';

/** Files that show a folder to be a bundle even when its passport is gone. */
const BUNDLE_FILES = [
  'evidence-graph.json',
  'claim-set.json',
  'verifier-policy.json',
  'task-graph.json',
  'bundle-signature.dsse.json',
];

/** Every folder above a file, from the top down. */
export function foldersOf(path: string): string[] {
  return ['', ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))];
}

function topsHolding(names: string[], paths: string[]): Set<string> {
  const folders = paths.filter((path) => names.includes(nameOf(path))).map(folderOf);

  return new Set(
    folders.map((folder) =>
      `/${folder}`.endsWith(`/${ROOTS}`) ? folder.slice(0, -ROOTS.length) : folder,
    ),
  );
}

/** The folders that hold a passport, themselves or under `roots/`. */
export function bundleTops(paths: string[]): Set<string> {
  return topsHolding([PASSPORT], paths);
}

/** Among paths that lie in no bundle, the folders that hold other parts of one. */
export function topsWithoutPassport(paths: string[]): Set<string> {
  return topsHolding(BUNDLE_FILES, paths);
}

/**
 * An export's negative cases are judged as part of it, not as bundles of their own. They are the
 * ones that its manifest names, and whatever lies in its `negatives/`. `manifests` holds each
 * manifest by its path, with its bytes if they were read.
 */
export function partOfAnExport(
  manifests: Map<string, Uint8Array | undefined>,
): (top: string) => boolean {
  const catalogues = new Set<string>();
  const named = new Set<string>();

  for (const [path, bytes] of manifests) {
    const top = path.slice(0, -MANIFEST.length);
    const manifest = tryRecord(manifestShape, bytes);
    const refs = manifest ? [manifest.transaction_passport_ref, ...manifest.negative_cases] : [];

    catalogues.add(`${top}negatives/`);
    for (const folder of refs.map((ref) => folderOf(ref.path))) if (folder) named.add(top + folder);
  }

  return (top) => named.has(top) || foldersOf(top).some((folder) => catalogues.has(folder));
}
