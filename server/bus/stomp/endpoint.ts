import type { IncomingMessage } from 'node:http';
import { WebSocketServer } from 'ws';
import { type Frame, headerOf } from '../../../src/protocol/stomp.ts';
import { bearerOf, hasAgentToken } from '../../access/agentAccess.ts';
import { asPerson } from '../../access/caller.ts';
import { checkOrigin } from '../../access/origin.ts';
import { type AccessPolicy, checkAccess, queryWithoutKey } from '../../access/policy.ts';
import { type AgentTokens, TOKEN_REFUSED } from '../../agents/tokens.ts';
import { ApiError } from '../../apiError.ts';
import { refuseUpgrade, type SocketRoute } from '../../socketRoutes.ts';
import { AgentClient } from '../builtIn/agentClient.ts';
import { BuiltInBus } from '../builtIn/builtInBus.ts';
import type { EventBus } from '../eventBus.ts';
import { type Client, StompConnection } from './connection.ts';
import { Peer } from './peer.ts';
import { personClient } from './personClient.ts';

export interface EndpointDeps {
  policy: AccessPolicy;
  bus: EventBus;
  tokens: AgentTokens;
  now(): number;
}

/** A larger message closes the socket with 1009. A smaller one with too large a frame gets an ERROR. */
const MAX_MESSAGE_BYTES = 8 * 2 ** 20;

const NO_TOKEN =
  'Send an agent token in CONNECT, as "Authorization: Bearer <token>" or as the passcode.';

/** STOMP at `swarm`: the log for people and, on the built-in bus, the bus itself for agents. */
export function swarmEndpoint({ policy, bus, tokens, now }: EndpointDeps): SocketRoute {
  const builtIn = bus instanceof BuiltInBus ? bus : undefined;

  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    // A frame that is not UTF-8 is refused with that reason, which closing the socket would not give.
    skipUTF8Validation: true,
    handleProtocols: (offered) =>
      ['v12.stomp', 'v11.stomp'].find((name) => offered.has(name)) ?? false,
  });

  async function agentClient(token: string, own: BuiltInBus, peer: Peer): Promise<Client> {
    const agent = await tokens.find(token);
    if (agent === undefined) throw new ApiError(401, TOKEN_REFUSED);

    if (!peer.closed.aborted) {
      peer.closed.addEventListener(
        'abort',
        tokens.whenRemoved(agent, () => peer.refuse(TOKEN_REFUSED)),
      );
    }
    return new AgentClient(agent, own, peer);
  }

  return {
    path: 'swarm',

    async upgrade(request, stream, head) {
      const grant = await checkAccess(request, policy, stream);

      // An agent shows its token only once the socket is open.
      const refusal = builtIn ? checkOrigin(request.headers, policy) : 'error' in grant && grant;
      if (refusal) return refuseUpgrade(stream, refusal);

      sockets.handleUpgrade(request, stream, head, (socket) => {
        new StompConnection(socket, new Peer(socket, stream), async (connect, peer) => {
          const token = tokenIn(connect, request);

          if (builtIn && token !== undefined) return agentClient(token, builtIn, peer);
          if ('error' in grant) throw new ApiError(401, NO_TOKEN);

          return personClient(asPerson(grant.caller), connect, { bus, peer, now });
        });
      });
    },

    // Subscriptions read the database until their sockets have closed.
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      await new Promise((resolve) => sockets.close(resolve));
    },
  };
}

/** Any other bearer token on the upgrade itself is meant for a reverse proxy. */
function tokenIn(connect: Frame, request: IncomingMessage): string | undefined {
  const header = headerOf(connect, 'Authorization') ?? headerOf(connect, 'authorization');

  return (
    (header?.replace(/^Bearer +/i, '') ?? headerOf(connect, 'passcode'))?.trim() ??
    (hasAgentToken(request.headers) ? bearerOf(request.headers) : undefined) ??
    queryWithoutKey(request).get('token') ??
    undefined
  );
}
