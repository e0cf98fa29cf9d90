import type { Diagnosis } from '../../../model/link.ts';
import type { Ending } from '../../../protocol/stompClient.ts';
import type { HttpFailure } from './rest.ts';

const MESSAGE_TOO_BIG = 1009;

export function diagnoseEnding(ending: Ending, url: URL, signedIn: boolean): Diagnosis {
  switch (ending.how) {
    case 'refused':
      if (/virtual host/i.test(ending.said)) {
        return {
          cause: `The broker does not let this account use that virtual host (${ending.said}).`,
          remedy: 'Set brokerHost in the config file to the virtual host that the agents use.',
        };
      }

      // Our own server has put the bus's refusal into a sentence already.
      if (ending.said.startsWith('The bus ')) return { cause: ending.said, remedy: 'Sign in.' };

      return signedIn
        ? {
            cause: `The bus refused your sign-in, which may have expired: ${ending.said}`,
            remedy: 'Sign in again.',
          }
        : { cause: `The bus requires a sign-in: ${ending.said}`, remedy: 'Sign in.' };
    case 'error':
      return {
        cause: `The bus ended the connection with an error: ${ending.said}`,
        remedy: 'The console is reconnecting. If this repeats, look in the bus’s log.',
      };
    case 'silent':
      return {
        cause: 'The bus has gone silent, though its socket stayed open.',
        remedy:
          'The console is reconnecting. If this repeats, look for a proxy that buffers or drops idle WebSockets.',
      };
    case 'unanswered':
      return {
        cause: `Nothing at ${url.host} answered STOMP’s CONNECT in time.`,
        remedy: 'Check that the address is a STOMP WebSocket, and that any proxy passes upgrades.',
      };
    case 'closed':
      return diagnoseClosing(ending.code, ending.said, url);
  }
}

function diagnoseClosing(code: number, said: string, url: URL): Diagnosis {
  if (code === MESSAGE_TOO_BIG) {
    return {
      cause: 'The socket was closed because a message was too large.',
      remedy: 'Raise the bus’s frame limit, or have agents link to large evidence.',
    };
  }

  return {
    cause: said || `The bus at ${url.host}${url.pathname} is unreachable, or closed the socket.`,
    remedy:
      'The console keeps trying. Check that the bus is running, and the address given to --graymatter or --broker.',
  };
}

export function diagnoseTopic(topic: string, said: string): Diagnosis {
  return {
    cause: `The topic ${topic} is not allowed for this account, and is skipped: ${said}`,
    remedy: 'Sign in with an account that may read it, or have it granted to this one.',
  };
}

/** `what` names the thing that could not be read: "The agent directory". */
export function diagnoseRoute(what: string, { status, reason }: HttpFailure): Diagnosis {
  const cause = `${what} could not be read: ${reason}.`;

  if (status === 401) return { cause, remedy: 'Sign in, or sign in again.' };
  if (status === 403) return { cause, remedy: 'Sign in with an account that may read it.' };
  if (status === 402) return { cause, remedy: 'Check the account’s credit on the server.' };

  return { cause, remedy: 'The console will try again. If this lasts, look in the server’s log.' };
}
