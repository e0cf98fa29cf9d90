/** The seven files behind a parity report must describe one run, and digest one another. */

import { canonicalText, type Profile } from '../canonical.ts';
import { digestOf } from '../crypto/digest.ts';
import { recordDigest } from '../crypto/preimages.ts';
import type { Envelope } from '../envelope/evidence.ts';
import type { BundleFile } from '../envelope/layout.ts';
import { type Inspection, inspect } from '../inspection.ts';
import { type Field, readJson, readRecord, type Source } from '../records/fields.ts';
import {
  type Regeneration,
  type RegenerationInput,
  RUNTIME_KINDS,
  type RuntimeEvidence,
  type RuntimeKind,
  regenerationInputShape,
  regenerationShape,
  runtimeEvidenceShape,
  type Step,
  type WorkflowRun,
  workflowRunShape,
} from '../records/runtime.ts';
import { Refused } from '../refusal.ts';
import { fileOfNode, nodesOf } from './nodes.ts';

type Name = Exclude<keyof typeof RUNTIME_KINDS, 'parity'>;

interface Records {
  regeneration: Inspection<Regeneration>;
  input: Inspection<RegenerationInput>;
  evidence: Inspection<RuntimeEvidence>;
  workflow: Inspection<WorkflowRun>;
}

/** The digest of a file's parsed record, not of its bytes. */
type DigestOf = (name: Name) => string;

const REGENERATION = 'proof-room.runtime-regeneration.';
const INVALID = `${REGENERATION}invalid: runtime_proof_regeneration_`;

/** The files that the runtime's own evidence manifest must list, by their roles there. */
export const EVIDENCE_ENTRIES = [
  ['proof_package', 'proofPackage'],
  ['verifier_report', 'verifierReport'],
  ['workflow_receipt', 'workflowReceipt'],
  ['proof_regeneration_report', 'regeneration'],
  ['runtime_run_report', 'workflow'],
] as const;

/** Returns the two digests that the parity report must state. */
export function checkRegeneration(
  envelope: Envelope,
  profile: Profile,
): { proofPackage: string; verifierReport: string } {
  const files: Record<Name, BundleFile> = {
    regeneration: onlyFile(envelope, RUNTIME_KINDS.regeneration),
    input: onlyFile(envelope, RUNTIME_KINDS.input),
    evidence: onlyFile(envelope, RUNTIME_KINDS.evidence),
    workflow: onlyFile(envelope, RUNTIME_KINDS.workflow),
    proofPackage: onlyFile(envelope, RUNTIME_KINDS.proofPackage),
    verifierReport: onlyFile(envelope, RUNTIME_KINDS.verifierReport),
    workflowReceipt: onlyFile(envelope, RUNTIME_KINDS.workflowReceipt),
  };
  const records: Records = {
    regeneration: read(regenerationShape, files.regeneration),
    input: read(regenerationInputShape, files.input),
    evidence: read(runtimeEvidenceShape, files.evidence),
    workflow: read(workflowRunShape, files.workflow),
  };
  const digest: DigestOf = (name) =>
    recordDigest(readJson(files[name].bytes, sourceOf(files[name])), profile);

  shareOneRunId(records);
  isAccepted(records.regeneration);
  isAccepted(records.workflow);
  digestEachOther(records, digest);
  sourceRecordsAgree(records);
  sourceRecordsAreSteps(records);
  outputsAreDigested(records, digest);
  outputsAreListed(records, files);

  return { proofPackage: digest('proofPackage'), verifierReport: digest('verifierReport') };
}

function onlyFile(envelope: Envelope, kind: RuntimeKind): BundleFile {
  const { role, schemaId } = kind;
  const detail = { artifact: envelope.evidence.path, field: 'nodes' };

  const [node, another] = nodesOf(envelope, kind);
  if (!node) throw new Refused('missing', `${REGENERATION}artifact-missing: ${role}`, detail);
  if (another) {
    throw new Refused('inconsistent', `${REGENERATION}artifact-duplicate: ${role}`, detail);
  }
  if (schemaId !== undefined && node.schema !== schemaId) {
    const sentence = `${REGENERATION}schema-unsupported: ${role}: ${node.schema}`;
    throw new Refused('malformed', sentence, detail);
  }

  return fileOfNode(envelope, node, {
    missing: `${REGENERATION}artifact-missing`,
    mismatch: `${REGENERATION}hash-mismatch: ${role}`,
  });
}

function sourceOf({ path }: BundleFile): Source {
  return { prefix: `${INVALID}malformed: ${path}: `, artifact: path };
}

function read<Fields>(shape: Field<Fields>, file: BundleFile): Inspection<Fields> {
  return inspect({ path: file.path, record: readRecord(shape, file.bytes, sourceOf(file)) });
}

function shareOneRunId({ regeneration, input, evidence, workflow }: Records): void {
  const { runId } = regeneration.record;
  const sentence = `${INVALID}run_id_mismatch: the records do not name one run`;
  if (runId.trim() === '') throw regeneration.refusal('malformed', 'runId', sentence);

  const others: Inspection<{ runId: string }>[] = [input, evidence, workflow];
  for (const other of others) other.equals('runId', runId, sentence);
}

function isAccepted(report: Inspection<{ accepted: boolean; failureCode?: string }>): void {
  const { accepted, failureCode } = report.record;
  if (accepted && failureCode === undefined) return;

  const sentence = `${INVALID}evidence_not_accepted: the run failed`;
  throw report.refusal('inconsistent', accepted ? 'failureCode' : 'accepted', sentence);
}

function wrongDigest(code: string): string {
  return `${INVALID}${code}_hash_mismatch: the stated digest is not that record’s`;
}

function digestEachOther({ input, evidence, workflow }: Records, digest: DigestOf): void {
  workflow.equals('proofRegenerationReportSha256', digest('regeneration'), wrongDigest('report'));
  evidence.equals('proofRegenerationReportSha256', digest('regeneration'), wrongDigest('report'));
  evidence.equals('workflowRunReportSha256', digest('workflow'), wrongDigest('workflow'));
  input.equals('workflowRunReportSha256', digest('workflow'), wrongDigest('workflow'));
  input.equals('evidenceManifestSha256', digest('evidence'), wrongDigest('manifest'));
}

function textOf(steps: Step | Step[]): string {
  return canonicalText(steps, 'wrapped');
}

function sourceRecordsAgree({ regeneration, input }: Records): void {
  if (textOf(input.record.sourceRecords) === textOf(regeneration.record.sourceRecords)) return;

  const sentence = `${INVALID}source_record_mismatch: the input and the report list different steps`;
  throw input.refusal('inconsistent', 'sourceRecords', sentence);
}

/** Some revisions of Chio leave the admission digest out of a source record. */
function sourceRecordsAreSteps({ regeneration, workflow }: Records): void {
  const steps = new Set(
    workflow.record.stepEvidence.flatMap((step) => [
      textOf(step),
      textOf({ ...step, admissionReportSha256: undefined }),
    ]),
  );

  for (const source of regeneration.each('sourceRecords')) {
    if (steps.has(textOf(source.record))) continue;

    const sentence = `${REGENERATION}source-record-workflow-step-mismatch: step ${source.record.stepIndex}`;
    throw source.refusal('inconsistent', 'stepIndex', sentence);
  }
}

function outputsAreDigested({ regeneration }: Records, digest: DigestOf): void {
  regeneration.equals('proofPackageSha256', digest('proofPackage'), wrongDigest('package'));
  regeneration.equals('verifierReportSha256', digest('verifierReport'), wrongDigest('verifier'));
  regeneration.equals(
    'workflowReceiptSha256',
    digest('workflowReceipt'),
    wrongDigest('workflow_receipt'),
  );
}

function outputsAreListed({ evidence }: Records, files: Record<Name, BundleFile>): void {
  for (const [role, name] of EVIDENCE_ENTRIES) {
    const entry = evidence.record.entries.find((listed) => listed.role === role);
    if (!entry) {
      throw evidence.refusal('missing', 'entries', `${INVALID}manifest_entry_missing: ${role}`);
    }

    const { bytes } = files[name];
    if (entry.sha256 !== digestOf(bytes) || entry.byteCount !== BigInt(bytes.length)) {
      const sentence = `${INVALID}manifest_artifact_mismatch: ${role}`;
      throw evidence.refusal('inconsistent', 'entries', sentence);
    }
  }
}
