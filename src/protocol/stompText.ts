import { type Frame, type Header, headerOf } from './stomp.ts';

const COMMAND = 'MESSAGE\n';

const encoder = new TextEncoder();

class TextFrame implements Frame {
  readonly command = 'MESSAGE';
  readonly headers: Header[];
  readonly text: string;

  constructor(headers: Header[], text: string) {
    this.headers = headers;
    this.text = text;
  }

  get body(): Uint8Array {
    return encoder.encode(this.text);
  }
}

/** Escapes and carriage returns. */
const UNUSUAL_HEAD = /[\\\r]/;
const NOT_ASCII = /[^\0-\x7f]/;

/**
 * Reads a socket message that is exactly one plain MESSAGE frame, as nearly all are, without turning
 * it into bytes and back. Anything else gives undefined, and is for `StompDecoder`.
 */
export function readTextFrame(message: string): Frame | undefined {
  const end = message.indexOf('\0');
  const blank = message.indexOf('\n\n');
  const isOneFrame =
    end === message.length - 1 || (end === message.length - 2 && message.endsWith('\n'));
  if (!message.startsWith(COMMAND) || !isOneFrame || blank < COMMAND.length || blank > end)
    return undefined;

  const head = message.slice(COMMAND.length, blank);
  if (UNUSUAL_HEAD.test(head)) return undefined;

  const headers: Header[] = [];

  for (const line of head.split('\n')) {
    const colon = line.indexOf(':');
    if (colon === -1) return undefined;

    headers.push([line.slice(0, colon), line.slice(colon + 1)]);
  }

  // A plain slice would keep the whole message alive. Joining it to something makes a copy.
  const text = ` ${message.slice(blank + 2, end)}`.slice(1);
  const length = headerOf({ headers }, 'content-length');
  const hasItsLength =
    length === undefined || (length === String(text.length) && !NOT_ASCII.test(text));

  return hasItsLength && !text.startsWith('\uFEFF') ? new TextFrame(headers, text) : undefined;
}
