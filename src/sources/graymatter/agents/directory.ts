import type { DirectoryStanding } from '../../../model/agent.ts';
import { word } from '../../../protocol/json.ts';
import type { DirectoryInput } from '../input.ts';

type AgentRecord = DirectoryInput['records'][number];

/** The server's durable Agent records, as last read. */
export class Directory {
  #input: DirectoryInput;
  #byId = new Map<string, AgentRecord>();
  #byName = new Map<string, AgentRecord[]>();

  constructor(state: DirectoryInput['state']) {
    this.#input = { kind: 'directory', state, records: [] };
  }

  get state(): DirectoryInput['state'] {
    return this.#input.state;
  }

  isSameAs(input: DirectoryInput): boolean {
    return JSON.stringify(input) === JSON.stringify(this.#input);
  }

  /** Returns whether anything changed. */
  replace(input: DirectoryInput): boolean {
    if (this.isSameAs(input)) return false;

    this.#input = input;
    this.#byId = new Map(input.records.map((record) => [record.id, record]));
    this.#byName = new Map();

    for (const record of input.records) {
      const name = word(record.name);
      if (!name) continue;

      const namesakes = this.#byName.get(name) ?? [];
      namesakes.push(record);
      this.#byName.set(name, namesakes);
    }

    return true;
  }

  named(name: string | undefined): AgentRecord[] {
    return this.#byName.get(word(name) ?? '') ?? [];
  }

  /** Matches on the first of `names` that any record has, and only if exactly one record has it. */
  standingOf(claimedId: string | null, names: (string | undefined)[]): DirectoryStanding {
    if (this.state !== 'complete') return { state: 'unknown', claimedId, record: null };

    const linked = this.#byId.get(claimedId ?? '');
    if (linked !== undefined) return { state: 'linked', claimedId, record: linked };

    const [likely, another] =
      names.map((name) => this.named(name)).find(({ length }) => length) ?? [];

    return likely !== undefined && another === undefined
      ? { state: 'name-match', claimedId, record: likely }
      : { state: 'needs-agent', claimedId, record: null };
  }
}
