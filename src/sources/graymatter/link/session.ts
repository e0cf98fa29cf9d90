import type { Credential, Network } from '../../../model/source.ts';
import { type Frame, type Header, headerOf } from '../../../protocol/stomp.ts';
import {
  type Ending,
  type Socket,
  type SocketEvent,
  StompClient,
  type StompListener,
} from '../../../protocol/stompClient.ts';
import { isBroker, settingsOf } from './context.ts';
import { quote } from './rest.ts';

/** What it takes to open a session. The server has these too, with a socket of its own making. */
export interface SessionDeps extends Pick<Network, 'config' | 'baseUrl'> {
  credential: Credential | null;
  openSocket(url: string, protocols: string[]): Socket;
}

/** A bus may refuse a CONNECT for its own trouble, which no sign-in would cure. */
const OUTAGE = /not available|unavailable|internal server error/i;

/** RabbitMQ 3.10 closes the socket with this in place of sending an ERROR frame. */
const RABBITMQ_HUNG_UP = 'STOMP died';

const RABBITMQ_ERROR: Ending = {
  how: 'error',
  said: 'RabbitMQ ended the session. Its log has the cause.',
  receipt: undefined,
};

/** Spring closes a socket that sends it more than 64 KiB at once. This leaves room for headers. */
const MAX_OUTGOING_BYTES = 63 * 1024;

export const TOO_LARGE = 'It is too large for the bus, which takes 64 KiB. Nothing was sent.';

/** The bus's sockets, to try in turn. */
export function socketUrls(deps: Pick<Network, 'config' | 'baseUrl'>): URL[] {
  const { sockets } = settingsOf(deps);
  const proxy = isBroker(deps) ? 'proxy/broker/' : 'proxy/graymatter/swarm';

  return (sockets.length > 0 ? sockets : [proxy]).map((address) =>
    socketUrl(address, deps.baseUrl),
  );
}

export function socketUrl(address: string, baseUrl: string): URL {
  return new URL(new URL(address, baseUrl).href.replace(/^http/, 'ws'));
}

/** Connects under a person's sign-in. What the bus says of an ending is made safe to show. */
export function openSession(deps: SessionDeps, url: URL, listener: StompListener): StompClient {
  let wasConnected = false;

  return new StompClient(socketFor(deps, url), connectHeaders(deps), {
    ...listener,

    connected(frame) {
      wasConnected = true;
      listener.connected(frame);
    },

    ended(ending) {
      const isRefusal = wasConnected && ending.how === 'closed' && ending.said === RABBITMQ_HUNG_UP;
      listener.ended(isRefusal ? RABBITMQ_ERROR : safeToShow(ending, deps.credential));
    },
  });
}

export function isRabbitMq(connected: Frame): boolean {
  return headerOf(connected, 'server')?.startsWith('RabbitMQ') ?? false;
}

/** How a v0.1 event is put on this bus. Undefined if it is too large. */
export function sendFrameOf(
  deps: Pick<Network, 'config'>,
  event: string,
): { headers: Header[]; body: string } | undefined {
  const isWrapped = settingsOf(deps).profile === 'valkyrai';
  const body = isWrapped ? JSON.stringify({ type: 'broadcast', payload: event }) : event;

  if (isWrapped && new TextEncoder().encode(body).length > MAX_OUTGOING_BYTES) return undefined;

  const headers: Header[] = [
    ['destination', isBroker(deps) ? '/topic/agent-commands' : '/app/chat'],
    // ValkyrAI's handlers take a raw string, and would have JSON converted for them first.
    ['content-type', 'text/plain;charset=UTF-8'],
  ];

  // RabbitMQ then keeps it through a restart of its own, for those who listen with a durable queue.
  if (isBroker(deps)) headers.push(['persistent', 'true']);

  return { headers, body };
}

function socketFor(deps: SessionDeps, url: URL): Socket {
  const { credential } = deps;
  const { tokenInQuery, profile, log } = settingsOf(deps);
  const address = new URL(url);
  const isOwnServer = log !== undefined && url.href === socketUrl(log, deps.baseUrl).href;

  if (credential !== null && tokenInQuery && profile === 'valkyrai' && !isOwnServer) {
    address.searchParams.set('token', credential.secret);
  }

  try {
    return deps.openSocket(address.href, ['v12.stomp']);
  } catch {
    // The browser's message is not shown, because it quotes the URL and so perhaps the token.
    const reason = 'The browser refused to open the socket, as it does for ws: on an https: page.';

    return {
      send: () => {},
      close: () => {},

      addEventListener(type: string, listener: (event: SocketEvent) => void): void {
        if (type === 'close') queueMicrotask(() => listener({ code: 0, reason, data: undefined }));
      },
    };
  }
}

function connectHeaders(deps: SessionDeps): Header[] {
  const { credential } = deps;
  const { brokerHost } = settingsOf(deps);

  if (!isBroker(deps)) return credential ? [['Authorization', `Bearer ${credential.secret}`]] : [];

  const headers: Header[] = brokerHost === undefined ? [] : [['host', brokerHost]];
  if (credential)
    headers.push(['login', credential.identity.username], ['passcode', credential.secret]);

  // RabbitMQ unescapes the headers of CONNECT, though the specification says not to.
  return headers.map(([name, value]) => [name, value.replaceAll('\\', '\\\\')]);
}

function safeToShow(ending: Ending, credential: Credential | null): Ending {
  if (!('said' in ending)) return ending;

  const said = quote(ending.said, credential);
  return ending.how === 'refused' && OUTAGE.test(said)
    ? { ...ending, how: 'error', said }
    : { ...ending, said };
}
