import type { Identity } from '../../../model/link.ts';
import { PROTOCOL, VERSION } from '../decode/current.ts';
import { newId } from '../ids.ts';
import type { Fields } from '../json.ts';
import { type BusUplink, isBroker } from '../link/uplink.ts';

/** The most that the server's wrapper takes. */
export const MAX_OUTGOING_LENGTH = 100_000;

export const NOT_CURRENT = 'The bus is not connected, or is still catching up. Nothing was sent.';

/** The person who is signed in, or else one with the name that they typed and no roles. */
export function personAt({ credential }: BusUplink, typedName: string): Identity {
  const name = typedName.trim();
  return (
    credential?.identity ?? { username: name, displayName: name, principalId: null, roles: [] }
  );
}

export interface Outgoing extends Fields {
  eventId?: string;
  type: string;
  correlationId: string;
  payload: Fields;
  security?: Fields;
}

/** A v0.1 event from a person at this console, as JSON text. */
export function eventFrom(uplink: BusUplink, person: Identity, outgoing: Outgoing): string {
  return JSON.stringify({
    protocol: PROTOCOL,
    version: VERSION,
    eventId: newId(),
    timestamp: new Date(uplink.now()).toISOString(),
    source: {
      agentType: 'human',
      agentId: person.username,
      principalId: person.principalId ?? undefined,
      displayName: person.displayName,
    },
    ...outgoing,
    security: {
      authContext: authContextOf(uplink),
      rbac: person.roles,
      productionAllowed: false,
      containsSecrets: false,
      ...outgoing.security,
    },
  });
}

function authContextOf(uplink: BusUplink): string {
  if (uplink.credential === null) return 'none';
  return isBroker(uplink) ? 'broker' : 'jwt';
}
