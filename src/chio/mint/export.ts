/** Turns a sealed bundle into an export, laid out as `chio proof export` lays one out. */

import { type Bytes, digestOf, utf8 } from '../crypto/digest.ts';
import { dsseMessage } from '../crypto/preimages.ts';
import { MANIFEST, PASSPORT, ROOTS } from '../envelope/layout.ts';
import { BUILT_IN_CLAIMS } from '../manifest/claims.ts';
import { type Report, transactionReport } from '../manifest/storedReport.ts';
import { ENVELOPE_SCHEMAS, type Passport } from '../records/envelope.ts';
import {
  type DetachedSignature,
  type DisplayReport,
  EXPORT_SCHEMAS,
  type Manifest,
  type ManifestClaim,
  type NegativeCase,
  PAYLOAD_TYPE,
  RECEIPT_CATEGORIES,
  type Ref,
  TRUST_ROOTS,
  type TrustRoots,
} from '../records/manifest.ts';
import type { ParityReport } from '../records/runtime.ts';
import type { SwarmReport } from '../swarm/report.ts';
import { PENDING } from './draft.ts';
import { CLAIM_SET, EVIDENCE_GRAPH, fileOf, type ListedFile, POLICY } from './envelope.ts';
import { fill } from './sign.ts';
import type { SigningKey } from './signingKey.ts';

const STORED_REPORT = 'verifier/report.json';
const DISPLAY_REPORT = 'ui/proof-room-static/load-report.json';
const SIGNATURE = 'bundle-signature.dsse.json';
const PRODUCER = 'swarmdeck mint';

const ROOT_SCHEMAS = new Map([
  [PASSPORT, ENVELOPE_SCHEMAS.passport],
  [EVIDENCE_GRAPH, ENVELOPE_SCHEMAS.evidenceGraph],
  [CLAIM_SET, ENVELOPE_SCHEMAS.claimSet],
  [POLICY, ENVELOPE_SCHEMAS.policy],
]);

export interface ExportParts {
  passport: Passport;
  listed: ListedFile[];
  report: SwarmReport;
  parity?: ParityReport;
  negativeCases: NegativeCase[];
}

export interface ExportDraft {
  stored: Report;
  display: DisplayReport;
  trustRoots: TrustRoots;
  manifest: Manifest;
  signature: DetachedSignature;
}

function refTo(path: string, schema: string): Ref {
  return { path, schema, sha256: PENDING };
}

export function draftExport(parts: ExportParts, signer: SigningKey): ExportDraft {
  const { passport, report, parity } = parts;
  const manifest = draftManifest(parts);
  const { bundle_id, fixture_id } = manifest;

  return {
    manifest,
    stored: transactionReport({ path: PASSPORT, record: passport }, report, 'not_present', parity),
    display: {
      schema: EXPORT_SCHEMAS.displayReport,
      id: `display-${bundle_id}`,
      issued_at: passport.issued_at,
      verdict: 'verified',
      bundle_id,
      fixture_id,
      source_verifier_report_ref: refTo(STORED_REPORT, EXPORT_SCHEMAS.storedReport),
      ui_verdict_source: 'verifier_report_ref',
      rendered_claims: manifest.claims.map(({ claim_id, result }) => ({
        claim_id,
        source: STORED_REPORT,
        verdict: result,
      })),
    },
    trustRoots: {
      schema: EXPORT_SCHEMAS.trustRoots,
      id: `trust-roots-${bundle_id}`,
      trust_domain: signer.did,
      roots: [
        { subject: signer.did, key_id: signer.publicKey, key_digest: digestOf(signer.publicKey) },
      ],
      signature: PENDING,
    },
    signature: {
      payloadType: PAYLOAD_TYPE,
      payloadRef: refTo(MANIFEST, EXPORT_SCHEMAS.manifest),
      signatures: [{ keyid: signer.publicKey, sig: PENDING }],
    },
  };
}

function draftManifest({ passport, listed, report, negativeCases }: ExportParts): Manifest {
  const refs = [
    ...[...ROOT_SCHEMAS].map(([name, schema]) => refTo(ROOTS + name, schema)),
    refTo(STORED_REPORT, EXPORT_SCHEMAS.storedReport),
    refTo(DISPLAY_REPORT, EXPORT_SCHEMAS.displayReport),
    refTo(TRUST_ROOTS, EXPORT_SCHEMAS.trustRoots),
    ...listed.map(({ path, schema }) => refTo(path, schema)),
  ];

  return {
    schema: EXPORT_SCHEMAS.manifest,
    bundle_id: `export-${report.graphId}`,
    fixture_id: report.graphId,
    stage: 'collected',
    created_at: passport.issued_at,
    source_commit: 'none',
    source_branch: 'none',
    source_command: PRODUCER,
    chio_version: 'none',
    schema_versions: { proof_room_bundle: EXPORT_SCHEMAS.manifest },
    hash_algorithm: 'sha256',
    transaction_passport_ref: refTo(ROOTS + PASSPORT, ENVELOPE_SCHEMAS.passport),
    evidence_graph_ref: refTo(ROOTS + EVIDENCE_GRAPH, ENVELOPE_SCHEMAS.evidenceGraph),
    verifier_report_ref: refTo(STORED_REPORT, EXPORT_SCHEMAS.storedReport),
    proof_room_verifier_report_ref: refTo(DISPLAY_REPORT, EXPORT_SCHEMAS.displayReport),
    artifacts: refs.map((ref) => ({
      ...ref,
      media_type: 'application/json',
      artifact_class: 'sample',
      sensitivity_class: 'public',
      producer: PRODUCER,
      participates_in_primary_verdict: true,
      renderer_hint: 'json',
    })),
    claims: [
      claimOn(BUILT_IN_CLAIMS.report, DISPLAY_REPORT),
      claimOn(BUILT_IN_CLAIMS.passport, ROOTS + PASSPORT),
      ...report.verifiedClaims.map((id) => claimOn(id)),
    ],
    receipt_coverage: RECEIPT_CATEGORIES.map((category) => ({
      category,
      status: 'excluded',
      exclusion_reason: 'A sample runs no tools.',
    })),
    negative_cases: negativeCases,
    advisory_artifacts: [],
    excluded_artifacts: [],
    signature: { kind: 'detached-dsse', signature_ref: SIGNATURE },
  };
}

function claimOn(claim_id: string, ...otherFiles: string[]): ManifestClaim {
  return {
    claim_id,
    required_artifacts: [STORED_REPORT, ...otherFiles],
    checker: PRODUCER,
    result: 'verified',
    proof_level: 'deterministic-verifier-report',
    caveat: '',
    source_refs: [STORED_REPORT],
  };
}

/** Adds the export's files to `files`, each after the files that it digests. */
export async function sealExport(
  files: Map<string, Bytes>,
  { stored, display, trustRoots, manifest, signature }: ExportDraft,
  signer: SigningKey,
): Promise<void> {
  const bind = (ref: Ref): void => fill(ref, 'sha256', digestOf(files.get(ref.path) ?? ''));

  for (const [name, bytes] of [...files])
    if (ROOT_SCHEMAS.has(name)) files.set(ROOTS + name, bytes);

  fill(trustRoots, 'signature', await signer.sign(utf8(trustRoots.id)));
  files.set(TRUST_ROOTS, fileOf(trustRoots));
  files.set(STORED_REPORT, fileOf(stored));

  bind(display.source_verifier_report_ref);
  files.set(DISPLAY_REPORT, fileOf(display));

  bind(manifest.transaction_passport_ref);
  bind(manifest.evidence_graph_ref);
  bind(manifest.verifier_report_ref);
  bind(manifest.proof_room_verifier_report_ref);
  manifest.artifacts.forEach(bind);

  const manifestBytes = fileOf(manifest);
  files.set(MANIFEST, manifestBytes);

  bind(signature.payloadRef);
  const signed = await signer.sign(dsseMessage(PAYLOAD_TYPE, manifestBytes));
  for (const entry of signature.signatures) fill(entry, 'sig', signed);
  files.set(SIGNATURE, fileOf(signature));
}
