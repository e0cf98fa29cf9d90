import { displayName } from '../../../src/decisions/actor.ts';
import type { BusParty, GraphInput } from '../../../src/sources/graymatter/input.ts';
import type { Database, Sql } from '../../db/database.ts';
import { eventIn, storedInput } from '../log/entry.ts';
import type { Added } from '../log/insert.ts';
import type { EventLog } from '../log/log.ts';
import { LogReader } from '../log/reader.ts';
import { graphJson } from '../stomp/topicSubscription.ts';
import { GRAPH_TOPIC } from './destinations.ts';

interface Interaction {
  source: BusParty;
  target: BusParty;
  action: string;
}

/** More than a person can read in one picture. The pairs that spoke longest ago go first. */
const MAX_EDGES = 500;

/** Who talks to whom: an edge for each sender and target, with the last thing that was asked. */
export class SwarmGraph {
  readonly #database: Database;
  readonly #log: EventLog;
  readonly #now: () => number;
  #unpublished = new Map<string, Interaction>();

  constructor(database: Database, log: EventLog, now: () => number) {
    this.#database = database;
    this.#log = log;
    this.#now = now;
  }

  note(added: Added[]): void {
    for (const { incoming, audience } of added) {
      const { source, target, action, type = '' } = eventIn(incoming) ?? {};
      if (!source || !target || audience !== null || source.key === target.key) continue;

      if (this.#unpublished.size < MAX_EDGES) {
        this.#unpublished.set(pairOf(source.key, target.key), {
          source,
          target,
          action: action ?? type,
        });
      }
    }
  }

  async current(sql: Sql = this.#database.sql): Promise<GraphInput> {
    const row = await new LogReader(sql, this.#log.id).inSlot('graph');
    const input = row && storedInput(row);

    return input?.kind === 'graph' ? input : { kind: 'graph', nodes: [], edges: [] };
  }

  /** Adds what this process has seen to the newest graph in the log, which all servers share. */
  async publish(): Promise<void> {
    const interactions = [...this.#unpublished.values()];
    if (interactions.length === 0) return;

    this.#unpublished = new Map();

    await this.#database.write(async (write) => {
      const before = await this.current(write.sql);
      const input = withInteractions(before, interactions);
      if (input === before) return;

      await this.#log.appendWithin(write, [
        { input, body: graphJson(input), topic: GRAPH_TOPIC, at: this.#now() },
      ]);
    });
  }
}

function withInteractions(graph: GraphInput, interactions: Interaction[]): GraphInput {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const edges = new Map(graph.edges.map((edge) => [pairOf(edge.from, edge.to), edge]));

  const isKnown = ({ source, target, action }: Interaction): boolean =>
    edges.get(pairOf(source.key, target.key))?.label === action;
  if (interactions.every(isKnown)) return graph;

  for (const { source, target, action } of interactions) {
    const pair = pairOf(source.key, target.key);

    edges.delete(pair);
    edges.set(pair, { from: source.key, to: target.key, label: action, status: null });

    // What a party says of itself is worth more than what others call it.
    nodes.set(source.key, nodeOf(source));
    if (!nodes.has(target.key)) nodes.set(target.key, nodeOf(target));
  }

  const kept = [...edges.values()].slice(-MAX_EDGES);
  const named = new Set(kept.flatMap(({ from, to }) => [from, to]));

  return {
    kind: 'graph',
    nodes: [...nodes.values()].filter(({ id }) => named.has(id)),
    edges: kept,
  };
}

function nodeOf(party: BusParty): GraphInput['nodes'][number] {
  return {
    id: party.key,
    label: displayName(party),
    kind: party.type === 'human' ? 'human' : 'agent',
    status: null,
  };
}

function pairOf(from: string, to: string): string {
  return JSON.stringify([from, to]);
}
