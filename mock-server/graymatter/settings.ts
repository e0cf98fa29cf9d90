/** How the server behaves. Each can be changed while it runs. */
export class GrayMatterSettings {
  /** Refuse callers with no credentials. Wrong credentials are always refused. */
  requireSignIn = false;
  /** Act as RabbitMQ does: `login` and `passcode`, flat topics, no `/app` and no REST. */
  plainBroker = false;
  /** A subscription to one of these gets an ERROR frame and a closed socket. */
  refusedTopics: string[] = [];
  /** How a refusal comes: as an ERROR frame, a closed socket, or no word on that socket again. */
  refusesBy: 'error' | 'close' | 'silence' = 'error';
  refusesSends = false;
  /** Off, any credentials are let in, as by a broker with no accounts set up. */
  checksSignIn = true;
  /** Read at the start. Spring's SockJS endpoints have their WebSocket below their own address. */
  socketPath = '/swarm';
  /** Offer the routes that list and reject approvals, which a real server may lack. */
  approvalListing = true;
  /** Repeat what is sent to `/app/chat` on `/topic/messages`. */
  echo = true;
  /** Repeat registrations, command deliveries and replies on topics. A real server may not. */
  relayAgentTraffic = true;
  /** Confirm each frame that asks for it. Spring's own broker confirms only DISCONNECT. */
  receipts = true;
  heartbeatMs = 10_000;
  /** The most records on a page of `/v1/Agent`, whatever size is asked for. */
  pageCap = 100;
  /** How many recent messages a new subscriber is sent. Real topics replay none. */
  replay = 0;
  now = (): number => Date.now();
}
