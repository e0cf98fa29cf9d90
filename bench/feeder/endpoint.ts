import type { Serializable } from 'node:child_process';
import type { Endpoint } from 'comlink';

interface Channel {
  connected: boolean;
  send?(message: Serializable): unknown;
  on(event: 'message', listener: (data: unknown) => void): unknown;
}

/** Either end of a child process's channel, as Comlink needs it. */
export function endpointOf(channel: Channel): Endpoint {
  const target = new EventTarget();
  channel.on('message', (data) => target.dispatchEvent(new MessageEvent('message', { data })));

  return {
    // Comlink sends a release message when a proxy is collected, which may be after the other end is gone.
    postMessage: (message) => channel.connected && channel.send?.(message),
    addEventListener: (type, listener) => target.addEventListener(type, listener),
    removeEventListener: (type, listener) => target.removeEventListener(type, listener),
  };
}
