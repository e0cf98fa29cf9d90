import type { Identity } from '../../../model/link.ts';
import { newId } from '../../../protocol/digest.ts';
import type { Fields } from '../../../protocol/json.ts';
import { PROTOCOL, VERSION } from '../decode/current.ts';
import { type BusContext, isBroker } from '../link/context.ts';

/** The most that the server's wrapper takes. */
export const MAX_OUTGOING_LENGTH = 100_000;

export const NOT_CURRENT = 'The bus is not connected, or is still catching up. Nothing was sent.';

/** The person who is signed in, or else one with the name that they typed and no roles. */
export function personAt({ credential }: BusContext, typedName: string): Identity {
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
export function eventFrom(context: BusContext, person: Identity, outgoing: Outgoing): string {
  return JSON.stringify({
    protocol: PROTOCOL,
    version: VERSION,
    eventId: newId(),
    timestamp: new Date(context.now()).toISOString(),
    source: {
      agentType: 'human',
      agentId: person.username,
      principalId: person.principalId ?? undefined,
      displayName: person.displayName,
    },
    ...outgoing,
    security: {
      authContext: authContextOf(context),
      rbac: person.roles,
      productionAllowed: false,
      containsSecrets: false,
      ...outgoing.security,
    },
  });
}

function authContextOf(context: BusContext): string {
  if (context.credential === null) return 'none';
  return isBroker(context) ? 'broker' : 'jwt';
}
