import type { Quorum } from '../model/decision.ts';
import { OWNER, type Signer } from '../model/people.ts';
import { isSameName, lacksAuthority } from './policy.ts';
import type { Policy } from './record.ts';

/* Whose approval counts. The server applies this to each vote, and a card to its Approve button. */

/** Why this person's approval would not count, or null if it would. */
export function whyNotCounted(
  signer: Signer,
  policy: Policy,
  quorum: Quorum | null,
  earlier: Signer[],
): string | null {
  const { identity, account } = signer;
  const names = [identity?.username, account].filter((name) => typeof name === 'string');

  const lack = lacksAuthority(identity, policy);
  if (lack !== null) return lack;

  if (policy.passkey && account === null) {
    return 'This needs a passkey, which a shared key cannot have. Sign in under your own name.';
  }

  if (account === null && busNameOf(signer) === undefined) {
    if (policy.approvals > 1) {
      return 'This needs several people, and a shared key does not count as a person. Sign in under your own name.';
    }

    if (quorum?.barsOwner) {
      return `There is a named admin, so ${OWNER} no longer approves production. Sign in under your own name.`;
    }
  }

  if (quorum?.barredAskers.some((asker) => names.some((name) => isSameName(name, asker)))) {
    return 'You asked for this, or own the agent that did, so someone else must approve it.';
  }

  // If the policy has since been eased, someone who has approved may be the one to settle it.
  const others = earlier.filter((each) => !isSamePerson(each, signer));
  if (others.length < earlier.length && others.length + 1 < policy.approvals) {
    return 'You have already approved this. It needs someone else.';
  }

  return others.every((each) => canBeToldApart(each, signer))
    ? null
    : 'You may be the same person who already approved. Sign in to both the console and the bus under your own name.';
}

export function isSamePerson(first: Signer, second: Signer): boolean {
  return [accountOf, busNameOf].some((nameOf) => {
    const [one, other] = [nameOf(first), nameOf(second)];
    return one !== undefined && other !== undefined && isSameName(one, other);
  });
}

/** One person may have two unlike names: one in the console, and one on the bus. */
function canBeToldApart(first: Signer, second: Signer): boolean {
  return [accountOf, busNameOf].some((nameOf) => nameOf(first) && nameOf(second));
}

function accountOf({ account }: Signer): string | undefined {
  return account ?? undefined;
}

function busNameOf({ identity }: Signer): string | undefined {
  return identity?.isConsole ? undefined : identity?.username;
}
