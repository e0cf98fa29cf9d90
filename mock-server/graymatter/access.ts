import type { FrameImpl } from '@stomp/stompjs';
import { type Account, accountWith, type Tokens } from './accounts.ts';
import type { GrayMatterSettings } from './settings.ts';
import type { StompError } from './stompConnection.ts';

/** Spring's message when a client may not do something. They do not name the destination. */
const ACCESS_DENIED =
  'Failed to send message to ExecutorSubscribableChannel[clientInboundChannel]: Access is denied';

type ConnectResult = { account: Account | undefined } | { error: StompError };

function refused(message: string, detail?: string): ConnectResult {
  return { error: { message, detail } };
}

/** Checks a client's first frame. */
export function checkConnect(
  { command, headers }: FrameImpl,
  { urlToken, tokens }: { urlToken: string | undefined; tokens: Tokens },
  { plainBroker, requireSignIn, checksSignIn }: GrayMatterSettings,
): ConnectResult {
  if (command !== 'CONNECT' && command !== 'STOMP') return refused('Illegal command');

  if (plainBroker && (headers.host ?? '/') !== '/') {
    return refused('Bad CONNECT', `Virtual host '${headers.host}' access denied`);
  }

  const credential = plainBroker ? headers.login : (headers.Authorization ?? urlToken);
  const account = plainBroker
    ? accountWith(headers.login, headers.passcode)
    : tokens.holderOf(credential ?? '');

  if (account || !checksSignIn || (credential === undefined && !requireSignIn)) return { account };

  return plainBroker
    ? refused('Bad CONNECT', `Access refused for user '${credential ?? ''}'`)
    : refused('Unauthorized: missing or invalid token');
}

/** Checks each later frame. */
export function checkFrame(
  { command, headers: { destination } }: FrameImpl,
  { plainBroker, refusedTopics, refusesSends }: GrayMatterSettings,
): StompError | undefined {
  if (command !== 'SUBSCRIBE' && command !== 'SEND') return undefined;
  if (destination === undefined) return { message: 'Missing destination' };

  if (command === 'SEND' ? refusesSends : refusedTopics.includes(destination)) {
    return { message: plainBroker ? 'access_refused' : ACCESS_DENIED };
  }

  if (!plainBroker || /^\/(topic|queue)\/[^/]+$/.test(destination)) return undefined;

  const hasKnownPrefix = /^\/(topic|queue)\//.test(destination);
  return {
    message: hasKnownPrefix ? 'Invalid destination' : 'Unknown destination',
    detail: `'${destination}' is not a valid destination.`,
  };
}
