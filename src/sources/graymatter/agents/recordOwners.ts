/** Which agents claim each directory record. Instances of one agent may share a record. */
export class RecordOwners {
  /** By record id, then by agent: the keys through which that agent makes its claim. */
  readonly #records = new Map<string, Map<string, Set<string>>>();
  readonly #changed: (key: string) => void;

  /** `changed` hears of each key whose record has just become, or ceased to be, contested. */
  constructor(changed: (key: string) => void) {
    this.#changed = changed;
  }

  isContested(recordId: string): boolean {
    return (this.#records.get(recordId)?.size ?? 0) > 1;
  }

  add(recordId: string, agent: string, key: string): void {
    const agents = this.#records.get(recordId) ?? new Map<string, Set<string>>();
    if (agents.size === 1 && !agents.has(agent)) this.#announce(agents);

    agents.set(agent, (agents.get(agent) ?? new Set<string>()).add(key));
    this.#records.set(recordId, agents);
  }

  remove(recordId: string, agent: string, key: string): void {
    const agents = this.#records.get(recordId);
    const keys = agents?.get(agent);

    keys?.delete(key);
    if (agents === undefined || keys?.size !== 0) return;

    agents.delete(agent);
    if (agents.size === 0) this.#records.delete(recordId);
    if (agents.size === 1) this.#announce(agents);
  }

  #announce(agents: Map<string, Set<string>>): void {
    for (const keys of agents.values()) {
      for (const key of keys) this.#changed(key);
    }
  }
}
