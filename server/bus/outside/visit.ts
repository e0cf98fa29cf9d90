import type { Credential } from '../../../src/model/source.ts';
import type { Header } from '../../../src/protocol/stomp.ts';
import type { StompClient } from '../../../src/protocol/stompClient.ts';
import { diagnoseEnding } from '../../../src/sources/graymatter/link/diagnoses.ts';
import { isRabbitMq, openSession } from '../../../src/sources/graymatter/link/session.ts';
import { sessionDeps, type Upstream } from './socket.ts';

export type Visit =
  | { outcome: 'accepted' }
  | {
      /**
       * `unreachable` and `sign-in-refused`: nothing was sent. `refused`: an ERROR followed what was
       * sent. `unknown`: the bus hung up, or said nothing in time.
       */
      outcome: 'unreachable' | 'sign-in-refused' | 'refused' | 'unknown';
      said: string;
    };

const ANSWER_WITHIN_MS = 5000;

interface Request {
  command: 'SUBSCRIBE' | 'SEND';
  headers: Header[];
  body?: string;
}

/** Connects under a person's sign-in, sends some frames and leaves. Only a receipt means yes. */
export function visit(
  upstream: Upstream,
  credential: Credential | null,
  requests: Request[] = [],
): Promise<Visit> {
  const { address } = upstream.stomp;

  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;

    function finish(result: Visit): void {
      clearTimeout(timer);
      session.close();
      resolve(result);
    }

    const session = openSession(sessionDeps(upstream, credential), address, {
      message: () => {},

      async connected(frame) {
        const said = `The bus gave no answer in ${ANSWER_WITHIN_MS / 1000} seconds.`;
        timer = setTimeout(() => finish({ outcome: 'unknown', said }), ANSWER_WITHIN_MS);

        if (await confirms(session, requests, isRabbitMq(frame))) finish({ outcome: 'accepted' });
      },

      ended(ending) {
        const wasConnected = timer !== undefined;

        if (ending.how === 'refused')
          return finish({ outcome: 'sign-in-refused', said: ending.said });
        if (ending.how === 'error' && wasConnected)
          return finish({ outcome: 'refused', said: ending.said });

        finish(
          wasConnected
            ? { outcome: 'unknown', said: 'The bus closed the connection without an answer.' }
            : { outcome: 'unreachable', said: diagnoseEnding(ending, address, true).cause },
        );
      },
    });
  });
}

/**
 * Spring confirms only DISCONNECT, and an ERROR for anything before it comes first. RabbitMQ confirms
 * all but DISCONNECT, on which it hangs up and drops the receipts that it still owes.
 */
async function confirms(
  session: StompClient,
  requests: Request[],
  eachFrame: boolean,
): Promise<boolean> {
  if (eachFrame) {
    const receipts = requests.map(({ command, headers, body }, index) =>
      session.request(String(index), command, headers, body),
    );
    return (await Promise.all(receipts)).every(Boolean);
  }

  for (const { command, headers, body } of requests) session.send(command, headers, body);
  return session.request('goodbye', 'DISCONNECT', []);
}
