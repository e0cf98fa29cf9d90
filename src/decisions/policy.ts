import type { Guardrails } from '../model/config.ts';
import type { Decision } from '../model/decision.ts';
import type { Identity } from '../model/link.ts';
import type { Approver, Role } from '../model/people.ts';
import { environmentsOf, isNonProduction, isProduction, type Proposal } from './guardrails.ts';
import { environmentsIn, type Policy, productionTargetIn, type RequestRecord } from './record.ts';

/* What an approval takes, by the settings alone. `quorum.ts` applies it to people and their votes. */

/** Someone whom the console itself has let in. */
export interface ConsolePerson {
  name: string;
  role: Role;
}

/** Covers all that counts as production and has no entry of its own. */
export const PRODUCTION = 'production';

const ANYONE: Policy = {
  environments: [],
  isProduction: false,
  approvals: 1,
  approvers: null,
  role: null,
  passkey: false,
  selfApproval: null,
  requireProof: false,
};

/** A request that names several environments must meet the policy of each. */
export function policyFor(
  isProduction: boolean,
  guardrails: Guardrails,
  named: string[] = [],
): Policy {
  const parts = named.map((name) => policyIn(name, guardrails));
  const isUnnamed = isProduction && !parts.some((part) => part.isProduction);

  return [...parts, ...(isUnnamed ? [productionPolicy(PRODUCTION, guardrails)] : [])].reduce(
    stricter,
    ANYONE,
  );
}

export function policyOfRecord(record: RequestRecord, guardrails: Guardrails): Policy {
  return policyFor(productionTargetIn(record) !== null, guardrails, environmentsIn(record));
}

export function policyOfDecision(decision: Decision, guardrails: Guardrails): Policy {
  return policyFor(decision.productionTarget !== null, guardrails, decision.environments);
}

export function policyOfProposal(proposal: Proposal, guardrails: Guardrails): Policy {
  return policyFor(isProduction(proposal, guardrails), guardrails, environmentsOf(proposal.terms));
}

/** Whether it matters who approves. Such a policy takes no unsigned word for it. */
export function isRestricted(policy: Policy): boolean {
  const { isProduction, approvers, selfApproval } = policy;
  return isProduction || approvers !== null || selfApproval === false || needsServer(policy);
}

/** Only a server can count votes and check passkeys. */
export function needsServer({ approvals, passkey }: Policy): boolean {
  return approvals > 1 || passkey;
}

/** Why this person may not approve, or null if they may. Null for `person` is no sign-in. */
export function lacksAuthority(person: Approver | null, policy: Policy): string | null {
  const { approvers, role } = policy;
  const what = policy.isProduction ? PRODUCTION : policy.environments.join(' and ');

  if (approvers === null && role === null) return null;
  if (person === null) return `Sign in to approve ${what}.`;

  if (role !== null && !person.roles.includes(role)) {
    return person.isConsole
      ? `Only an admin can approve ${what}.`
      : `Approving ${what} takes the role ${role}.`;
  }

  // No two of the console's people differ only in case. A bus makes no such promise.
  const isListed = (name: string): boolean =>
    person.isConsole ? isSameName(name, person.username) : name === person.username;

  if (approvers === null || approvers.some(isListed)) return null;

  const who = policy.isProduction ? 'a release owner' : 'a listed approver';
  return `Only ${who} can approve ${what}: ${approvers.join(', ') || 'nobody is listed for all of it'}.`;
}

/** In the console's own eyes, an admin holds the production role. */
export function consoleIdentity({ name, role }: ConsolePerson, guardrails: Guardrails): Identity {
  const roles = role === 'admin' ? [guardrails.productionRole] : [];
  return { username: name, displayName: name, principalId: null, roles, isConsole: true };
}

export function isSameName(first: string, second: string): boolean {
  return first.normalize('NFC').toLowerCase() === second.normalize('NFC').toLowerCase();
}

function policyIn(name: string, guardrails: Guardrails): Policy {
  if (!isNonProduction(name, guardrails)) return productionPolicy(name, guardrails);
  return { ...ANYONE, environments: [name], ...entryOf(name, guardrails) };
}

function productionPolicy(name: string, guardrails: Guardrails): Policy {
  const { releaseOwners, productionRole, requireProof } = guardrails;
  const entry = entryOf(name, guardrails) ?? entryOf(PRODUCTION, guardrails);
  const approvers = entry?.approvers ?? (releaseOwners.length > 0 ? releaseOwners : null);
  const role = approvers === null ? productionRole : null;

  return {
    ...ANYONE,
    ...entry,
    environments: [name],
    isProduction: true,
    approvers,
    role,
    requireProof,
  };
}

function entryOf(name: string, { environments }: Guardrails): Partial<Policy> | undefined {
  const entry = Object.entries(environments).find(([key]) => isSameName(key, name))?.[1];
  if (entry === undefined) return undefined;

  const { approvals, approvers, passkey, selfApproval = null } = entry;
  return { approvals, approvers: approvers.length > 0 ? approvers : null, passkey, selfApproval };
}

function stricter(first: Policy, second: Policy): Policy {
  const both = [first, second];
  const [listed = null, ...otherLists] = both.flatMap(({ approvers }) =>
    approvers ? [approvers] : [],
  );
  const isOnAll = (name: string): boolean =>
    otherLists.every((list) => list.some((other) => isSameName(other, name)));

  // Unset, it allows self-approval outside production, and leaves production to the team's size.
  const isUndecided = both.some((each) => each.isProduction && each.selfApproval === null);
  const isForbidden = both.some((each) => each.selfApproval === false);

  return {
    environments: [...new Set(both.flatMap((each) => each.environments))],
    isProduction: first.isProduction || second.isProduction,
    approvals: Math.max(first.approvals, second.approvals),
    approvers: listed?.filter(isOnAll) ?? null,
    role: first.role ?? second.role,
    passkey: first.passkey || second.passkey,
    selfApproval: !isForbidden && (isUndecided ? null : true),
    requireProof: first.requireProof || second.requireProof,
  };
}
