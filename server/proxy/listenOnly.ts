import { type Frame, type Header, StompDecoder } from '../../src/protocol/stomp.ts';

const HARMLESS_COMMANDS = new Set(['CONNECT', 'STOMP', 'SUBSCRIBE', 'UNSUBSCRIBE', 'DISCONNECT']);

/**
 * A subscriber to a queue takes its messages away from the agent, and RabbitMQ has headers that
 * attach a topic subscription to a named or lasting queue. So only these headers pass.
 */
const SUBSCRIBE_HEADERS = new Set(['destination', 'id', 'ack', 'receipt']);

/** Brokers differ on whether this ends a line, so one could find a header that we did not. */
const LONE_CARRIAGE_RETURN = /\r(?!\n)/;

/** Far above a CONNECT with a long token. It bounds the work done on each message. */
const MAX_LENGTH = 64 * 1024;

/**
 * Whether a WebSocket message holds only heart-beats and whole STOMP frames that change nothing.
 * Part of a frame does not pass, since the broker would join it to whatever comes next.
 */
export function onlyListens(message: string): boolean {
  if (message.length > MAX_LENGTH || LONE_CARRIAGE_RETURN.test(message)) return false;

  const decoder = new StompDecoder(MAX_LENGTH);
  const frames = decoder.push(message);

  return decoder.isBetweenFrames && frames.every((frame) => 'body' in frame && isHarmless(frame));
}

function isHarmless({ command, headers, body }: Frame): boolean {
  function isAllowed([name, value]: Header): boolean {
    if (name === 'content-length') return value === '0';
    if (command !== 'SUBSCRIBE') return true;

    return SUBSCRIBE_HEADERS.has(name) && (name !== 'destination' || value.startsWith('/topic/'));
  }

  return HARMLESS_COMMANDS.has(command) && body.length === 0 && headers.every(isAllowed);
}
