import type { BusEvent } from '../../../src/sources/graymatter/input.ts';
import { FIXED_TOPICS } from '../../../src/sources/graymatter/link/subscriptions.ts';
import { ApiError } from '../../apiError.ts';
import { REQUEST_TOPIC } from '../log/insert.ts';

/* The bus has the destinations of the SWARM protocol, and no others. */

export const PRESENCE_TOPIC = '/topic/agents';
export const GRAPH_TOPIC = '/topic/swarm-graph';
export const CONTROL_QUEUE = '/user/queue/swarm-control';

const QUEUE = /^\/queue\/agents\/([^/]{1,512})\/commands$/;
const WORKFLOW_TOPIC = /^\/topic\/(?:workflow\/[^/]+|workflows\/[^/]+\/events)$/;

/** Some clients subscribe to these as a matter of course. Nothing is published on them here. */
const SILENT = /^\/(?:topic\/swarm\/[^/]+|user\/(?:[^/]+\/)?queue\/(?:private|notifications))$/;

/** Where what is sent to each of the server's handlers comes out. */
const HANDLERS = new Map([
  ['/app/chat', '/topic/messages'],
  ['/app/agent/register', PRESENCE_TOPIC],
  ['/app/agent/announce', PRESENCE_TOPIC],
  ['/app/swarm/control', PRESENCE_TOPIC],
  ['/app/agent/ack', '/topic/statuses'],
  ['/app/command', '/topic/statuses'],
]);

const TOPICS_BY_TYPE: [RegExp, string][] = [
  [/^presence\./, PRESENCE_TOPIC],
  [/^(?:deploy|command)\.(?:requested|approved|denied)$/, REQUEST_TOPIC],
  [/^(?:task|deploy|command)\./, '/topic/statuses'],
  [/^git\./, '/topic/git-activity'],
];

export function queueOf(instance: string): string {
  return `/queue/agents/${instance}/commands`;
}

export function instanceOfQueue(destination: string): string | undefined {
  return QUEUE.exec(destination)?.[1];
}

export function isTopic(destination: string): boolean {
  return FIXED_TOPICS.includes(destination) || WORKFLOW_TOPIC.test(destination);
}

export function isSilent(destination: string): boolean {
  return SILENT.test(destination);
}

/** The topic or queue under which a SEND is stored. */
export function storedUnder(destination: string): string {
  if (destination === GRAPH_TOPIC)
    throw new ApiError(403, `Only the server publishes on ${GRAPH_TOPIC}.`);
  if (isTopic(destination) || QUEUE.test(destination)) return destination;

  const topic = HANDLERS.get(destination);
  if (topic === undefined) throw noSuchDestination(destination);

  return topic;
}

/** For an event that came with no destination. A command for one agent is for its eyes only. */
export function usualDestination({ type, target }: BusEvent): string {
  const queue = type === 'command.requested' && target && queueOf(target.key);
  if (queue && QUEUE.test(queue)) return queue;

  return TOPICS_BY_TYPE.find(([pattern]) => pattern.test(type))?.[1] ?? '/topic/messages';
}

export function noSuchDestination(destination: string): ApiError {
  return new ApiError(
    404,
    `This bus has only the destinations of the SWARM protocol, and ${destination} is not one.`,
  );
}
