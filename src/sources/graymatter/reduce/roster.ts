import type { Party } from '../../../model/item.ts';
import { keyOf } from '../../../model/item.ts';
import type { BusEvent, BusParty, Sighting } from '../input.ts';
import { isAgent, Member } from './member.ts';
import { compareText, excess } from './order.ts';

/** Twice the largest fleet that the console is measured with. The longest unseen go first. */
export const MAX_AGENTS = 20_000;

interface Family {
  instances: Set<Member>;
  newest: Member;
}

/** What files a member in the indexes. */
interface Filing {
  family: string | undefined;
  claimant: string;
  recordId: string | undefined;
}

export interface RosterListener {
  touched(key: string): void;
  /** An agent came, went, or changed who it says it is. */
  identityChanged(): void;
  evicted(count: number): void;
}

/** Everyone who has been heard from or listed. A snapshot removes nobody. */
export class Roster {
  readonly #members = new Map<string, Member>();
  readonly #filings = new Map<Member, Filing>();
  /** The instances of each agent id. */
  readonly #families = new Map<string, Family>();
  /** For each record id, the agents that claim it, and the members through which they do. */
  readonly #claims = new Map<string, Map<string, Set<Member>>>();
  readonly #listener: RosterListener;

  constructor(listener: RosterListener) {
    this.#listener = listener;
  }

  hear(event: BusEvent, sentence: string, thread: string): void {
    if (!isAgent(event.source)) return;

    const member = this.#admit(event.source.key);
    member.hear(event, sentence, thread);
    this.#changed(member);
  }

  sight(sighting: Sighting): boolean {
    if (!isAgent(sighting.party)) return false;

    const member = this.#admit(sighting.party.key);
    const changed = member.sight(sighting);
    if (changed) this.#changed(member);

    return changed;
  }

  /**
   * The members whose evidence makes up a row, its own first; empty if the key has no row. What an
   * agent says without naming an instance counts for its most recently seen instance.
   */
  evidenceFor(key: string): Member[] {
    const member = this.#members.get(key);
    if (member === undefined || this.rowKeyOf(key) !== key) return [];

    const { value: agentId = key } = member.agentId;
    const loose = this.#members.get(agentId);

    return loose && loose !== member && this.rowKeyOf(agentId) === key ? [member, loose] : [member];
  }

  rowKeyOf(key: string): string {
    if (this.#members.get(key)?.isInstance) return key;
    return this.#families.get(key)?.newest.key ?? key;
  }

  isContested(recordId: string): boolean {
    return (this.#claims.get(recordId)?.size ?? 0) > 1;
  }

  /** Fills in the agent id of a party that is named only by its instance. */
  identified(party: BusParty): BusParty {
    return { ...party, agentId: party.agentId ?? this.#members.get(party.key)?.agentId.value };
  }

  partyOf(party: BusParty): Party {
    const name = party.name ?? party.key;
    if (!isAgent(party)) return { name };

    const key = party.instance ? party.key : this.rowKeyOf(party.key);
    return { name, agentKey: keyOf('graymatter', key) };
  }

  #admit(key: string): Member {
    const known = this.#members.get(key);
    if (known !== undefined) return known;

    if (this.#members.size >= MAX_AGENTS) this.#makeRoom();

    const member = new Member(key);
    this.#members.set(key, member);
    return member;
  }

  #makeRoom(): void {
    const leaving = excess([...this.#members.values()], MAX_AGENTS * 0.9, bySeen);

    for (const member of leaving) {
      this.#touch(member);
      this.#unfile(member);
      this.#members.delete(member.key);
    }

    this.#listener.evicted(leaving.length);
  }

  #changed(member: Member): void {
    const family = member.isInstance ? member.agentId.value : undefined;
    const recordId = member.recordId.value;
    const filed = this.#filings.get(member);

    if (filed === undefined || filed.family !== family || filed.recordId !== recordId) {
      this.#unfile(member);
      this.#file(member, { family, claimant: family ?? member.key, recordId });
      this.#listener.identityChanged();
    }

    const kin = this.#families.get(family ?? member.key);

    if (kin !== undefined && family !== undefined && bySeen(member, kin.newest) > 0) {
      if (this.#members.has(family)) this.#listener.touched(kin.newest.key);
      kin.newest = member;
    } else if (kin !== undefined && this.#members.has(family ?? member.key)) {
      this.#listener.touched(kin.newest.key);
    }

    this.#listener.touched(member.key);
  }

  #touch(member: Member): void {
    this.#listener.touched(member.key);
    this.#listener.touched(this.rowKeyOf(member.key));
  }

  #file(member: Member, filing: Filing): void {
    this.#filings.set(member, filing);

    if (filing.family !== undefined) {
      const family = this.#families.get(filing.family) ?? { instances: new Set(), newest: member };
      family.instances.add(member);
      this.#families.set(filing.family, family);
      this.#listener.touched(filing.family);
    }

    if (filing.recordId !== undefined) {
      const claims = this.#claims.get(filing.recordId) ?? new Map<string, Set<Member>>();
      const rivalled = claims.size === 1 && !claims.has(filing.claimant);

      claims.set(filing.claimant, (claims.get(filing.claimant) ?? new Set<Member>()).add(member));
      this.#claims.set(filing.recordId, claims);
      if (rivalled) this.#touchClaimants(claims);
    }
  }

  #unfile(member: Member): void {
    const filing = this.#filings.get(member);
    if (filing === undefined) return;

    this.#filings.delete(member);
    if (filing.family !== undefined) this.#leaveFamily(member, filing.family);
    if (filing.recordId !== undefined) this.#dropClaim(member, filing.recordId, filing.claimant);
  }

  #leaveFamily(member: Member, agentId: string): void {
    const family = this.#families.get(agentId);
    family?.instances.delete(member);
    if (family?.newest !== member) return;

    const newest = [...family.instances].sort(bySeen).at(-1);

    if (newest === undefined) this.#families.delete(agentId);
    else family.newest = newest;

    this.#listener.touched(this.rowKeyOf(agentId));
  }

  #dropClaim(member: Member, recordId: string, claimant: string): void {
    const claims = this.#claims.get(recordId);
    const members = claims?.get(claimant);

    members?.delete(member);
    if (claims === undefined || members?.size !== 0) return;

    claims.delete(claimant);
    if (claims.size === 0) this.#claims.delete(recordId);
    if (claims.size === 1) this.#touchClaimants(claims);
  }

  #touchClaimants(claims: Map<string, Set<Member>>): void {
    for (const members of claims.values()) {
      for (const member of members) this.#touch(member);
    }
  }
}

function bySeen(first: Member, second: Member): number {
  return first.seenAt - second.seenAt || compareText(first.key, second.key);
}
