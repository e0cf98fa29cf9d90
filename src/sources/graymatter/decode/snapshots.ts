import { type Fields, fields, isFields, list, unpacked, word } from '../../../protocol/json.ts';
import { readTime } from '../../../protocol/time.ts';
import type { GraphInput, RosterInput, Sighting, Traits } from '../input.ts';
import { identifier, shortText } from './envelope.ts';

const MAX_CAPABILITIES = 100;

/** Undefined if the value is none of the three forms that a roster takes. */
export function readRoster(value: unknown): RosterInput | undefined {
  const entries = rosterEntries(value);
  return entries && { kind: 'roster', agents: entries.flatMap(readSighting) };
}

function rosterEntries(value: unknown): Fields[] | undefined {
  if (Array.isArray(value)) {
    const entries = value.map(fields);
    return entries.every((entry) => 'instanceId' in entry) ? entries : undefined;
  }

  const { agents, registry } = fields(value);
  if (Array.isArray(agents)) return agents.map(fields);
  if (!isFields(registry)) return undefined;

  return Object.entries(registry).map(([instanceId, entry]) => ({ ...fields(entry), instanceId }));
}

function readSighting(entry: Fields): Sighting[] {
  const key = identifier(entry.instanceId ?? entry.nodeId ?? entry.id);
  if (key === undefined) return [];

  const metadata = fields(unpacked(entry.metadata));
  const stated = Object.entries(entry).filter(([, value]) => value !== null);
  const details = { ...metadata, ...Object.fromEntries(stated) };

  const party = {
    key,
    name: shortText(details.displayName ?? metadata.name),
    agentId: identifier(details.agentId),
    instance: true,
  };

  const at = readTime(entry.lastSeen) ?? readTime(entry.lastHeartbeat) ?? null;
  return [{ party, at, traits: readTraits(details) }];
}

/** `source` is the sender of the event that gave these details, if one did. */
export function readTraits(details: Fields, source: Fields = {}): Traits {
  const { receiptOnly } = details;
  const capabilities = details.capabilities ?? source.capabilities;

  return {
    recordId: identifier(source.agentRecordId ?? details.agentRecordId),
    status: word(shortText(details.status)),
    runtime: shortText(details.runtime),
    machine: shortText(details.machineId),
    version: shortText(details.version),
    capabilities: Array.isArray(capabilities) ? readCapabilities(capabilities) : undefined,
    receiptOnly: typeof receiptOnly === 'boolean' ? receiptOnly : undefined,
  };
}

function readCapabilities(capabilities: unknown[]): string[] {
  return capabilities
    .slice(0, MAX_CAPABILITIES)
    .map((capability) => shortText(fields(capability).name ?? capability))
    .filter((name) => name !== undefined);
}

/** The SwarmOps graph, in the server's spelling or in GrayMatter Light's. */
export function readGraph(graph: Fields): GraphInput {
  const nodes = list(graph.nodes)
    .map(fields)
    .flatMap((node) => {
      const id = identifier(node.id ?? node.nodeId);
      if (id === undefined) return [];

      const kind = shortText(node.type ?? node.role) ?? null;
      return { id, label: shortText(node.label) ?? id, kind, status: statusOf(node) };
    });

  const edges = list(graph.edges)
    .map(fields)
    .flatMap((edge) => {
      const from = identifier(edge.source ?? edge.from);
      const to = identifier(edge.target ?? edge.to);
      if (from === undefined || to === undefined) return [];

      const label = shortText(edge.action ?? edge.type) ?? null;
      return { from, to, label, status: statusOf(edge) };
    });

  return { kind: 'graph', nodes, edges };
}

function statusOf(part: Fields): string | null {
  return shortText(part.status ?? part.state) ?? null;
}
