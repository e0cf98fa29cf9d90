import { WebSocketServer } from 'ws';
import { MAX_SOCKET_MESSAGE_BYTES } from '../../../src/protocol/stomp.ts';
import { asPerson } from '../../access/caller.ts';
import { type AccessPolicy, checkAccess } from '../../access/policy.ts';
import { refuseUpgrade, type SocketRoute } from '../../upgrades.ts';
import type { EventBus } from '../eventBus.ts';
import { StompConnection } from './connection.ts';
import { Peer } from './peer.ts';
import { personClient } from './personClient.ts';

export interface EndpointDeps {
  policy: AccessPolicy;
  bus: EventBus;
  now(): number;
}

/** STOMP at `swarm`. */
export function swarmEndpoint({ policy, bus, now }: EndpointDeps): SocketRoute {
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_SOCKET_MESSAGE_BYTES,
    // A frame that is not UTF-8 is refused with that reason, which closing the socket would not give.
    skipUTF8Validation: true,
    handleProtocols: (offered) =>
      ['v12.stomp', 'v11.stomp'].find((name) => offered.has(name)) ?? false,
  });

  return {
    path: 'swarm',

    async upgrade(request, stream, head) {
      const grant = await checkAccess(request, policy, stream);
      if ('error' in grant) return refuseUpgrade(stream, grant);

      sockets.handleUpgrade(request, stream, head, (socket) => {
        new StompConnection(socket, new Peer(socket, stream), (connect, peer) =>
          personClient(asPerson(grant.caller), connect, { bus, peer, now }),
        );
      });
    },

    close() {
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}
