const HEARTBEATS = /^[\r\n]*/;

/** A command, its headers, a blank line and no body. */
const BODILESS_FRAME = /^([A-Z]+)\r?\n((?:[^\r\n]+\r?\n)*)\r?\n$/;

const HARMLESS_COMMANDS = new Set(['CONNECT', 'STOMP', 'UNSUBSCRIBE', 'DISCONNECT']);

/**
 * A subscriber to a queue takes its messages away from the agent, and RabbitMQ has headers that
 * attach a topic subscription to a named or lasting queue. So only these headers pass.
 */
const SUBSCRIBE_HEADER = /^(?:destination:\/topic\/|id:|ack:|receipt:|content-length:0$)/;

/** Far above a CONNECT with a long token. It bounds the work done on each message. */
const MAX_LENGTH = 64 * 1024;

/**
 * Whether a WebSocket message holds only heart-beats and whole STOMP frames that change nothing.
 * Part of a frame does not pass, since the broker would join it to whatever comes next.
 */
export function onlyListens(message: string): boolean {
  if (message.length > MAX_LENGTH) return false;

  const frames = message.split('\0').map((frame) => frame.replace(HEARTBEATS, ''));
  const rest = frames.pop();

  return rest === '' && frames.every(isHarmless);
}

function isHarmless(frame: string): boolean {
  const [, command = '', headers = ''] = BODILESS_FRAME.exec(frame) ?? [];
  if (command !== 'SUBSCRIBE') return HARMLESS_COMMANDS.has(command);

  return headers.split(/\r?\n/).every((header) => header === '' || SUBSCRIBE_HEADER.test(header));
}
