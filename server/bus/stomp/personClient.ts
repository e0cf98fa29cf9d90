import { fields, parseJson, text } from '../../../src/protocol/json.ts';
import { type Frame, headerOf, textOf } from '../../../src/protocol/stomp.ts';
import { LOG_DESTINATION } from '../../../src/sources/graymatter/link/logProtocol.ts';
import { asPerson, type Person } from '../../access/caller.ts';
import { ApiError } from '../../apiError.ts';
import { type EventBus, includesTopic } from '../eventBus.ts';
import { type Client, sinceOf } from './connection.ts';
import { serveLog } from './logSubscription.ts';
import type { Peer } from './peer.ts';
import { topicServer } from './topicSubscription.ts';

/** A sign-in that the bus no longer accepts reads on for no longer than this. */
const RECHECK_MS = 60_000;

/** A page, or a person's script. It signs in to us as it would to the bus, and reads the masked log. */
export async function personClient(
  holder: Person,
  connect: Frame,
  { bus, peer, now }: { bus: EventBus; peer: Peer; now(): number },
): Promise<Client> {
  const person = { ...holder, busAuthorization: authorizationIn(connect) };
  const alone = bus.aloneBecause();
  if (alone !== undefined) throw new ApiError(502, `The server keeps no log. ${alone}`);

  const topics = await bus.topicsFor(person);

  async function recheck(): Promise<void> {
    if (bus.status().state !== 'live') return;

    const current = await bus.topicsFor(person).catch(() => undefined);
    if (String(current) !== String(topics))
      peer.fail('The bus has changed what this sign-in may read.');
  }

  if (topics !== 'all' && !peer.closed.aborted) {
    const timer = setInterval(recheck, RECHECK_MS);
    const stopFollowing = bus.onStatus(recheck);

    peer.closed.addEventListener('abort', () => {
      clearInterval(timer);
      stopFollowing();
    });
  }

  return {
    async subscribe(subscription) {
      const { destination, frame } = subscription;
      sinceOf(frame);

      if (destination === LOG_DESTINATION)
        return () => serveLog(subscription, { bus, topics, peer, now });

      if (!destination.startsWith('/topic/') || !includesTopic(topics, destination)) {
        throw new ApiError(403, `This sign-in may not read ${destination}.`);
      }
      return topicServer(subscription, { log: bus.log, peer });
    },

    async send(_destination, frame) {
      return { stored: bus.relay(asPerson(person, 'approver'), unwrapped(textOf(frame))) };
    },
  };
}

function authorizationIn(connect: Frame): string | undefined {
  // A page escapes these for RabbitMQ, and we will do so again.
  const [login, passcode] = ['login', 'passcode'].map((name) =>
    headerOf(connect, name)?.replaceAll('\\\\', '\\'),
  );

  return login === undefined
    ? headerOf(connect, 'Authorization')
    : `Basic ${Buffer.from(`${login}:${passcode ?? ''}`).toString('base64')}`;
}

/** A page wraps an event as ValkyrAI wants it, and so will `publish`. */
function unwrapped(body: string): string {
  const { type, payload } = fields(parseJson(body));
  return (type === 'broadcast' && text(payload)) || body;
}
