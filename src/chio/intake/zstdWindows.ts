/**
 * The Zstandard decoder sets a frame's whole window aside before it decodes a byte, and a few bytes
 * can ask for gigabytes. So the frames' headers are read first (RFC 8878, section 3.1).
 */

const FRAME_MAGIC = 0xfd2fb528;
const RUN_LENGTH_BLOCK = 1;

/** Throws a `RangeError` where the data is cut short. */
export function largestWindow(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let position = 0;
  let largest = 0;

  function take(length: number): number {
    let value = 0;
    for (let index = 0; index < length; index += 1) {
      value += view.getUint8(position + index) * 256 ** index;
    }
    position += length;
    return value;
  }

  function skipBlocks(): void {
    for (let isLast = false; !isLast; ) {
      const header = take(3);
      isLast = (header & 1) === 1;
      position += ((header >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : header >> 3;
    }
  }

  while (position < bytes.length) {
    if (take(4) !== FRAME_MAGIC) {
      // A skippable frame. Anything else is left for the decoder to refuse.
      const length = take(4);
      position += length;
      continue;
    }

    const flags = take(1);
    const isOneSegment = (flags & 0x20) !== 0;
    const window = isOneSegment ? 0 : 2 ** (10 + (take(1) >> 3));
    position += [0, 1, 2, 4][flags & 3] ?? 0;
    const contentSize = take([Number(isOneSegment), 2, 4, 8][flags >> 6] ?? 0);

    largest = Math.max(largest, isOneSegment ? contentSize : window);
    skipBlocks();
    if (flags & 4) position += 4;
  }

  return largest;
}
