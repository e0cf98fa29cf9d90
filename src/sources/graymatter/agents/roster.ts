import { keyOf, type Party } from '../../../model/item.ts';
import { excess } from '../../kit/boundedMap.ts';
import type { BusEvent, BusParty, Sighting } from '../input.ts';
import { compareText } from '../order.ts';
import { AgentState, type EventContext, isAgent } from './agentState.ts';
import { RecordOwners } from './recordOwners.ts';

/** Twice the largest fleet that the console is measured with. The longest unseen go first. */
export const MAX_AGENTS = 20_000;

/** The instances of one agent id. */
interface Family {
  agentId: string;
  instances: Set<AgentState>;
  newest: AgentState;
  /** The agent has also sent events with no instance id, which count for its newest instance. */
  sendsWithoutInstance: boolean;
}

/** An agent's state, with the family and record that it is indexed under. */
interface Entry {
  agent: AgentState;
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

  applyEvent(event: BusEvent, context: EventContext): void {
    if (!isAgent(event.source)) return;

    const entry = this.#admit(event.source.key);
    entry.agent.applyEvent(event, context);
    this.#changed(entry);
  }

  applySighting(sighting: Sighting): boolean {
    if (!isAgent(sighting.party)) return false;

    const entry = this.#admit(sighting.party.key);
    const changed = entry.agent.applySighting(sighting);
    if (changed) this.#changed(entry);

    return changed;
  }

  /**
   * The states that make up a row, its own first. Empty if the key has no row. Events that name no
   * instance count for the agent's most recently seen instance.
   */
  evidenceFor(key: string): AgentState[] {
    const { agent, family } = this.#entries.get(key) ?? {};
    if (agent === undefined || (!agent.isInstance && this.#families.has(key))) return [];

    const newestInstance = family?.sendsWithoutInstance && family.newest === agent;
    const shared = newestInstance ? this.#entries.get(family.agentId)?.agent : undefined;

    return shared && !shared.isInstance ? [agent, shared] : [agent];
  }

  all(): AgentState[] {
    return [...this.#entries.values()].map(({ agent }) => agent);
  }

  rowKeyOf(key: string): string {
    if (this.#entries.get(key)?.agent.isInstance) return key;
    return this.#families.get(key)?.newest.key ?? key;
  }

  /** Fills in the agent id of a party that is named only by its instance. */
  identified(party: BusParty): BusParty {
    const agentId = party.agentId ?? this.#entries.get(party.key)?.agent.agentId.value;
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

    const entry = { agent: new AgentState(key), family: undefined, recordId: undefined };
    const family = this.#families.get(key);
    if (family !== undefined) family.sendsWithoutInstance = true;

    this.#entries.set(key, entry);
    this.#listener.identityChanged();

    return entry;
  }

  #makeRoom(): void {
    const leaving = excess([...this.#entries.values()], MAX_AGENTS * 0.9, (first, second) =>
      bySeen(first.agent, second.agent),
    );

    for (const entry of leaving) {
      this.#touch(entry.agent.key);
      this.#unfile(entry);
      this.#entries.delete(entry.agent.key);
    }

    this.#listener.evicted(leaving.length);
  }

  #changed(entry: Entry): void {
    const { agent } = entry;
    const agentId = agent.isInstance ? agent.agentId.value : undefined;

    const refiles = entry.family?.agentId !== agentId || entry.recordId !== agent.recordId.value;

    if (refiles) {
      this.#unfile(entry);
      this.#file(entry, agentId);
      this.#listener.identityChanged();
    }

    const { family } = entry;

    if (family !== undefined && family.newest !== agent && bySeen(agent, family.newest) > 0) {
      if (family.sendsWithoutInstance) this.#listener.touched(family.newest.key);
      family.newest = agent;
    }

    // If this key is also an agent's id, its evidence counts, or counted, for another row.
    const newestInstance =
      refiles || family === undefined ? this.#families.get(agent.key)?.newest : undefined;
    if (newestInstance !== undefined) this.#listener.touched(newestInstance.key);

    this.#listener.touched(agent.key);
  }

  #touch(key: string): void {
    this.#listener.touched(key);
    this.#listener.touched(this.rowKeyOf(key));
  }

  #file(entry: Entry, agentId: string | undefined): void {
    const { agent } = entry;

    entry.recordId = agent.recordId.value;
    entry.family = agentId === undefined ? undefined : this.#join(agent, agentId);

    if (entry.recordId) this.claims.add(entry.recordId, agentId ?? agent.key, agent.key);
  }

  #join(agent: AgentState, agentId: string): Family {
    const family = this.#families.get(agentId) ?? {
      agentId,
      instances: new Set<AgentState>(),
      newest: agent,
      sendsWithoutInstance: this.#entries.has(agentId),
    };

    family.instances.add(agent);
    this.#families.set(agentId, family);
    if (family.sendsWithoutInstance) this.#touch(agentId);

    return family;
  }

  #unfile({ agent, family, recordId }: Entry): void {
    if (recordId) this.claims.remove(recordId, family?.agentId ?? agent.key, agent.key);

    family?.instances.delete(agent);
    if (family?.newest !== agent) return;

    const newest = [...family.instances].sort(bySeen).at(-1);

    if (newest === undefined) this.#families.delete(family.agentId);
    else family.newest = newest;

    this.#touch(family.agentId);
  }
}

function bySeen(first: AgentState, second: AgentState): number {
  return first.seenAt - second.seenAt || compareText(first.key, second.key);
}
