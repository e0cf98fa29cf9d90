import { type Backend, startBackend } from '../support/backend.ts';
import type { Log } from '../support/log.ts';
import { StreamFaults } from '../support/streamFaults.ts';
import { type Account, RELEASE_OWNER } from './accounts.ts';
import { appHandlers } from './appHandlers.ts';
import type { Approvals } from './approvals.ts';
import type { ClientFrame, SentMessage } from './broker.ts';
import type { Directory } from './directory.ts';
import { springError } from './errors.ts';
import { installRest } from './rest.ts';
import { createServer } from './server.ts';
import { GrayMatterSettings } from './settings.ts';
import type { Command, Graph, Instance } from './swarmOps.ts';
import { usualTopic } from './topics.ts';

export type GrayMatterOptions = Partial<GrayMatterSettings>;

export interface GrayMatter extends Backend {
  wsUrl: string;
  configure(settings: Partial<GrayMatterSettings>): void;

  /** Text goes out as it is, and anything else as JSON. Returns what it was given. */
  publish<Message>(message: Message, destination?: string): Message;
  subscribers(destination: string): number;
  /** Topics replay nothing, so wait for this before publishing. Default: the main topics. */
  subscribed(...destinations: string[]): Promise<void>;
  /** Every frame that clients sent, without its body. */
  frames: Log<ClientFrame>;
  /** The SEND frames, with their bodies unwrapped. */
  sent: Log<SentMessage>;

  tokenFor(account?: Account): string;
  /** Every token issued so far is refused from now on. Open sockets stay open. */
  revokeTokens(): void;

  directory: Directory;
  approvals: Approvals;
  /** Lists an instance in the live registry, as if it had registered. */
  register(instanceId: string, fields?: Partial<Instance>): Instance;
  /** The commands that the server accepted for delivery. */
  commands: Log<Command>;
  /** Passes on a reply to a command as if its target had sent it. */
  relayReply(reply: object): void;
  /** Serves this topology over REST from now on, and publishes it. */
  setGraph(graph: Graph): void;
}

const MAIN_TOPICS = [
  '/topic/messages',
  '/topic/statuses',
  '/topic/agents',
  '/topic/agent-commands',
];

/** A stand-in for a ValkyrAI server, or for a plain broker, on a loopback port. */
export async function startGrayMatter(options: GrayMatterOptions = {}): Promise<GrayMatter> {
  const streams = new StreamFaults();
  const server = createServer({ ...new GrayMatterSettings(), ...options }, streams);
  const { broker, swarmOps, tokens } = server;
  broker.onSend = appHandlers(server);

  const backend = await startBackend({
    streams,
    refuse: springError,
    onStop: () => swarmOps.forget(),
    install(app) {
      installRest(app, server);
      broker.attach(app.server);
    },
  });

  function publish<Message>(message: Message, destination = usualTopic(message)): Message {
    broker.publish(destination, typeof message === 'string' ? message : JSON.stringify(message));
    return message;
  }

  return {
    ...backend,
    wsUrl: `${backend.url.replace('http', 'ws')}/swarm`,
    configure: (settings) => Object.assign(server.settings, settings),

    publish,
    subscribers: (destination) => broker.subscribers(destination),
    async subscribed(...destinations) {
      const wanted = destinations.length > 0 ? destinations : MAIN_TOPICS;
      const isMet = (): boolean => wanted.every((topic) => broker.subscribers(topic) > 0);
      if (!isMet()) await broker.frames.next(isMet);
    },
    frames: broker.frames,
    sent: broker.sent,

    tokenFor: (account = RELEASE_OWNER) => tokens.issue(account),
    revokeTokens: () => tokens.revokeAll(),

    directory: server.directory,
    approvals: server.approvals,
    register: (instanceId, fields) => swarmOps.register(instanceId, fields),
    commands: swarmOps.issued,
    relayReply(reply) {
      swarmOps.recordReply(reply);
      if (server.settings.relayAgentTraffic) publish(reply, '/topic/statuses');
    },
    setGraph(graph) {
      swarmOps.fixedGraph = graph;
      publish(graph);
    },
  };
}
