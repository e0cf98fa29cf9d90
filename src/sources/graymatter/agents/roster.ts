import { keyOf, type Party } from '../../../model/item.ts';
import { excess } from '../../kit/boundedMap.ts';
import type { BusEvent, BusParty, Sighting } from '../input.ts';
import { compareText } from '../order.ts';
import { isAgent, Member } from './member.ts';
import { RecordOwners } from './recordOwners.ts';

/** Twice the largest fleet that the console is measured with. The longest unseen go first. */
export const MAX_AGENTS = 20_000;

/** The instances of one agent id. */
interface Family {
  agentId: string;
  instances: Set<Member>;
  newest: Member;
  /** The agent has also spoken without naming an instance, so it matters which is the newest. */
  speaksLoosely: boolean;
}

/** A member, and where it is filed. */
interface Entry {
  member: Member;
  family: Family | undefined;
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
  readonly claims = new RecordOwners((key) => this.#touch(key));
  readonly #entries = new Map<string, Entry>();
  readonly #families = new Map<string, Family>();
  readonly #listener: RosterListener;

  constructor(listener: RosterListener) {
    this.#listener = listener;
  }

  hear(event: BusEvent, sentence: string, thread: string): void {
    if (!isAgent(event.source)) return;

    const entry = this.#admit(event.source.key);
    entry.member.hear(event, sentence, thread);
    this.#changed(entry);
  }

  sight(sighting: Sighting): boolean {
    if (!isAgent(sighting.party)) return false;

    const entry = this.#admit(sighting.party.key);
    const changed = entry.member.sight(sighting);
    if (changed) this.#changed(entry);

    return changed;
  }

  /**
   * The members whose evidence makes up a row, its own first; empty if the key has no row. What an
   * agent says without naming an instance counts for its most recently seen instance.
   */
  evidenceFor(key: string): Member[] {
    const { member, family } = this.#entries.get(key) ?? {};
    if (member === undefined || (!member.isInstance && this.#families.has(key))) return [];

    const heir = family?.speaksLoosely && family.newest === member;
    const loose = heir ? this.#entries.get(family.agentId)?.member : undefined;

    return loose && !loose.isInstance ? [member, loose] : [member];
  }

  rowKeyOf(key: string): string {
    if (this.#entries.get(key)?.member.isInstance) return key;
    return this.#families.get(key)?.newest.key ?? key;
  }

  /** Fills in the agent id of a party that is named only by its instance. */
  identified(party: BusParty): BusParty {
    const agentId = party.agentId ?? this.#entries.get(party.key)?.member.agentId.value;
    return { ...party, agentId };
  }

  partyOf(party: BusParty): Party {
    const name = party.name ?? party.key;
    if (!isAgent(party)) return { name };

    const key = party.instance ? party.key : this.rowKeyOf(party.key);
    return { name, agentKey: keyOf('graymatter', key) };
  }

  #admit(key: string): Entry {
    const known = this.#entries.get(key);
    if (known !== undefined) return known;

    if (this.#entries.size >= MAX_AGENTS) this.#makeRoom();

    const entry = { member: new Member(key), family: undefined, recordId: undefined };
    const family = this.#families.get(key);
    if (family !== undefined) family.speaksLoosely = true;

    this.#entries.set(key, entry);
    this.#listener.identityChanged();

    return entry;
  }

  #makeRoom(): void {
    const leaving = excess([...this.#entries.values()], MAX_AGENTS * 0.9, (first, second) =>
      bySeen(first.member, second.member),
    );

    for (const entry of leaving) {
      this.#touch(entry.member.key);
      this.#unfile(entry);
      this.#entries.delete(entry.member.key);
    }

    this.#listener.evicted(leaving.length);
  }

  #changed(entry: Entry): void {
    const { member } = entry;
    const agentId = member.isInstance ? member.agentId.value : undefined;

    const refiles = entry.family?.agentId !== agentId || entry.recordId !== member.recordId.value;

    if (refiles) {
      this.#unfile(entry);
      this.#file(entry, agentId);
      this.#listener.identityChanged();
    }

    const { family } = entry;

    if (family !== undefined && family.newest !== member && bySeen(member, family.newest) > 0) {
      if (family.speaksLoosely) this.#listener.touched(family.newest.key);
      family.newest = member;
    }

    // If this key is also an agent's id, its evidence counts, or counted, for another row.
    const heir =
      refiles || family === undefined ? this.#families.get(member.key)?.newest : undefined;
    if (heir !== undefined) this.#listener.touched(heir.key);

    this.#listener.touched(member.key);
  }

  #touch(key: string): void {
    this.#listener.touched(key);
    this.#listener.touched(this.rowKeyOf(key));
  }

  #file(entry: Entry, agentId: string | undefined): void {
    const { member } = entry;

    entry.recordId = member.recordId.value;
    entry.family = agentId === undefined ? undefined : this.#join(member, agentId);

    if (entry.recordId) this.claims.add(entry.recordId, agentId ?? member.key, member.key);
  }

  #join(member: Member, agentId: string): Family {
    const family = this.#families.get(agentId) ?? {
      agentId,
      instances: new Set<Member>(),
      newest: member,
      speaksLoosely: this.#entries.has(agentId),
    };

    family.instances.add(member);
    this.#families.set(agentId, family);
    if (family.speaksLoosely) this.#touch(agentId);

    return family;
  }

  #unfile({ member, family, recordId }: Entry): void {
    if (recordId) this.claims.remove(recordId, family?.agentId ?? member.key, member.key);

    family?.instances.delete(member);
    if (family?.newest !== member) return;

    const newest = [...family.instances].sort(bySeen).at(-1);

    if (newest === undefined) this.#families.delete(family.agentId);
    else family.newest = newest;

    this.#touch(family.agentId);
  }
}

function bySeen(first: Member, second: Member): number {
  return first.seenAt - second.seenAt || compareText(first.key, second.key);
}
