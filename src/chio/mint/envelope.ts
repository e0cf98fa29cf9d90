/** Writes signed records as files, and wraps them in a passport. */

import { type Canonical, canonicalText, type Profile } from '../canonical.ts';
import { type Bytes, digestOf, utf8 } from '../crypto/digest.ts';
import { PASSPORT } from '../envelope/layout.ts';
import { ENVELOPE_SCHEMAS, type Passport } from '../records/envelope.ts';
import { type Artifact, KINDS, type Swarm } from '../records/swarm.ts';
import { claimsProvenBy } from '../swarm/report.ts';
import { PENDING } from './draft.ts';
import { fill, signRecord } from './sign.ts';
import type { SigningKey } from './signingKey.ts';

export interface ListedFile {
  path: string;
  role: string;
  schema: string;
  bytes: Bytes;
}

export interface EnvelopeDraft {
  passport: Passport;
  policy: Canonical;
  claimSet: Canonical;
}

export const EVIDENCE_GRAPH = 'evidence-graph.json';
export const CLAIM_SET = 'claim-set.json';
export const POLICY = 'verifier-policy.json';

/** A string, an empty list or object, or one mark of punctuation. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\[\]|\{\}|[[\]{},:]/g;

/** Indents canonical text, because `JSON.stringify` cannot write a 64-bit integer. */
export function fileOf(record: Canonical): Bytes {
  let depth = 0;
  const newLine = (change: number): string => {
    depth += change;
    return `\n${'  '.repeat(depth)}`;
  };

  const text = canonicalText(record, 'plain').replace(TOKEN, (token) => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    if (token === ',') return token + newLine(0);
    return token === ':' ? ': ' : token;
  });
  return utf8(`${text}\n`);
}

export function draftEnvelope(swarm: Swarm, issuer: string): EnvelopeDraft {
  const { graphId, createdAtUnixMs } = swarm.graph.record;
  const issued_at = new Date(Number(createdAtUnixMs)).toISOString();
  const claims = claimsProvenBy(swarm);

  return {
    passport: {
      schema: ENVELOPE_SCHEMAS.passport,
      id: `passport-${graphId}`,
      issued_at,
      issuer,
      evidence_graph_path: EVIDENCE_GRAPH,
      evidence_graph_sha256: PENDING,
      claim_set_path: CLAIM_SET,
      claim_set_sha256: PENDING,
      verifier_policy_path: POLICY,
      verifier_policy_sha256: PENDING,
      signature: PENDING,
    },
    policy: {
      schema: ENVELOPE_SCHEMAS.policy,
      id: `policy-${graphId}`,
      issued_at,
      required_claims: claims,
      omitted_claims: [],
    },
    claimSet: {
      schema: ENVELOPE_SCHEMAS.claimSet,
      id: `claims-${graphId}`,
      issued_at,
      claims: claims.map((claim_id) => ({
        claim_id,
        status: 'verified',
        required_evidence: [EVIDENCE_GRAPH],
        evidence_refs: [EVIDENCE_GRAPH],
        verifier_module: 'swarmdeck mint',
      })),
    },
  };
}

export function listFiles(swarm: Swarm, { policy, claimSet }: EnvelopeDraft): ListedFile[] {
  const list = (
    { role, schemaId }: { role: string; schemaId: string },
    artifacts: Artifact<Canonical>[],
  ): ListedFile[] =>
    artifacts.map(({ path, record }) => ({ path, role, schema: schemaId, bytes: fileOf(record) }));

  return [
    ...list(KINDS.graph, [swarm.graph]),
    ...list(KINDS.pool, [swarm.pool]),
    ...list(KINDS.epoch, [swarm.epoch]),
    ...list(KINDS.token, swarm.tokens),
    ...list(KINDS.chain, swarm.chains),
    ...list(KINDS.join, swarm.joins),
    ...list(KINDS.route, swarm.routes),
    ...list(KINDS.terminal, swarm.terminals),
    ...list({ role: 'claim-set', schemaId: ENVELOPE_SCHEMAS.claimSet }, [
      { path: CLAIM_SET, record: claimSet },
    ]),
    ...list({ role: 'verifier-policy', schemaId: ENVELOPE_SCHEMAS.policy }, [
      { path: POLICY, record: policy },
    ]),
  ];
}

export function draftEvidenceGraph(listed: ListedFile[], passport: Passport): Canonical {
  const nodes = listed.map(({ path, role, schema, bytes }) => {
    const sha256 = digestOf(bytes);
    return { id: sha256, path, role, schema, sha256 };
  });
  const idOf = (path: string): string | undefined => nodes.find((node) => node.path === path)?.id;

  return {
    schema: ENVELOPE_SCHEMAS.evidenceGraph,
    id: `evidence-${passport.id}`,
    issued_at: passport.issued_at,
    nodes,
    edges: [{ from: idOf(CLAIM_SET), to: idOf(POLICY), predicate: 'binds' }],
  };
}

export async function sealBundle(
  parts: { listed: ListedFile[]; evidenceGraph: Canonical; passport: Passport },
  key: SigningKey,
  profile: Profile,
): Promise<Map<string, Bytes>> {
  const { listed, evidenceGraph, passport } = parts;
  const files = new Map(listed.map(({ path, bytes }) => [path, bytes]));
  files.set(EVIDENCE_GRAPH, fileOf(evidenceGraph));

  const digestAt = (path: string): string => digestOf(files.get(path) ?? '');
  fill(passport, 'evidence_graph_sha256', digestAt(EVIDENCE_GRAPH));
  fill(passport, 'claim_set_sha256', digestAt(CLAIM_SET));
  fill(passport, 'verifier_policy_sha256', digestAt(POLICY));
  await signRecord(passport, key, profile);

  return files.set(PASSPORT, fileOf(passport));
}
