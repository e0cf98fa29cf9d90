/** The evidence graph: the list of a bundle's files, each with its role and digest. */

import { isDigest } from '../crypto/digest.ts';
import { findCycle } from '../cycle.ts';
import { Inspection, inspect } from '../inspection.ts';
import { isObject } from '../json.ts';
import {
  ENVELOPE_SCHEMAS,
  type EvidenceNode,
  evidenceGraphShape,
  type UncheckedEvidenceGraph,
} from '../records/envelope.ts';
import { fileSource, readRecord } from '../records/fields.ts';
import type { Artifact } from '../records/swarm.ts';
import type { EdgeRef } from '../refusal.ts';
import { type BundleFile, pathIsPortable } from './layout.ts';
import { empty, IN_EVIDENCE } from './wording.ts';

type Graph = Inspection<UncheckedEvidenceGraph>;
type Node = Inspection<UncheckedEvidenceGraph['nodes'][number] & { sha256: string }>;
type Edge = Inspection<EdgeRef & { predicate?: unknown; evidence_class?: unknown }>;

const ADVISORY = 'advisory-observation';
const AUTHORITY_PREDICATES: unknown[] = [
  'authorizes',
  'executes',
  'leases',
  'attenuates',
  'settles',
];

export function readEvidenceGraph({ path, bytes }: BundleFile): Artifact<UncheckedEvidenceGraph> {
  return { path, record: readRecord(evidenceGraphShape, bytes, fileSource(path)) };
}

export function listedPathsArePortable({ path, record }: Artifact<UncheckedEvidenceGraph>): void {
  for (const node of record.nodes) pathIsPortable(node.path, 'artifact', { artifact: path });
}

export function checkEvidenceGraph(artifact: Artifact<UncheckedEvidenceGraph>): EvidenceNode[] {
  const graph = inspect(artifact);

  headerIsFilled(graph);
  const nodes = nodesNamedByDigest(graph);
  const edges = edgesWithBothEnds(graph);
  adviceGrantsNoAuthority(edges, nodes);
  const ids = distinctIds(nodes);
  edgesJoinKnownNodes(edges, ids);
  hasNoCycle(graph, edges, ids);

  return nodes.map(withRole);
}

function textOf<Field extends string>(
  at: Inspection<{ [Name in Field]?: unknown }>,
  field: Field,
  name: string,
): string {
  const value: unknown = at.record[field];
  const label = `${IN_EVIDENCE}evidence graph ${name}`;

  if (typeof value !== 'string') throw at.refusal('malformed', field, `${label} missing`);
  if (value === '') throw at.refusal('malformed', field, empty(label));
  return value;
}

function headerIsFilled(graph: Graph): void {
  const schema = textOf(graph, 'schema', 'schema');
  if (schema !== ENVELOPE_SCHEMAS.evidenceGraph) {
    throw graph.refusal('malformed', 'schema', `unsupported evidence graph schema: ${schema}`);
  }

  textOf(graph, 'id', 'id');
  textOf(graph, 'issued_at', 'issued_at');
}

function nodesNamedByDigest(graph: Graph): Node[] {
  if (graph.record.nodes.length === 0) {
    const sentence = `${IN_EVIDENCE}evidence graph must contain at least one node`;
    throw graph.refusal('malformed', 'nodes', sentence);
  }

  return graph.each('nodes').map((node) => {
    const id = textOf(node, 'id', 'node id');
    const sha256 = textOf(node, 'sha256', 'node digest');

    if (!isDigest(sha256)) {
      const sentence = `${IN_EVIDENCE}invalid evidence graph node digest: ${sha256}`;
      throw node.refusal('malformed', 'sha256', sentence);
    }
    if (id !== sha256) {
      const sentence = `${IN_EVIDENCE}evidence graph node id digest mismatch: expected ${sha256}, got ${id}`;
      throw node.refusal('inconsistent', 'id', sentence, { expected: sha256, actual: id });
    }
    return new Inspection({ ...node.record, sha256 }, node.place);
  });
}

function edgesWithBothEnds(graph: Graph): Edge[] {
  const { edges } = graph.record;
  if (!Array.isArray(edges)) {
    throw graph.refusal('malformed', 'edges', `${IN_EVIDENCE}evidence graph edges missing`);
  }

  return edges.map((entry: unknown, index) => {
    const place = { ...graph.place, field: `edges.${index}` };
    const edge = new Inspection<Record<string, unknown>>(isObject(entry) ? entry : {}, place);
    const from = textOf(edge, 'from', 'edge source');
    const to = textOf(edge, 'to', 'edge target');

    return new Inspection({ ...edge.record, from, to }, place);
  });
}

function adviceGrantsNoAuthority(edges: Edge[], nodes: Node[]): void {
  const advisory = new Set(
    nodes.filter(({ record }) => record.role === ADVISORY).map(({ record }) => record.sha256),
  );

  for (const edge of edges) {
    const { from, to, predicate, evidence_class } = edge.record;
    const isAdvice = evidence_class === ADVISORY || advisory.has(from) || advisory.has(to);
    if (!isAdvice || !AUTHORITY_PREDICATES.includes(predicate)) continue;

    const sentence = `${IN_EVIDENCE}advisory evidence cannot satisfy authority edge`;
    throw edge.refusal('overreach', 'predicate', sentence);
  }
}

function distinctIds(nodes: Node[]): Set<string> {
  const ids = new Set<string>();
  for (const node of nodes) {
    const sentence = `${IN_EVIDENCE}duplicate evidence graph node id: ${node.record.sha256}`;
    node.firstOf(ids, 'sha256', sentence);
  }
  return ids;
}

function edgesJoinKnownNodes(edges: Edge[], ids: Set<string>): void {
  const unknown = `${IN_EVIDENCE}unknown evidence graph edge`;

  for (const edge of edges) {
    const { from, to } = edge.record;
    if (!ids.has(from)) throw edge.refusal('inconsistent', 'from', `${unknown} source: ${from}`);
    if (!ids.has(to)) throw edge.refusal('inconsistent', 'to', `${unknown} target: ${to}`);
  }
}

function hasNoCycle(graph: Graph, edges: Edge[], ids: Set<string>): void {
  const ends = edges.map(({ record }) => record);
  const [first] = findCycle(ids, ends);
  if (!first) return;

  const sentence = `${IN_EVIDENCE}cyclic evidence graph: ${first.from}`;
  throw graph.refusal('inconsistent', 'edges', sentence);
}

function withRole(node: Node): EvidenceNode {
  const { path, sha256, role } = node.record;
  const schema = node.record.schema ?? undefined;
  const notText = (field: string): Error =>
    node.refusal('malformed', field, `${IN_EVIDENCE}the ${field} of ${path} must be a string`);

  if (typeof role !== 'string') throw notText('role');
  if (schema !== undefined && typeof schema !== 'string') throw notText('schema');
  return { path, sha256, role, schema };
}
