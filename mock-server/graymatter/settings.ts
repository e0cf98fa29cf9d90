/** How the server behaves. Each can be changed while it runs. */
export interface GrayMatterSettings {
  /** Refuse callers with no credentials. Wrong credentials are always refused. */
  requireSignIn: boolean;
  /** Act as RabbitMQ does: `login` and `passcode`, flat topics, no `/app` and no REST. */
  plainBroker: boolean;
  /** A subscription to one of these gets an ERROR frame and a closed socket. */
  refusedTopics: string[];
  /** Offer the routes that list and reject approvals, which a real server may lack. */
  approvalListing: boolean;
  /** Repeat what is sent to `/app/chat` on `/topic/messages`. */
  echo: boolean;
  /** Repeat registrations, command deliveries and replies on topics. A real server may not. */
  relayAgentTraffic: boolean;
  heartbeatMs: number;
  /** The most records on a page of `/v1/Agent`, whatever size is asked for. */
  pageCap: number;
  /** How many recent messages a new subscriber is sent. Real topics replay none. */
  replay: number;
  now(): number;
}

export const DEFAULT_SETTINGS: GrayMatterSettings = {
  requireSignIn: false,
  plainBroker: false,
  refusedTopics: [],
  approvalListing: true,
  echo: true,
  relayAgentTraffic: true,
  heartbeatMs: 10_000,
  pageCap: 100,
  replay: 0,
  now: () => Date.now(),
};
