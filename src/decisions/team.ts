import type { Guardrails } from '../model/config.ts';
import type { Quorum } from '../model/decision.ts';
import { OWNER } from '../model/people.ts';
import { isHuman } from './actor.ts';
import { withRemark } from './lifecycle.ts';
import {
  type ConsolePerson,
  consoleIdentity,
  isRestricted,
  isSameName,
  lacksAuthority,
  policyOfRecord,
} from './policy.ts';
import { whyNotCounted } from './quorum.ts';
import { digestIn, isOpen, type Policy, type RequestRecord, type Vote } from './record.ts';

/* What the people of a console, as they are now, mean for an open request. */

export interface Member extends ConsolePerson {
  /** Tells them from an earlier person of the same name. */
  id: string;
  /** The ids of their passkeys. */
  passkeys: string[];
}

export interface Team {
  members: Member[];
  isFullKeyOn: boolean;
  /** On an outside bus people vote under that bus's names, which the console cannot list. */
  hasOutsideBus: boolean;
}

/** More names than this help nobody on a card. */
const MAX_CANDIDATES = 20;

export function dependsOnTeam(record: RequestRecord, guardrails: Guardrails): boolean {
  if (!isOpen(record) || !record.choices.includes('approve')) return false;

  const hadPolicy = record.quorum !== null;
  return hadPolicy || isRestricted(policyOfRecord(record, guardrails));
}

/** Says who may still approve, and drops the approvals that no longer count. */
export function withTeam(record: RequestRecord, team: Team, guardrails: Guardrails): RequestRecord {
  const { asker, owner } = record;
  const policy = policyOfRecord(record, guardrails);

  const sender = isHuman(asker) ? (asker.agentId ?? asker.key) : null;
  const askers = [...new Set([owner, sender])].filter((name) => name !== null);
  const assessed: RequestRecord = {
    ...record,
    quorum: quorumFor(policy, team, guardrails, askers),
  };

  // An answer that is on its way to a backend cannot be called back.
  if (record.delivery !== null && record.delivery.state !== 'refused') return assessed;

  let kept = assessed;

  for (const vote of record.votes) {
    const why = whyLapsed(vote, assessed, team, guardrails);
    if (why === null) continue;

    const votes = kept.votes.filter((each) => each !== vote);
    kept = withRemark({ ...kept, votes }, `The approval by ${vote.by} no longer counts: ${why}.`);
  }

  return kept;
}

/** `askers` are the names of the person who asked, or who owns the asking agent. */
export function quorumFor(
  policy: Policy,
  team: Team,
  guardrails: Guardrails,
  askers: string[] = [],
): Quorum {
  const { members, hasOutsideBus } = team;
  const { approvals, approvers, isProduction, selfApproval } = policy;

  const namesOwner = approvers?.some((name) => isSameName(name, OWNER)) ?? false;
  const barsOwner = isProduction && !namesOwner && members.some(({ role }) => role === 'admin');
  const ownerCounts = team.isFullKeyOn && !barsOwner && approvals === 1 && !policy.passkey;

  const inConsole = [...members, ...(ownerCounts ? [{ name: OWNER, role: 'admin' } as const] : [])]
    .filter(({ role }) => role !== 'viewer')
    .filter((person) => lacksAuthority(consoleIdentity(person, guardrails), policy) === null)
    .map(({ name }) => name);

  const able = hasOutsideBus
    ? (approvers ?? inConsole.filter((name) => name !== OWNER))
    : inConsole;
  const others = able.filter((name) => !askers.some((asker) => isSameName(asker, name)));

  const askerCounts = selfApproval ?? others.length < approvals;
  const candidates = askerCounts ? able : others;
  const isKnown = !hasOutsideBus || approvers !== null;

  return {
    barredAskers: askerCounts ? [] : askers,
    barsOwner,
    candidates: isKnown && candidates.length <= MAX_CANDIDATES ? candidates : null,
    warning: whyUnmeetable(policy, team, isKnown ? candidates : null),
  };
}

function whyUnmeetable(policy: Policy, team: Team, candidates: string[] | null): string | null {
  const { approvals, passkey } = policy;
  const takes = `It takes ${approvals === 1 ? 'one approval' : `${approvals} approvals`}`;
  const only = (names: string[]): string =>
    names.length > 0 ? `only ${names.join(', ')}` : 'nobody';

  if (candidates !== null && candidates.length < approvals) {
    const role = policy.role === null ? 'approver' : 'admin';
    const missing = policy.approvers?.filter(
      (name) => !team.members.some((each) => isSameName(each.name, name)),
    );
    const name = missing?.find((each) => each !== OWNER) ?? '<name>';

    const cure = team.hasOutsideBus
      ? 'List more approvers in the config.'
      : `Add someone with: swarmdeck people add ${name} --role ${role}`;

    return `${takes}, and ${only(candidates)} can give one. ${cure}`;
  }

  const equipped = team.members
    .filter(({ role, passkeys }) => role !== 'viewer' && passkeys.length > 0)
    .map(({ name }) => name)
    .filter((name) => team.hasOutsideBus || candidates?.includes(name));

  if (!passkey || equipped.length >= approvals) return null;
  return `${takes} by passkey, and ${only(equipped)} has one. Each approver adds theirs in Settings.`;
}

function whyLapsed(
  vote: Vote,
  record: RequestRecord,
  team: Team,
  guardrails: Guardrails,
): string | null {
  const { waiting, passkey } = vote;
  if (waiting === undefined) return null;

  const policy = policyOfRecord(record, guardrails);
  const member = team.members.find(({ id }) => id === waiting.accountId);

  if (waiting.account !== null && member === undefined) return 'they were removed';
  if (member?.role === 'viewer') return 'they are now a viewer';

  const identity =
    member && waiting.identity?.isConsole ? consoleIdentity(member, guardrails) : waiting.identity;
  if (whyNotCounted({ ...waiting, identity }, policy, record.quorum, []) !== null) {
    return 'the policy no longer lets them approve this';
  }

  if (!policy.passkey) return null;
  if (passkey === undefined) return 'it now takes a passkey';
  if (!member?.passkeys.includes(passkey.assertion.id)) return 'their passkey was removed';

  return passkey.digest === digestIn(record)
    ? null
    : 'the asker sent the request again, so it must be signed again';
}
