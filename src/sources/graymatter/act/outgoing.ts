import type { Identity } from '../../../model/link.ts';
import { newId } from '../../../protocol/digest.ts';
import { type Fields, stringifyJson } from '../../../protocol/json.ts';
import { PROTOCOL, VERSION } from '../decode/current.ts';
import { type BusContext, isBroker } from '../link/context.ts';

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
  return personsEvent(person, outgoing, {
    now: context.now(),
    authContext: authContextOf(context),
  });
}

/** When an event is sent, and under what kind of sign-in. */
export interface Moment {
  now: number;
  authContext: string;
}

export function personsEvent(
  person: Identity,
  outgoing: Outgoing,
  { now, authContext }: Moment,
): string {
  return stringifyJson({
    protocol: PROTOCOL,
    version: VERSION,
    eventId: newId(),
    timestamp: new Date(now).toISOString(),
    source: {
      agentType: 'human',
      agentId: person.username,
      principalId: person.principalId ?? undefined,
      displayName: person.displayName,
    },
    ...outgoing,
    security: {
      authContext,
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
