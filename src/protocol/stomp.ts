/** Reads and writes STOMP frames: https://stomp.github.io/stomp-specification-1.2.html */

export type StompVersion = '1.0' | '1.1' | '1.2';

export type Header = readonly [name: string, value: string];

export interface Frame {
  command: string;
  /** Unescaped and in order, with any repeats. */
  headers: Header[];
  /** A decoded body shares memory with the socket message. Copy it to keep it for long. */
  body: Uint8Array;
  /** The body, where it came as text and so need not be decoded. */
  text?: string;
}

/** Stands in the place of a frame that could not be read. It never quotes the frame. */
export interface FrameError {
  error: string;
}

interface Head extends Omit<Frame, 'body'> {
  size: number;
  contentLength: number | undefined;
}

/** Well above the 1 MiB of the largest event, so that it is the reader that refuses, and counts it. */
export const MAX_SOCKET_MESSAGE_BYTES = 16 * 1024 * 1024;

const NUL = 0;
const LF = 10;
const CR = 13;
const EMPTY = new Uint8Array();

/** These are sent before a version is agreed, so their headers are never escaped. */
const HANDSHAKE = new Set(['CONNECT', 'STOMP', 'CONNECTED']);

const ESCAPES: Record<string, string> = { '\\': '\\\\', ':': '\\c', '\n': '\\n', '\r': '\\r' };
const UNESCAPES = Object.fromEntries(Object.entries(ESCAPES).map(([raw, code]) => [code, raw]));

const ESCAPING = {
  '1.0': undefined,
  '1.1': { raw: /[\\:\n]/g, escaped: /\\[\\cn]/g },
  '1.2': { raw: /[\\:\n\r]/g, escaped: /\\[\\cnr]/g },
};

const encoder = new TextEncoder();
const bodyDecoder = new TextDecoder();
const strictDecoder = new TextDecoder('utf-8', { fatal: true });
const headDecoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Of a repeated header, the first counts. */
export function headerOf({ headers }: Pick<Frame, 'headers'>, name: string): string | undefined {
  return headers.find((header) => header[0] === name)?.[1];
}

/** The body as UTF-8 text, without a leading byte order mark. */
export function textOf(frame: Frame): string {
  return frame.text ?? bodyDecoder.decode(frame.body);
}

/** The same, or undefined if the body is not UTF-8. */
export function exactTextOf(frame: Frame): string | undefined {
  try {
    return frame.text ?? strictDecoder.decode(frame.body);
  } catch {
    return undefined;
  }
}

/** Sets `content-length` from the body. Throws for a header that cannot be written safely. */
export function encodeFrame(
  { command, headers, body = EMPTY }: Omit<Frame, 'body'> & Partial<Frame>,
  version: StompVersion = '1.2',
): Uint8Array<ArrayBuffer> {
  const raw = HANDSHAKE.has(command) ? undefined : ESCAPING[version]?.raw;
  let text = `${command}\n`;

  for (const [name, value] of headers) {
    if (name === 'content-length') continue;

    const line = `${replace(name, raw, ESCAPES)}:${replace(value, raw, ESCAPES)}`;
    if (/[\r\n\0]/.test(line)) throw new Error('A STOMP header holds a line break or a NUL.');
    text += `${line}\n`;
  }

  const head = encoder.encode(
    body.length ? `${text}content-length:${body.length}\n\n` : `${text}\n`,
  );

  // The last byte stays zero, and so ends the frame.
  const bytes = new Uint8Array(head.length + body.length + 1);
  bytes.set(head);
  bytes.set(body, head.length);
  return bytes;
}

/**
 * Turns one socket's messages into frames, however they are cut or joined, in linear time.
 * Heart-beats give nothing. After an error, it goes on from the end of the bad frame.
 */
export class StompDecoder {
  /** Decides how headers are unescaped. Set it once the version is agreed. */
  version: StompVersion = '1.2';

  readonly #maxFrameBytes: number;

  /** The unread bytes are those from `#start` to `#end`. */
  #bytes: Uint8Array = EMPTY;
  #start = 0;
  #end = 0;

  /** How far past `#start` the search for the end of the head or of the frame resumes. */
  #searched = 0;
  #head: Head | undefined;
  #isSkipping = false;

  constructor(maxFrameBytes: number) {
    this.#maxFrameBytes = maxFrameBytes;
  }

  /** False while a frame has begun and not ended. */
  get isBetweenFrames(): boolean {
    return this.#start === this.#end && !this.#isSkipping;
  }

  /** The frames that this message completes. Its bytes must not be changed afterwards. */
  push(message: string | Uint8Array): (Frame | FrameError)[] {
    this.#append(typeof message === 'string' ? encoder.encode(message) : message);

    const frames: (Frame | FrameError)[] = [];
    for (let frame = this.#next(); frame; frame = this.#next()) frames.push(frame);

    if (this.#start === this.#end) this.#bytes = EMPTY;
    return frames;
  }

  #append(message: Uint8Array): void {
    const held = this.#end - this.#start;

    if (held === 0) {
      this.#bytes = message;
      this.#start = 0;
      this.#end = message.length;
      return;
    }

    if (this.#end + message.length > this.#bytes.length) {
      const larger = new Uint8Array(2 * held + message.length);
      larger.set(this.#bytes.subarray(this.#start, this.#end));

      this.#bytes = larger;
      this.#start = 0;
      this.#end = held;
    }

    this.#bytes.set(message, this.#end);
    this.#end += message.length;
  }

  #next(): Frame | FrameError | undefined {
    if (this.#isSkipping && !this.#skip()) return undefined;

    const head = this.#head ?? this.#readHead();
    if (head && 'error' in head) return this.#fail(head.error);
    this.#head = head;

    const nul = head && this.#findNul();
    if (this.#searched >= this.#maxFrameBytes) {
      return this.#fail(`A frame is larger than ${this.#maxFrameBytes} bytes.`);
    }

    if (!head || nul === undefined) return undefined;

    const body = this.#bytes.subarray(this.#start + head.size, nul);
    if (body.length !== (head.contentLength ?? body.length)) {
      return this.#fail('A frame is longer than its content-length.');
    }

    this.#endFrame(nul);
    return { command: head.command, headers: head.headers, body };
  }

  #readHead(): Head | FrameError | undefined {
    const bytes = this.#bytes;
    const end = this.#end;
    while (this.#start < end && isPadding(bytes[this.#start])) this.#start += 1;

    const start = this.#start;
    let at = start + this.#searched;
    while (at < end && bytes[at] !== NUL && !endsBlankLine(bytes, at)) at += 1;

    this.#searched = at - start;
    if (at === end || this.#searched >= this.#maxFrameBytes) return undefined;
    if (bytes[at] === NUL) return { error: 'A frame ends before its headers do.' };

    const head = parseHead(bytes.subarray(start, at + 1), this.version);
    if ('size' in head) this.#searched = head.size + (head.contentLength ?? 0);
    return head;
  }

  #findNul(): number | undefined {
    const from = this.#start + this.#searched;
    if (from >= this.#end) return undefined;

    // The spare room past `#end` is all zeros, so the search stops there.
    const found = this.#bytes.indexOf(NUL, from);
    const at = found === -1 ? this.#end : found;

    this.#searched = at - this.#start;
    return at < this.#end ? at : undefined;
  }

  /** Drops the rest of a bad frame as it arrives. Returns whether it has ended. */
  #skip(): boolean {
    const nul = this.#findNul();

    if (nul === undefined) {
      this.#searched -= this.#end - this.#start;
      this.#start = this.#end;
    } else {
      this.#endFrame(nul);
    }

    return nul !== undefined;
  }

  #fail(error: string): FrameError {
    this.#isSkipping = true;
    return { error };
  }

  #endFrame(nul: number): void {
    this.#start = nul + 1;
    this.#searched = 0;
    this.#head = undefined;
    this.#isSkipping = false;
  }
}

function isPadding(byte: number | undefined): boolean {
  return byte === LF || byte === CR || byte === NUL;
}

function endsBlankLine(bytes: Uint8Array, at: number): boolean {
  return bytes[at] === LF && bytes[bytes[at - 1] === CR ? at - 2 : at - 1] === LF;
}

function parseHead(bytes: Uint8Array, version: StompVersion): Head | FrameError {
  const text = headDecoder.decode(bytes);
  const lines = text.split(text.includes('\r') ? /\r?\n/ : '\n');
  const command = lines[0] ?? '';

  const mayBeEscaped = text.includes('\\') && !HANDSHAKE.has(command);
  const escaped = mayBeEscaped ? ESCAPING[version]?.escaped : undefined;
  const headers: Header[] = [];

  for (const line of lines.slice(1, -2)) {
    const colon = line.indexOf(':');
    if (colon === -1) return { error: 'A header has no colon.' };

    headers.push([
      replace(line.slice(0, colon), escaped, UNESCAPES),
      replace(line.slice(colon + 1), escaped, UNESCAPES),
    ]);
  }

  const length = headerOf({ headers }, 'content-length');
  if (length !== undefined && !/^ *\d{1,15} *$/.test(length)) {
    return { error: 'A content-length is not a number.' };
  }

  const contentLength = length === undefined ? undefined : Number(length);
  return { command, headers, size: bytes.length, contentLength };
}

function replace(text: string, pattern: RegExp | undefined, table: Record<string, string>): string {
  return pattern ? text.replace(pattern, (match) => table[match] ?? match) : text;
}
