import { hasRole, type Role } from '../../src/model/people.ts';
import { ApiError } from '../apiError.ts';
import { READ_ONLY } from './httpError.ts';
import type { Session } from './sessions.ts';

export interface Person extends Session {
  kind: 'person';
  /** Their own sign-in to an outside bus, as an `Authorization` value. It is never stored. */
  busAuthorization: string | undefined;
}

export interface Agent {
  kind: 'agent';
  /** Its token's name. */
  name: string;
  owner: string | null;
  /** Its token's hash, which tells it from an earlier token of the same name. */
  hash: string;
}

/** Who makes a call to the server. */
export type Caller = Person | Agent;

/** The caller as a person with at least this role. Throws a 403 for anyone else. */
export function asPerson(caller: Caller, role: Role = 'viewer'): Person {
  if (caller.kind !== 'person') throw new ApiError(403, 'Only a person can do this.');
  if (hasRole(caller.role, role)) return caller;

  throw new ApiError(
    403,
    caller.role === 'viewer' ? READ_ONLY.error : 'Only an admin can do this.',
  );
}

/** The caller as an agent. Throws a 403 for a person. */
export function asAgent(caller: Caller): Agent {
  if (caller.kind === 'agent') return caller;
  throw new ApiError(
    403,
    'This route is for agents. Send the header Authorization: Bearer <token>.',
  );
}

export function isReadOnly(caller: Caller): boolean {
  return caller.kind === 'person' && caller.role === 'viewer';
}
