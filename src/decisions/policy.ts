import type { Identity } from '../model/link.ts';
import type { Role } from '../model/people.ts';
import type { Guardrails } from './guardrails.ts';
import type { Policy } from './record.ts';

/** Someone whom the console itself has let in. */
export interface ConsolePerson {
  name: string;
  role: Role;
}

/** Someone who would answer, as far as their sign-in proves. */
export interface Approver {
  username: string;
  roles: string[];
}

const ANYONE: Policy = { approvers: [], role: null, requireProof: false };

export function policyFor(isProduction: boolean, guardrails: Guardrails): Policy {
  if (!isProduction) return ANYONE;

  const { releaseOwners: approvers, productionRole, requireProof } = guardrails;
  return { approvers, role: approvers.length > 0 ? null : productionRole, requireProof };
}

/** Why this person may not approve, or null if they may. Null for `person` is no sign-in. */
export function lacksAuthority(
  person: Approver | null,
  { approvers, role }: Policy,
): string | null {
  if (approvers.length === 0 && role === null) return null;
  if (person === null) return 'Sign in to approve production.';

  if (role !== null) {
    return person.roles.includes(role) ? null : `Approving production takes the role ${role}.`;
  }
  return approvers.includes(person.username)
    ? null
    : `Only a release owner can approve production: ${approvers.join(', ')}.`;
}

/** In the console's own eyes, an admin holds the production role. */
export function consoleIdentity({ name, role }: ConsolePerson, guardrails: Guardrails): Identity {
  const roles = role === 'admin' ? [guardrails.productionRole] : [];
  return { username: name, displayName: name, principalId: null, roles };
}
