import { gzipSync, zipSync } from 'fflate';
import { packTar } from 'modern-tar';

type Files = Iterable<[string, Uint8Array]>;

export const under = (folder: string, files: Files) =>
  [...files].map(([path, bytes]): [string, Uint8Array] => [folder + path, bytes]);

export const zip = (files: Files) => zipSync(Object.fromEntries(files));

/** Two members whose directory entries point at the same compressed bytes. */
export function overlappingZip(bytes: Uint8Array) {
  const archive = Buffer.from(zipSync({ a: bytes, b: new Uint8Array(1) }));
  const first = archive.indexOf('PK\x01\x02');
  const second = archive.indexOf('PK\x01\x02', first + 1);

  // All of the entry but its name.
  archive.copy(archive, second, first, first + 46);
  return new Uint8Array(archive);
}

export const tar = (files: Files, extraHeaders = []) =>
  packTar([
    ...extraHeaders.map((header) => ({ header: { size: 0, ...header } })),
    ...[...files].map(([name, body]) => ({ header: { name, size: body.length }, body })),
  ]);

export const tgz = async (files: Files) => gzipSync(await tar(files));

const ZSTD_MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
const ZSTD_BLOCK_BYTES = 2 ** 17;

function zstdBlockHeader(size: number, type: number, last: boolean) {
  const header = (size << 3) | (type << 1) | Number(last);
  return [header & 0xff, (header >> 8) & 0xff, header >> 16];
}

/** A Zstandard frame of one uncompressed block, since no dependency here can compress. */
export function zstd(bytes: Uint8Array, window = 0x38) {
  return Uint8Array.from([
    ...ZSTD_MAGIC,
    0,
    window,
    ...zstdBlockHeader(bytes.length, 0, true),
    ...bytes,
  ]);
}

/** Four bytes for each 128 KiB of zeros. */
export function zstdBomb(blocks: number) {
  const block = (last: boolean) => [...zstdBlockHeader(ZSTD_BLOCK_BYTES, 1, last), 0];
  const body = Array.from({ length: blocks }, (_, index) => block(index === blocks - 1));
  return Uint8Array.from([...ZSTD_MAGIC, 0, 0x38, ...body.flat()]);
}
