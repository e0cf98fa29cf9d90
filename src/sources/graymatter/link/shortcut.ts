/** Given each message that comes off a socket. */
export type Receiver = (event: { data: unknown }) => void;

/** The library must still learn that the socket is alive, but even an empty message costs it. */
const SIGN_OF_LIFE_EVERY_MS = 500;

const HEADERS_END = /\n\r?\n/g;
const ONLY_LINE_ENDS = /^[\r\n]*$/;

/**
 * stompjs reads a frame a byte at a time, which would be a third of all that an event costs. Nearly
 * every socket message is one whole MESSAGE frame as text, whose body can simply be cut out.
 * Everything else goes to the library.
 */
export function withShortcut(library: Receiver, deliver: (body: string) => void): Receiver {
  // Once the library may hold part of a frame, only it can tell where the next one starts.
  let betweenFrames = true;
  let signedAt = 0;

  function showLife(): void {
    if (Math.abs(Date.now() - signedAt) < SIGN_OF_LIFE_EVERY_MS) return;

    signedAt = Date.now();
    library({ data: '' });
  }

  return (event) => {
    const { data } = event;
    const isText = betweenFrames && typeof data === 'string';
    const end = isText ? endOfSoleFrame(data) : undefined;

    if (isText && end !== undefined && data.startsWith('MESSAGE\n')) {
      showLife();
      deliver(data.slice(startOfBody(data), end));
      return;
    }

    betweenFrames = isText && (end !== undefined || ONLY_LINE_ENDS.test(data));
    library(event);
  };
}

/** Where the closing NUL is, if this is one frame and nothing more. */
function endOfSoleFrame(text: string): number | undefined {
  const end = text.indexOf('\0');
  const isWhole = startOfBody(text) <= end && ONLY_LINE_ENDS.test(text.slice(end + 1));

  return isWhole ? end : undefined;
}

function startOfBody(text: string): number {
  HEADERS_END.lastIndex = 0;
  return HEADERS_END.test(text) ? HEADERS_END.lastIndex : Infinity;
}
