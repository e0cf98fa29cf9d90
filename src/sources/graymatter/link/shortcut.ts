import { encodeFrame, headerOf, StompDecoder, textOf } from '../../../protocol/stomp.ts';

/** Given each message that comes off a socket. */
type Receiver = (event: { data: string | ArrayBuffer }) => void;

/** The library must still learn that the socket is alive, but even an empty message costs it. */
const SIGN_OF_LIFE_EVERY_MS = 500;

/** As much as the server's proxy passes, and far above the largest event that is read. */
const MAX_FRAME_BYTES = 16 * 1024 * 1024;

/**
 * stompjs reads a frame a byte at a time, which would be a third of all that an event costs. So we
 * decode the stream and deliver MESSAGE frames ourselves. Everything else goes to the library.
 */
export function withShortcut(
  library: Receiver,
  deliver: (body: string) => void,
  isSubscribed: (id: string) => boolean,
): Receiver {
  const decoder = new StompDecoder(MAX_FRAME_BYTES);
  let signedAt = 0;

  function showLife(): void {
    if (Math.abs(Date.now() - signedAt) < SIGN_OF_LIFE_EVERY_MS) return;

    signedAt = Date.now();
    library({ data: '' });
  }

  return ({ data }) => {
    const frames = decoder.push(typeof data === 'string' ? data : new Uint8Array(data));
    if (frames.length === 0 && decoder.isBetweenFrames) return library({ data: '\n' });

    for (const frame of frames) {
      // An empty body is counted as an unreadable event, so a bad frame is not lost unseen.
      if ('error' in frame) deliver('');
      else if (frame.command !== 'MESSAGE') library({ data: encodeFrame(frame).buffer });
      else if (isSubscribed(headerOf(frame, 'subscription') ?? '')) deliver(textOf(frame));
    }

    showLife();
  };
}
